package compute

import (
	"runtime"
	"sync"
	"time"
)

// A load is the work that computes without a slot, and the time that it has taken from those with one.
type load struct {
	mu      sync.Mutex
	workers int
	taken   time.Duration
	updated time.Time
}

// Occupy says that the caller computes without a slot until it calls done, as work
// must that can neither wait nor yield. Jobs' clocks slow by the processor time that it takes from them.
func (m *Machine) Occupy() (done func()) {
	m.advanceLoad(1)
	return func() { m.advanceLoad(-1) }
}

// now returns the time, less what work without a slot has taken.
func (m *Machine) now() time.Time { return m.advanceLoad(0) }

func (m *Machine) advanceLoad(workers int) time.Time {
	l := &m.load
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if l.workers > 0 {
		// The runtime shares the processors evenly among goroutines.
		busy := l.workers + len(m.taken)
		l.taken += now.Sub(l.updated) / time.Duration(busy) * time.Duration(max(busy-runtime.GOMAXPROCS(0), 0))
	}
	l.workers, l.updated = l.workers+workers, now
	return now.Add(-l.taken)
}
