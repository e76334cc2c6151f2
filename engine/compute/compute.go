// Package compute shares a fixed number of processor slots among jobs.
//
// Work holds a slot only while it computes. Long work calls [Yield] between
// batches, which passes the slot round when others wait, so a short job never
// waits for a long one to end.
package compute

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/netbreed/netbreed/engine/kernel"
)

const (
	turn     = 10 * time.Millisecond  // how long work may keep a slot that others wait for
	freshFor = 200 * time.Millisecond // how much slot time [Fresh] work gets ahead of the rest
)

// A Machine is what the engine computes on: kernels, and slots to run them in.
type Machine struct {
	Kernels *kernel.Set
	taken   chan struct{} // blocked senders are served in order, which makes turns fair
	handed  chan struct{} // passes a slot straight to fresh work
	waiting atomic.Int32
	load    load
}

// New returns a machine that runs at most slots pieces of work at once.
func New(kernels *kernel.Set, slots int) *Machine {
	return &Machine{Kernels: kernels, taken: make(chan struct{}, max(slots, 1)), handed: make(chan struct{})}
}

// Slots returns how many pieces of work can run at once.
func (m *Machine) Slots() int { return cap(m.taken) }

// A Panic is the error of work that panicked.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprint("panic: ", p.Value) }

// For calls work for each i from 0 to n-1, on as many slots as it can get, and
// returns the first error. Work may itself call For with the context it is given.
func (m *Machine) For(ctx context.Context, n int, work func(ctx context.Context, i int) error) error {
	shared, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var next atomic.Int64
	drain := func(s *slot) {
		ctx := context.WithValue(shared, slotKey{}, s)
		defer func() {
			switch value := recover().(type) {
			case nil:
			case *Panic: // from a team, with the stack of the part that failed
				cancel(value)
			default:
				cancel(&Panic{value, debug.Stack()})
			}
		}()
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			err := Yield(ctx)
			if err == nil {
				err = work(ctx, int(i))
			}
			if err != nil {
				cancel(err)
				return
			}
		}
	}

	// Helpers still queueing for a slot when the work runs out stop waiting.
	queueing, stopQueueing := context.WithCancel(shared)
	var helpers sync.WaitGroup
	for range min(n, m.Slots()) - 1 {
		helpers.Go(func() {
			s := &slot{machine: m}
			defer s.release()
			if s.acquire(queueing) == nil {
				drain(s)
			}
		})
	}
	own, nested := ctx.Value(slotKey{}).(*slot)
	if !nested {
		own = &slot{machine: m}
	}
	drain(own)
	stopQueueing()
	if !nested || min(n, m.Slots()) > 1 {
		own.release() // a caller that holds a slot takes one again at its next Yield
	}
	helpers.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := context.Cause(shared); err != nil || !nested {
		return err
	}
	return Yield(ctx)
}

// Yield returns ctx's error, if any. Inside [Machine.For] it also gives up the
// slot once its turn is over and others wait, and returns when it has one again.
func Yield(ctx context.Context) error {
	s, ok := ctx.Value(slotKey{}).(*slot)
	if !ok {
		return ctx.Err()
	}
	if s.machine.waiting.Load() > 0 && time.Since(s.since) > turn {
		s.release()
	}
	return s.acquire(ctx)
}

// Idle lends out the caller's slot while wait blocks on something other than the processor.
func Idle(ctx context.Context, wait func() error) error {
	if s, ok := ctx.Value(slotKey{}).(*slot); ok {
		s.release()
	}
	if err := wait(); err != nil {
		return err
	}
	return Yield(ctx)
}

// Fresh returns a context whose work goes ahead of other work until it has had
// a fifth of a second, so that a short job is quick however many long ones run.
func Fresh(ctx context.Context) context.Context {
	return context.WithValue(ctx, usedKey{}, new(atomic.Int64))
}

type (
	slotKey struct{}
	usedKey struct{}
)

// A slot is one goroutine's claim on the machine.
type slot struct {
	machine *Machine
	held    bool
	since   time.Time
	clock   *clock
	used    *atomic.Int64 // the slot time of its fresh work, if it is for such
	team    *Team         // made when first asked for
}

func (s *slot) acquire(ctx context.Context) error {
	if err := ctx.Err(); s.held || err != nil {
		return err
	}
	s.machine.waiting.Add(1)
	defer s.machine.waiting.Add(-1)
	var handed chan struct{}
	s.used, _ = ctx.Value(usedKey{}).(*atomic.Int64)
	if s.used != nil && s.used.Load() < int64(freshFor) {
		handed = s.machine.handed
	}
	s.clock = clockOf(ctx)
	s.clock.advance(0, 1)
	select {
	case s.machine.taken <- struct{}{}:
	case <-handed:
	case <-ctx.Done():
		s.clock.advance(0, -1)
		return ctx.Err()
	}
	s.clock.advance(1, -1)
	s.held, s.since = true, time.Now()
	return nil
}

func (s *slot) release() {
	if !s.held {
		return
	}
	s.held = false
	s.clock.advance(-1, 0)
	if s.used != nil {
		s.used.Add(int64(time.Since(s.since)))
	}
	select {
	case s.machine.handed <- struct{}{}:
	default:
		<-s.machine.taken
	}
}
