// Package cache keeps values that are costly to load, and loads each only once.
package cache

import (
	"sync"
	"time"
)

// entryBytes is added to each value's size. It is generous, so that the entries stay few enough to search.
const entryBytes = 64 << 10

// A Cache holds values by id. It is safe for concurrent use, and its zero value has no bound.
type Cache[V any] struct {
	// If Size is set, the least recently used values are evicted to keep their sizes within Capacity.
	Size     func(V) int64
	Capacity int64

	mu      sync.Mutex
	entries map[string]*entry[V]
	size    int64
}

type entry[V any] struct {
	load  func() (V, error) // runs once
	size  int64             // 0 until it is loaded
	users int
	used  time.Time
}

// Get returns the value of id. If that is not cached, callers share one call of load. Errors are not cached.
func (c *Cache[V]) Get(id string, load func() (V, error)) (V, error) {
	value, release, err := c.Acquire(id, load)
	release()
	return value, err
}

// Add caches a new value, so that its first use need not load it.
func (c *Cache[V]) Add(id string, value V) {
	_, _ = c.Get(id, func() (V, error) { return value, nil })
}

// Acquire is Get, and keeps the value from [Cache.EvictIdle] until release is called.
func (c *Cache[V]) Acquire(id string, load func() (V, error)) (_ V, release func(), _ error) {
	c.mu.Lock()
	e := c.entries[id]
	if e == nil {
		if c.entries == nil {
			c.entries = map[string]*entry[V]{}
		}
		e = new(entry[V])
		e.load = sync.OnceValues(func() (V, error) { return c.fill(id, e, load) })
		c.entries[id] = e
	}
	e.users++
	c.mu.Unlock()
	value, err := e.load()
	return value, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		e.users, e.used = e.users-1, time.Now()
	}, err
}

// fill loads e and makes room for it, or drops it if load fails or panics.
func (c *Cache[V]) fill(id string, e *entry[V], load func() (V, error)) (value V, err error) {
	var size int64
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		switch {
		case c.entries[id] != e: // it was removed meanwhile
		case size == 0, c.Size != nil && size > c.Capacity:
			c.drop(id)
		default:
			for c.Size != nil && c.size+size > c.Capacity {
				c.drop(c.oldest())
			}
			e.size, e.used, c.size = size, time.Now(), c.size+size
		}
	}()
	if value, err = load(); err == nil {
		if size = entryBytes; c.Size != nil {
			size += c.Size(value)
		}
	}
	return value, err
}

// Peek returns the value of id, if it is loaded.
func (c *Cache[V]) Peek(id string) (value V, cached bool) {
	c.mu.Lock()
	e := c.entries[id]
	cached = e != nil && e.size > 0
	c.mu.Unlock()
	if cached {
		value, _ = e.load()
	}
	return value, cached
}

// Remove drops id, even if it is being loaded.
func (c *Cache[V]) Remove(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(id)
}

// EvictIdle drops and returns the values that have been out of use for longer than idle.
func (c *Cache[V]) EvictIdle(idle time.Duration) (evicted []V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, e := range c.entries {
		if e.users == 0 && time.Since(e.used) > idle {
			value, _ := e.load()
			evicted = append(evicted, value)
			c.drop(id)
		}
	}
	return evicted
}

func (c *Cache[V]) drop(id string) {
	if e := c.entries[id]; e != nil {
		c.size -= e.size
		delete(c.entries, id)
	}
}

// oldest returns the least recently used of the loaded entries.
func (c *Cache[V]) oldest() (id string) {
	var oldest *entry[V]
	for other, e := range c.entries {
		if e.size > 0 && (oldest == nil || e.used.Before(oldest.used)) {
			id, oldest = other, e
		}
	}
	return id
}
