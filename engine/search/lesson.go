package search

import (
	"sync"

	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/search/munge"
)

// A lesson is a transfer set: the real rows that the teacher learns from, and
// synthetic ones like them. Students learn the teacher's outputs for both.
type lesson int

const (
	withoutHoldout lesson = iota
	withHoldout
	withTest
)

func (s stage) lesson() lesson {
	switch {
	case s >= labellingLatest:
		return withTest
	case s >= relabelling:
		return withHoldout
	}
	return withoutHoldout
}

// source returns a lesson's real rows, or nil if the run has no such lesson.
func (r *Run) source(l lesson) *problem.Sample {
	rows := r.rows()
	return map[lesson]*problem.Sample{withoutHoldout: rows.folds[0].train, withHoldout: rows.all, withTest: rows.latest}[l]
}

// lessonRows returns how many rows a lesson has. The first needs fewer, since its students train briefly.
func (r *Run) lessonRows(l lesson) int {
	if l == withoutHoldout {
		return max(r.source(l).Len(), r.plan.synthetic/2)
	}
	return r.source(l).Len() + r.plan.synthetic
}

// A lessonCache keeps the latest lesson's rows, which all of a stage's tasks share.
type lessonCache struct {
	mu     sync.Mutex
	lesson lesson
	rows   *problem.Sample
}

// unlabelled returns a lesson's rows without targets, the real ones first.
// The first lesson is followed by the holdout, on which students are compared with their teacher.
func (r *Run) unlabelled(l lesson) *problem.Sample {
	c := &r.cached
	c.mu.Lock() // the holder never yields its slot, which those that wait here could not give back
	defer c.mu.Unlock()
	if c.rows == nil || c.lesson != l {
		c.rows = nil
		source, rng := r.source(l), random.New(r.config.Seed, forSynthetic, uint64(l))
		var holdout []int32
		if l == withoutHoldout {
			holdout = r.rows().holdout().Rows
		}
		c.lesson, c.rows = l, munge.Extend(r.machine.Kernels, rng, source, r.lessonRows(l)-source.Len(), holdout)
	}
	return c.rows
}

// labelled returns a lesson with labels as its targets; without any, its real rows with their own.
func (r *Run) labelled(l lesson, labels []float32) *problem.Sample {
	if labels == nil {
		return r.source(l)
	}
	rows := *r.unlabelled(l)
	rows.Rows, rows.Targets = rows.Rows[:r.lessonRows(l)], labels
	if rows.Weights != nil {
		rows.Weights = rows.Weights[:rows.Len()]
	}
	return &rows
}
