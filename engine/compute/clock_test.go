package compute_test

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netbreed/netbreed/engine/compute"
)

// The clock is synctest's, and sleeping on a slot stands for computing.
func TestBudgetBuysTheSameWorkInACrowd(t *testing.T) {
	const budget, piece = 3 * time.Second, 5 * time.Millisecond
	for _, c := range []struct{ slots, jobs, width int }{{1, 1, 1}, {1, 7, 1}, {4, 1, 4}, {4, 5, 4}, {4, 9, 1}, {4, 3, 2}} {
		synctest.Test(t, func(t *testing.T) {
			m := compute.New(nil, c.slots)
			var jobs sync.WaitGroup
			for range c.jobs {
				jobs.Go(func() {
					ctx, cancel := compute.WithTimeout(m.WithClock(t.Context()), budget)
					defer cancel()
					worked := make([]time.Duration, c.width)
					err := m.For(ctx, c.width, func(ctx context.Context, i int) error {
						for ; compute.Yield(ctx) == nil; worked[i] += piece {
							time.Sleep(piece)
						}
						if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
							t.Errorf("%+v: the work ended with %v", c, ctx.Err())
						}
						return nil
					})
					var mean time.Duration
					for _, w := range worked {
						mean += w / time.Duration(c.width)
					}
					if !errors.Is(err, context.DeadlineExceeded) || (mean-budget).Abs() > 2*piece {
						t.Errorf("%+v: worked for %v and ended with %v", c, mean, err)
					}
				})
			}
			jobs.Wait()
		})
	}
}

func TestDeadlineRecedesWhileAJobWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := compute.New(nil, 1)
		go m.For(t.Context(), 1, func(ctx context.Context, _ int) error { time.Sleep(time.Minute); return ctx.Err() }) //nolint:errcheck // it cannot fail
		synctest.Wait()
		ctx, cancel := compute.WithTimeout(m.WithClock(t.Context()), time.Second)
		defer cancel()
		err := m.For(ctx, 1, func(ctx context.Context, _ int) error {
			if deadline, _ := ctx.Deadline(); time.Until(deadline) != time.Second {
				t.Errorf("after a minute's wait, %v of one second is left", time.Until(deadline))
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestClockLeavesOutWhatWorkWithoutASlotTakes(t *testing.T) {
	cores := runtime.GOMAXPROCS(0)
	for others, want := range map[int]time.Duration{cores - 1: time.Minute, 4*cores - 1: time.Minute / 4} {
		synctest.Test(t, func(t *testing.T) {
			m := compute.New(nil, 1)
			err := m.For(m.WithClock(t.Context()), 1, func(ctx context.Context, _ int) error {
				elapsed := compute.Stopwatch(ctx)
				for range others {
					time.AfterFunc(time.Minute, m.Occupy())
				}
				time.Sleep(time.Minute + time.Second)
				if got := elapsed() - time.Second; (got - want).Abs() > time.Microsecond {
					t.Errorf("a minute beside %d others on %d cores counts as %v, want %v", others, cores, got, want)
				}
				return nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
}
