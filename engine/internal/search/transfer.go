package search

import (
	"sync"

	"github.com/netbreed/netbreed/engine/internal/search/munge"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

// A transferSet is the real rows that the teacher learns from, and
// synthetic ones like them. Students learn the teacher's outputs for both.
type transferSet int

const (
	withoutHoldout transferSet = iota
	withHoldout
	withTest
)

func (s stage) transferSet() transferSet {
	switch {
	case s >= labellingLatest:
		return withTest
	case s >= relabelling:
		return withHoldout
	}
	return withoutHoldout
}

// source returns a transfer set's real rows, or nil if the run has no such transfer set.
func (r *Run) source(set transferSet) *problem.Sample {
	switch rows := r.rows(); set {
	case withoutHoldout:
		return rows.folds[0].train
	case withHoldout:
		return rows.all
	case withTest:
		return rows.latest
	}
	return nil
}

// transferRows returns how many rows a transfer set has. The first needs fewer, since its students train briefly.
func (r *Run) transferRows(set transferSet) int {
	if set == withoutHoldout {
		return max(r.source(set).Len(), r.plan.synthetic/2)
	}
	return r.source(set).Len() + r.plan.synthetic
}

// A transferCache keeps the latest transfer set's rows, which all of a stage's tasks share.
type transferCache struct {
	mu   sync.Mutex
	set  transferSet
	rows *problem.Sample
}

func (c *transferCache) drop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.rows = nil
}

// unlabelled returns a transfer set's rows without targets, in a random order.
// The first transfer set is followed by the holdout, on which students are compared with their teacher.
func (r *Run) unlabelled(set transferSet) *problem.Sample {
	c := &r.cached
	c.mu.Lock() // the holder must not yield its slot: those that wait here keep theirs, and it would deadlock
	defer c.mu.Unlock()
	if c.rows == nil || c.set != set {
		c.rows = nil
		source, rng := r.source(set), random.New(r.config.Seed, forSynthetic, uint64(set))
		var holdout []int32
		if set == withoutHoldout {
			holdout = r.rows().holdout().Rows
		}
		c.set, c.rows = set, munge.Extend(r.machine.Kernels, rng, source, r.transferRows(set)-source.Len(), holdout)
	}
	return c.rows
}

// labelled returns a transfer set with labels as its targets; without any, its real rows with their own.
func (r *Run) labelled(set transferSet, labels []float32) *problem.Sample {
	if labels == nil {
		return r.source(set)
	}
	rows := *r.unlabelled(set)
	rows.Rows, rows.Targets = rows.Rows[:r.transferRows(set)], labels
	if rows.Weights != nil {
		rows.Weights = rows.Weights[:rows.Len()]
	}
	return &rows
}
