package compute

import (
	"context"
	"sync"
	"time"
)

// A clock tells how long a job would have run with the machine to itself. It
// slows by the share of the slots that the job waits for and others hold.
type clock struct {
	slots int
	now   func() time.Time

	mu            sync.Mutex
	held, waiting int
	elapsed       time.Duration
	updated       time.Time
}

type clockKey struct{}

// WithClock returns a context for one job, in which [Stopwatch] and
// [WithTimeout] leave out the time that other work keeps it waiting.
func (m *Machine) WithClock(ctx context.Context) context.Context {
	return context.WithValue(ctx, clockKey{}, &clock{slots: m.Slots(), now: m.now, updated: m.now()})
}

func clockOf(ctx context.Context) *clock {
	c, _ := ctx.Value(clockKey{}).(*clock)
	return c
}

// advance reads the clock, and changes how many slots its job holds and waits for.
func (c *clock) advance(held, waiting int) time.Duration {
	if c == nil {
		return 0
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.now()
	passed := now.Sub(c.updated)
	if c.waiting > 0 {
		passed = passed / time.Duration(min(c.held+c.waiting, c.slots)) * time.Duration(c.held)
	}
	c.held, c.waiting, c.elapsed, c.updated = c.held+held, c.waiting+waiting, c.elapsed+passed, now
	return c.elapsed
}

// Stopwatch returns a function that tells the time since this call: by the
// job's clock if ctx has one, and otherwise as [time.Since] does.
func Stopwatch(ctx context.Context) func() time.Duration {
	c := clockOf(ctx)
	if c == nil {
		c = &clock{now: time.Now, updated: time.Now()}
	}
	start := c.advance(0, 0)
	return func() time.Duration { return c.advance(0, 0) - start }
}

// WithTimeout is [context.WithTimeout] by the job's clock. The deadline recedes
// while the job is kept waiting, so the time until it is the job's own.
func WithTimeout(parent context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	if d <= 0 || clockOf(parent) == nil {
		return context.WithTimeout(parent, d)
	}
	elapsed := Stopwatch(parent)
	inner, cancel := context.WithCancel(parent)
	t := &timeout{Context: parent, left: func() time.Duration { return d - elapsed() }, done: make(chan struct{})}
	go func() {
		defer close(t.done)
		for left := d; left > 0; left = t.left() {
			select {
			case <-time.After(max(left, time.Millisecond)):
			case <-inner.Done():
				t.err = inner.Err()
				return
			}
		}
		t.err = context.DeadlineExceeded
	}()
	return t, cancel
}

// A timeout has a channel of its own, so that its children end with its error.
type timeout struct {
	context.Context
	left func() time.Duration
	done chan struct{}
	err  error // set before done is closed
}

func (t *timeout) Done() <-chan struct{} { return t.done }

func (t *timeout) Deadline() (time.Time, bool) {
	deadline := time.Now().Add(t.left())
	if outer, ok := t.Context.Deadline(); ok && outer.Before(deadline) {
		return outer, true
	}
	return deadline, true
}

func (t *timeout) Err() error {
	if t.Context.Err() != nil {
		<-t.done // it is about to close, and a child must not outlast its parent
	}
	select {
	case <-t.done:
		return t.err
	default:
		return nil
	}
}
