package search

import (
	"errors"
	"fmt"

	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/job"
)

// version is that of the types in this file, and of tasks and their results.
// It also changes with the presets, which a checkpoint refers to by number.
const version = 2

type checkpoint struct {
	Population *genome.StoredPopulation
	State      state
}

// state is all that changes as a run goes on, besides its population.
type state struct {
	Stage       stage
	StoppedBy   job.Reason
	RowsTrained int64
	Clock       clock

	Pool        []pooled
	Trees       int // ensembles of trees that have been tried
	Blend       blended
	Labels      []float32 // the teacher's outputs, between the stage that labels and the one that learns them
	Interim     *student  // the best network until there are students
	InterimSeed uint64    // of the member that it is, if it is one
	Students    []student
	Chosen      int
	Refitted    *stored.Model // the chosen student, once it has learnt from the holdout
	Updated     *stored.Model // and then from the test rows
	BestError   float64       // of the blend
	Improved    int           // the generation that reached it
}

// A candidate is a learner that may join the blend.
type candidate struct {
	Genome *genome.Stored // nil for trees
	Trees  int            // which ensemble of them
	Seed   uint64
}

// A pooled candidate has been cross-validated.
type pooled struct {
	Candidate   candidate
	Stop        float64   // the share of its schedule at which it did best
	Predictions []float32 // out of fold, at that point; nil once breeding is over
	Error       float64
	Parameters  int
	Weight      float64 // in the blend
	Fitness     float64
}

type blended struct {
	Holdout   []float32 // the outputs for the holdout, of the teacher that has not learnt it
	Loss      float64   // over all folds
	Sharpness float64   // the inverse of its temperature
}

// A student is a network, and how it does on the holdout.
type student struct {
	Model *stored.Model
	Error float64 // as in a score
	Loss  float64 // what students are compared by
}

// A clock is a run's measurements of its own speed.
type clock struct {
	Work, Seconds float64 // of the tasks so far, in nominal seconds and in real ones
	Generation    float64 // the seconds that the latest one took
	Cut           bool    // whether a deadline has changed anything
}

// Validate implements [stored.Value].
func (c *checkpoint) Validate() error {
	s := &c.State
	switch {
	case s.Stage < starting || s.Stage > finished:
		return fmt.Errorf("there is no stage %d", s.Stage)
	case (s.Stage > distilling || s.Students != nil) && (s.Chosen < 0 || s.Chosen >= len(s.Students)):
		return errors.New("no student is chosen")
	case s.Labels != nil && s.Stage != distilling && s.Stage != refitting && s.Stage != updating:
		return errors.New("there are labels that no stage learns")
	case s.Interim != nil && s.Interim.Model == nil:
		return errors.New("the interim network is missing")
	}
	for i := range s.Pool {
		if err := s.Pool[i].Candidate.validate(); err != nil {
			return err
		}
	}
	for _, student := range s.Students {
		if student.Model == nil {
			return errors.New("a student has no network")
		}
	}
	return c.Population.Validate()
}

func (c *candidate) validate() error {
	if c.Genome != nil {
		return c.Genome.Validate()
	}
	if c.Trees < 0 {
		return fmt.Errorf("there is no ensemble of trees %d", c.Trees)
	}
	return nil
}

// Checkpoint returns the state after the last whole step.
func (r *Run) Checkpoint() ([]byte, error) {
	return stored.Encode(version, &checkpoint{genome.StorePopulation(r.population), r.state})
}

// Restore puts a new run into the state of a checkpoint.
func (r *Run) Restore(data []byte) error {
	var c checkpoint
	if err := stored.Decode(data, version, &c); err != nil {
		return err
	}
	// A machine with other kernels plans for other rows, which the stored predictions are not of.
	if !r.matches(&c.State) {
		return job.ErrOldCheckpoint
	}
	r.population, r.state = c.Population.Population(), c.State
	return nil
}

// matches reports whether the predictions in s are for the rows of r's plan.
func (r *Run) matches(s *state) bool {
	rows := r.rows()
	if s.Stage < finished && r.plan.shares[s.Stage] == 0 {
		return false
	}
	for _, p := range s.Pool {
		if s.Stage == breeding && len(p.Predictions) != len(rows.validated.Targets) {
			return false
		}
	}
	return (s.Blend.Holdout == nil || len(s.Blend.Holdout) == len(rows.holdout().Targets)) &&
		(s.Labels == nil || len(s.Labels) == r.transferRows(s.Stage.transferSet())*r.plan.outputs)
}
