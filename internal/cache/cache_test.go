package cache

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

func tenMegabytes() *Cache[int64] {
	return &Cache[int64]{Size: func(megabytes int64) int64 { return megabytes << 20 }, Capacity: 10 << 20}
}

func TestTheLeastRecentlyUsedIsEvicted(t *testing.T) {
	c := tenMegabytes()
	for i, step := range []struct {
		id   string
		size int64
		load bool
	}{
		{"a", 4, true}, {"b", 4, true}, {"a", 4, false},
		{"c", 4, true}, {"a", 4, false}, {"b", 4, true},
		{"huge", 11, true}, {"huge", 11, true}, {"b", 4, false},
	} {
		loaded := false
		_, _ = c.Get(step.id, func() (int64, error) { loaded = true; return step.size, nil })
		if loaded != step.load {
			t.Errorf("step %d: loading %s is %v, want %v", i, step.id, loaded, step.load)
		}
	}
}

func TestALoadThatIsRemovedFailsOrPanicsIsNotCached(t *testing.T) {
	c := tenMegabytes()
	one := func() (int64, error) { return c.Get("other", func() (int64, error) { return 1, nil }) }
	for name, load := range map[string]func() (int64, error){
		"removed": func() (int64, error) { c.Remove("removed"); return one() },
		"fails":   func() (int64, error) { return 1, errors.ErrUnsupported },
		"panics":  func() (int64, error) { panic("in load") },
	} {
		func() {
			defer func() { _ = recover() }()
			_, _ = c.Get(name, load)
		}()
		if got, err := c.Get(name, func() (int64, error) { return 2, nil }); got != 2 || err != nil {
			t.Errorf("%s: got %d, %v; want a fresh load", name, got, err)
		}
	}
}

func TestCallersShareALoadAndKeepItFromEviction(t *testing.T) {
	var c Cache[int64]
	var loads atomic.Int64
	var callers sync.WaitGroup
	releases := make([]func(), 8)
	for i := range releases {
		callers.Go(func() { _, releases[i], _ = c.Acquire("a", func() (int64, error) { return loads.Add(1), nil }) })
	}
	callers.Wait()
	for _, release := range releases {
		if evicted := c.EvictIdle(-1); evicted != nil {
			t.Fatalf("evicted %v while it was in use", evicted)
		}
		release()
	}
	if evicted := c.EvictIdle(-1); !slices.Equal(evicted, []int64{1}) || loads.Load() != 1 {
		t.Errorf("evicted %v after %d loads, want the one", evicted, loads.Load())
	}
}
