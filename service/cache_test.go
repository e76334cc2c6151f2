package service

import (
	"errors"
	"testing"
)

type megabytes int64

func (m megabytes) bytes() int64 { return int64(m) << 20 }

func TestCacheKeepsWhatWasUsedLastWithinItsBound(t *testing.T) {
	var c cache[megabytes]
	loads := func(id string, size megabytes) (loaded bool) {
		_, _ = c.get(id, 10<<20, func() (megabytes, error) { loaded = true; return size, nil })
		return loaded
	}
	for i, step := range []struct {
		id   string
		size megabytes
		load bool
	}{
		{"a", 4, true}, {"b", 4, true}, {"a", 4, false},
		{"c", 4, true}, {"a", 4, false}, {"b", 4, true},
		{"huge", 11, true}, {"huge", 11, true}, {"b", 4, false},
	} {
		if got := loads(step.id, step.size); got != step.load {
			t.Errorf("step %d: loading %s is %v, want %v", i, step.id, got, step.load)
		}
	}
}

func TestCacheDropsWhatWasRemovedWhileLoading(t *testing.T) {
	var c cache[megabytes]
	_, _ = c.get("a", 10<<20, func() (megabytes, error) { c.remove("a"); return 1, nil })
	gone := errors.New("gone")
	if _, err := c.get("a", 10<<20, func() (megabytes, error) { return 0, gone }); !errors.Is(err, gone) {
		t.Errorf("got %v, want a fresh load", err)
	}
}
