package staged

// CacheOneChunk makes s behave as if its rows were too many to cache.
func (s *Surface) CacheOneChunk() { s.cache = s.cache[:1] }
