package landscape

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

// stepCost is the work of one step, in estimated nanoseconds.
const stepCost = 100e6

// A Run fills in the grid, then follows gradient descent, then finds the minimum
// with the genetic algorithm. It is a [job.Run].
type Run struct {
	machine  *compute.Machine
	subject  *subject
	tiler    *tiler
	search   search
	start    place
	grid     Grid
	state    state
	stepCost float64
}

// A state is what a checkpoint holds besides the cells.
type state struct {
	Tiles      int     // how many are done
	Leads      []place // the candidates of the search
	Descent    []Point
	Population *evolve.Population[place]
	Search     []Point
}

// version is that of state, which checkpoints hold as it is.
const version = 1

// Validate implements [stored.Value].
func (s *state) Validate() error {
	if s.Tiles < 0 || s.Population != nil && len(s.Population.Members) == 0 {
		return errDamaged
	}
	return nil
}

// New returns the run of c on p, which is nil for a typed expression.
func New(m *compute.Machine, p *problem.Problem, c Config) (*Run, error) {
	subject, err := c.resolve(p)
	if err != nil {
		return nil, err
	}
	r := &Run{machine: m, subject: subject, stepCost: stepCost}
	o := &c.Landscape
	r.grid.X, r.grid.XLabel = o.X.values(), o.X.label("x")
	if o.Y != nil {
		r.grid.Y, r.grid.YLabel = o.Y.values(), o.Y.label("y")
	}
	r.grid.Errors = slices.Repeat([]float64{math.NaN()}, o.points())
	var surface surface
	surface, r.grid.Expression = subject.surface(m.Kernels)
	r.tiler = newTiler(m, surface, r.grid.X, r.grid.Y)

	r.search = search{axes: len(o.axes()), settings: r.tiler.settings, evaluate: r.tiler.evaluate, seed: random.Derive(c.Seed, searchStream)}
	for i, a := range o.axes() {
		r.search.box.low[i], r.search.box.high[i] = a.Range[0], a.Range[1]
		r.start[i] = o.DescentFrom[i]
	}
	return r, nil
}

// Step implements [job.Run]. Its progress counts rows of the grid, then generations.
func (r *Run) Step(ctx context.Context) (job.Report, error) {
	var report job.Report
	for budget := r.stepCost; budget > 0 && !r.done(); {
		var cost float64
		var err error
		switch {
		case r.state.Tiles < r.tiler.tiles():
			cost, err = r.fill(ctx)
		case r.state.Leads == nil:
			cost, err = r.descend(ctx)
		default:
			if cost, err = r.breed(ctx); err == nil {
				report.Stats = append(report.Stats, statOf(r.state.Population))
			}
		}
		if err != nil {
			return job.Report{}, err
		}
		budget -= cost
	}
	report.Progress, report.Done = r.progress(), r.done()
	return report, nil
}

func (r *Run) fill(ctx context.Context) (cost float64, err error) {
	tiles, err := r.tiler.wave(ctx, r.state.Tiles, r.grid.Errors)
	r.state.Tiles += tiles
	return float64(tiles*r.tiler.width*r.tiler.height) * r.tiler.cellCost, err
}

// descend also finds the candidates of the search: the grid's local minima, and the end of the descent.
func (r *Run) descend(ctx context.Context) (cost float64, err error) {
	s := &r.search
	candidates := r.tiler.localMinima(r.grid.Errors, s.settings.localMinima)
	if s.settings.polish {
		for i, minimum := range candidates {
			path, err := s.descend(ctx, minimum)
			if err != nil {
				return 0, err
			}
			candidates[i] = end(minimum, path)
		}
	}
	path, err := s.descend(ctx, r.start)
	if err != nil {
		return 0, err
	}
	candidates = append(candidates, end(r.start, path))
	r.state.Descent, r.state.Leads = path, candidates
	return float64(s.settings.descentSteps*(1+2*s.axes)) * r.tiler.pointCost, nil
}

func (r *Run) breed(ctx context.Context) (cost float64, err error) {
	p, err := r.search.next(ctx, r.state.Population, r.state.Leads)
	if err != nil {
		return 0, err
	}
	r.state.Population = p
	if p.Stalled() == 0 && p.Best.Fitness > 0 {
		r.state.Search = append(r.state.Search, pointAt(p.Best.Genome, p.Best.Error))
	}
	return float64(len(p.Members)) * r.tiler.pointCost, nil
}

func (r *Run) done() bool {
	return r.state.Population != nil && r.state.Population.Generation == r.search.settings.generations
}

func (r *Run) progress() job.Progress {
	cells, _ := r.tiler.covered(r.state.Tiles)
	row := len(r.grid.X)
	if r.grid.Curve() {
		row = 1
	}
	progress := job.Progress{Step: cells / row, Steps: len(r.grid.Errors)/row + r.search.settings.generations}
	if p := r.state.Population; p != nil {
		progress.Step += p.Generation
		progress.BestError = job.Defined(p.Best.Error)
	}
	return progress
}

// Checkpoint implements [job.Run]. It takes eight bytes for each cell so far.
func (r *Run) Checkpoint() ([]byte, error) {
	header, err := stored.Encode(version, &r.state)
	_, cells := r.tiler.covered(r.state.Tiles)
	return pack(header, r.grid.Errors[:cells]), err
}

// Restore implements [job.Run].
func (r *Run) Restore(checkpoint []byte) error {
	header, cells := unpack(checkpoint)
	var s state
	if stored.Decode(header, version, &s) != nil || s.Tiles > r.tiler.tiles() {
		return errDamaged
	}
	if _, covered := r.tiler.covered(s.Tiles); covered != len(cells) {
		return errDamaged
	}
	r.state = s
	copy(r.grid.Errors, cells)
	return nil
}

// Grid returns the landscape so far. It shares its cells with the run.
func (r *Run) Grid() *Grid {
	g := r.grid
	g.Search, g.Descent = r.state.Search, r.state.Descent
	if len(g.Search) > 0 {
		g.Minimum = new(g.Search[len(g.Search)-1])
	}
	return &g
}

// Best returns the network at the lowest point so far, or nil.
func (r *Run) Best() *model.Model {
	minimum := r.Grid().Minimum
	if minimum == nil || r.subject.model == nil {
		return nil
	}
	best := *r.subject.model
	best.Network = r.subject.plane.at(minimum.place())
	if best.Network.Validate() != nil { // a weight has overflowed
		return nil
	}
	return &best
}

// Outcome implements [job.Run]. Its artifact is the [Grid], in binary.
func (r *Run) Outcome(ctx context.Context) (outcome *job.Outcome, err error) {
	outcome = &job.Outcome{Model: r.Best()}
	if outcome.Artifact, err = r.Grid().MarshalBinary(); err != nil {
		return nil, err
	}
	outcome.Summary.Verdict = r.Grid().verdict()
	if r.done() {
		outcome.Summary.StoppedBy = job.Completed
	}
	if cells, _ := r.tiler.covered(r.state.Tiles); cells < len(r.grid.Errors) {
		outcome.Warnings = append(outcome.Warnings,
			fmt.Sprintf("the job ended after %d of %d points; the others are null, and no minimum was sought", cells, len(r.grid.Errors)))
	} else if r.done() && len(r.state.Search) == 0 {
		outcome.Warnings = append(outcome.Warnings, "the error is undefined wherever it was tried; choose other ranges")
	}
	if outcome.Model != nil {
		outcome.Summary.Train, err = r.subject.problem.Score(ctx, r.machine, outcome.Model, r.subject.problem.Train)
	}
	return outcome, err
}
