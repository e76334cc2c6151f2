package compute_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/kernel"
)

func Example() {
	machine := compute.New(kernel.Best(), 2)
	squares := make([]int, 4)
	err := machine.For(context.Background(), len(squares), func(_ context.Context, i int) error {
		squares[i] = i * i
		return nil
	})
	fmt.Println(squares, err)
	// Output: [0 1 4 9] <nil>
}

func TestNestedWorkStaysWithinTheSlots(t *testing.T) {
	for _, slots := range []int{1, 2, 5} {
		m := compute.New(kernel.Best(), slots)
		var running, done atomic.Int32
		err := m.For(t.Context(), 8, func(ctx context.Context, _ int) error {
			return m.For(ctx, 50, func(context.Context, int) error {
				defer running.Add(-1)
				if n := running.Add(1); int(n) > slots {
					return fmt.Errorf("%d running on %d slots", n, slots)
				}
				runtime.Gosched()
				done.Add(1)
				return nil
			})
		})
		if err != nil || done.Load() != 400 {
			t.Errorf("%d slots: %d done, %v", slots, done.Load(), err)
		}
	}
}

func TestShortWorkOvertakesEndlessWork(t *testing.T) {
	m := compute.New(kernel.Best(), 1)
	ctx, cancel := context.WithCancel(t.Context())
	started, ended := make(chan struct{}), make(chan error)
	go func() {
		ended <- m.For(ctx, 1, func(ctx context.Context, _ int) (err error) {
			for close(started); err == nil; {
				err = compute.Yield(ctx)
			}
			return err
		})
	}()
	<-started
	if err := m.For(t.Context(), 1, func(context.Context, int) error { cancel(); return nil }); err != nil {
		t.Error(err)
	}
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the endless work ended with %v", err)
	}
}

func TestIdleLendsTheSlot(t *testing.T) {
	m := compute.New(kernel.Best(), 1)
	ran := false
	err := m.For(t.Context(), 1, func(ctx context.Context, _ int) error {
		return compute.Idle(ctx, func() error {
			return m.For(t.Context(), 1, func(context.Context, int) error { ran = true; return nil })
		})
	})
	if err != nil || !ran {
		t.Errorf("ran %t, %v", ran, err)
	}
}

func TestAPanicBecomesAnErrorAndFreesItsSlot(t *testing.T) {
	m := compute.New(kernel.Best(), 2)
	for range 5 {
		var p *compute.Panic
		if err := m.For(t.Context(), 4, func(context.Context, int) error { panic("oops") }); !errors.As(err, &p) || p.Value != "oops" {
			t.Fatalf("got %v", err)
		}
	}
}

func TestFreshWorkGoesAheadOfWorkThatWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		machine := compute.New(kernel.Best(), 1)
		order, gate := make(chan string, 4), make(chan struct{})
		start := func(ctx context.Context, name string) {
			go func() {
				_ = machine.For(ctx, 1, func(context.Context, int) error {
					<-gate
					order <- name
					return nil
				})
			}()
			synctest.Wait()
		}
		start(t.Context(), "holder")
		start(t.Context(), "first")
		start(t.Context(), "second")
		start(compute.Fresh(t.Context()), "fresh")
		close(gate)
		for _, want := range []string{"holder", "fresh", "first", "second"} {
			if got := <-order; got != want {
				t.Errorf("%s ran in the turn of %s", got, want)
			}
		}
	})
}
