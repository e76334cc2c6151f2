package compute

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

const (
	leastPart    = 1 << 18                // multiplications, some 4 µs: a smaller part costs more to hand over than to do
	partsPerCore = 2                      // so that a slow core can leave some of its share to a quick one
	spinning     = 500 * time.Microsecond // how long a core polls before it sleeps, from which it takes some 50 µs to wake
	leastStay    = 8 * spinning           // for which a helper must find work, to be worth its polling at the end
)

// A Team lends idle slots to one goroutine, for loops that are too short for
// [Machine.For]. Its helpers give their slots back as soon as other work waits
// or the loops stop coming, so it never slows another job and needs no closing.
type Team struct {
	machine *Machine
	cores   int // the most that can run at once
	helpers atomic.Int32
	current atomic.Pointer[loop] // nil between loops

	wasted atomic.Bool // a helper held up a loop, or left too soon
	pause  time.Duration
	resume time.Time
}

// TeamOf returns the team of work inside [Machine.For], or nil if ctx has no other core to offer.
func TeamOf(ctx context.Context) *Team {
	s, ok := ctx.Value(slotKey{}).(*slot)
	if !ok {
		return nil
	}
	if s.team == nil {
		if cores := min(s.machine.Slots(), runtime.GOMAXPROCS(0)); cores > 1 {
			s.team = &Team{machine: s.machine, cores: cores}
		}
	}
	return s.team
}

// Split calls work on ranges that together cover 0 to n, and returns when all are done.
// Each starts at a multiple of unit and, unless it is the whole, is at least that long.
// The ranges depend on which slots are idle, so the result must not depend on them.
// Cost is that of the whole loop, in multiplications.
func (t *Team) Split(n, unit, cost int, work func(from, to int)) {
	parts := min(n/unit, cost/leastPart)
	if parts < 2 || !t.recruit(parts/partsPerCore-1) {
		work(0, n)
		return
	}
	l := &loop{work: work, n: n, unit: unit, parts: min(parts, partsPerCore*(1+int(t.helpers.Load())))}
	l.finished.Add(1)
	began := time.Now()
	t.current.Store(l)
	for part := 0; l.claim(); part++ {
		l.do(part)
	}
	t.current.Store(nil)
	worked := time.Since(began)
	if l.wait() > worked+spinning {
		t.wasted.Store(true)
	}
}

// recruit starts helpers on idle slots until there are so many, and reports whether there are any.
func (t *Team) recruit(wanted int) bool {
	if t.backsOff() {
		return false
	}
	for m := t.machine; int(t.helpers.Load()) < wanted && len(m.taken) < t.cores; {
		select {
		case m.taken <- struct{}{}:
			t.helpers.Add(1)
			go t.help(&slot{machine: m, held: true})
		default:
		}
	}
	return t.helpers.Load() > 0
}

// backsOff reports whether to work alone for now. An idle slot's core may be busy with another
// program, and then a helper costs more than it gives. The pause doubles for as long as that goes on.
func (t *Team) backsOff() bool {
	const shortest, longest, recovery = 2 * time.Millisecond, 250 * time.Millisecond, 20 * time.Millisecond
	now := time.Now()
	if t.wasted.Load() && t.wasted.Swap(false) && now.After(t.resume) {
		if now.Sub(t.resume) > recovery {
			t.pause = 0
		}
		t.pause = min(max(2*t.pause, shortest), longest)
		t.resume = now.Add(t.pause)
	}
	return now.Before(t.resume)
}

// help takes parts from the end of each loop. The owner takes them from the
// start, so each core tends to get the range that is already in its cache.
func (t *Team) help(s *slot) {
	defer s.release()
	defer t.helpers.Add(-1)
	began := time.Now()
	for busy := began; t.machine.waiting.Load() == 0; {
		if l := t.current.Load(); l != nil && l.claim() {
			l.do(l.parts - int(l.helped.Add(1)))
			busy = time.Now()
		} else if time.Since(busy) > spinning {
			if busy.Sub(began) < leastStay {
				t.wasted.Store(true)
			}
			return
		}
	}
}
