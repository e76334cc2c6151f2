package compute_test

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/random"
)

const costly = 1 << 30

// withTeam runs work on one slot of a machine that has a processor for each.
func withTeam(t *testing.T, m *compute.Machine, work func(*compute.Team)) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(m.Slots()))
	return m.For(t.Context(), 1, func(ctx context.Context, _ int) error {
		work(compute.TeamOf(ctx))
		return nil
	})
}

// untilHelped splits loops until a helper takes a part, in which it calls helped.
func untilHelped(team *compute.Team, helped func()) {
	const n = 8
	for done := new(atomic.Bool); !done.Load(); {
		var started atomic.Int32
		team.Split(n, 1, costly, func(from, to int) {
			if before := started.Add(int32(to-from)) - int32(to-from); from > 0 && to == n && int(before) < from {
				done.Store(true) // the owner goes in order, so it would have come here last
				helped()
			}
			runtime.Gosched()
		})
	}
}

func TestATeamDoesEachIndexOnceInWholeUnits(t *testing.T) {
	rng := random.New(1)
	err := withTeam(t, compute.New(kernel.Best(), 4), func(team *compute.Team) {
		untilHelped(team, func() {})
		for range 2000 {
			n, unit := 1+rng.IntN(300), 1+rng.IntN(20)
			counts := make([]int, n)
			team.Split(n, unit, costly, func(from, to int) {
				if from%unit != 0 || to-from < min(unit, n) {
					t.Errorf("%d to %d is a part of %d, in units of %d", from, to, n, unit)
				}
				for i := from; i < to; i++ {
					counts[i]++
				}
			})
			if slices.Min(counts) != 1 || slices.Max(counts) != 1 {
				t.Errorf("in units of %d, the indexes were done %v times", unit, counts)
			}
		}
	})
	if err != nil {
		t.Error(err)
	}
}

func TestABusyTeamGivesWayToOtherWork(t *testing.T) {
	m, ended := compute.New(kernel.Best(), 2), make(chan error)
	err := withTeam(t, m, func(team *compute.Team) {
		untilHelped(team, func() {})
		var running atomic.Bool
		go func() {
			ended <- m.For(t.Context(), 1, func(context.Context, int) error {
				running.Store(true)
				return <-ended
			})
		}()
		for !running.Load() {
			team.Split(8, 1, costly, func(int, int) {})
		}
		team.Split(8, 1, costly, func(from, to int) {
			if to-from < 8 {
				t.Error("the loop was shared while no slot was idle")
			}
		})
		ended <- nil
	})
	if err := errors.Join(err, <-ended); err != nil {
		t.Error(err)
	}
}

func TestAHelpersPanicIsTheOwners(t *testing.T) {
	err := withTeam(t, compute.New(kernel.Best(), 2), func(team *compute.Team) { untilHelped(team, func() { panic("oops") }) })
	if p, ok := errors.AsType[*compute.Panic](err); !ok || p.Value != "oops" {
		t.Errorf("got %v", err)
	} else if !bytes.Contains(p.Stack, []byte("(*Team).help")) {
		t.Errorf("the stack is not the helper's:\n%s", p.Stack)
	}
}
