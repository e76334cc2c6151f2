package service

import (
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

// A cache keeps the values used most recently, by id, up to a total size. Its
// zero value is empty.
type cache[V interface{ bytes() int64 }] struct {
	limit   int64 // if not 0, lowers the capacity to what the process can spare
	loading singleflight.Group

	mu       sync.Mutex
	entries  map[string]*cacheEntry[V]
	size     int64
	removals int
}

type cacheEntry[V any] struct {
	value V
	size  int64
	used  time.Time
}

// get returns the value of id, calling load if it is not held, and then drops
// the oldest values until at most capacity bytes are held.
func (c *cache[V]) get(id string, capacity int64, load func() (V, error)) (V, error) {
	c.mu.Lock()
	if entry, ok := c.entries[id]; ok {
		entry.used = time.Now()
		c.mu.Unlock()
		return entry.value, nil
	}
	removals := c.removals
	c.mu.Unlock()

	loaded, err, _ := c.loading.Do(id, func() (any, error) {
		value, err := load()
		if err == nil {
			c.put(id, value, capacity, removals)
		}
		return value, err
	})
	return loaded.(V), err
}

func (c *cache[V]) peek(id string) (value V, held bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if entry, ok := c.entries[id]; ok {
		return entry.value, true
	}
	return value, false
}

// add holds a value that has just been made, so that its first use need not load it.
func (c *cache[V]) add(id string, value V, capacity int64) {
	_, _ = c.get(id, capacity, func() (V, error) { return value, nil })
}

func (c *cache[V]) put(id string, value V, capacity int64, removals int) {
	const overhead = 64 << 10 // generous, so that the entries stay few enough to search
	size := value.bytes() + overhead
	if c.limit > 0 {
		capacity = min(capacity, c.limit)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// A removal during the load may have been of this very value.
	if size > capacity || removals != c.removals {
		return
	}
	c.drop(id)
	for c.size+size > capacity {
		c.drop(c.oldest())
	}
	if c.entries == nil {
		c.entries = map[string]*cacheEntry[V]{}
	}
	c.entries[id] = &cacheEntry[V]{value, size, time.Now()}
	c.size += size
}

func (c *cache[V]) remove(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.removals++
	c.loading.Forget(id)
	c.drop(id)
}

func (c *cache[V]) drop(id string) {
	if entry, ok := c.entries[id]; ok {
		c.size -= entry.size
		delete(c.entries, id)
	}
}

func (c *cache[V]) oldest() (id string) {
	for other, entry := range c.entries {
		if id == "" || entry.used.Before(c.entries[id].used) {
			id = other
		}
	}
	return id
}
