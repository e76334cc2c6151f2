package service

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/landscape"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

// A plan is a valid spec with its defaults filled in, and all that it needs to run.
type plan struct {
	Spec                  Spec
	Dataset, Network, Job string // the ids of what must stay stored, or ""
	Lineage               store.Lineage
	Memory                int64
	Warnings              []string
	Problem               *problem.Problem // nil for the landscape of an expression
	Start                 func(job.Remote) (job.Run, error)
}

// A DryRun is what submitting a spec would start.
type DryRun struct {
	// The spec with every default filled in.
	Spec Spec `json:"spec"`
	// What was assumed or left out.
	Warnings []string `json:"warnings"`
}

// Resolve checks spec as submitting it would, and stores nothing.
func (s *Service) Resolve(ctx context.Context, spec Spec) (*DryRun, error) {
	p, err := s.planToFit(ctx, spec)
	if err != nil {
		return nil, err
	}
	return &DryRun{p.Spec, append([]string{}, p.Warnings...)}, nil
}

// plan resolves spec. Planning a resolved spec again changes nothing in it.
func (s *Service) plan(ctx context.Context, spec Spec, most capacity) (*plan, error) {
	p := &plan{Spec: spec}
	if err := p.Spec.resolve(); err != nil {
		return nil, err
	}
	var start *problem.WarmStart
	var trainedBy Spec
	bredBy, err := s.specOf(ctx, orZero(orZero(spec.Evolution).From))
	if err != nil {
		return nil, err
	}
	if from := orZero(spec.Network).From; from != nil {
		if p.Network, err = s.networkID(ctx, *from); err == nil {
			start, trainedBy, err = s.warmStart(ctx, p.Network, &p.Lineage)
		}
		if err != nil {
			return nil, fieldError("network.from", err)
		}
		p.Spec.Network = new(*spec.Network)
		p.Spec.Network.From = &p.Network // an alias may move before the job runs
	}
	// With the earlier job's seed, rows already trained on do not become test rows.
	p.Spec.Seed = cmp.Or(spec.Seed, bredBy.Seed, trainedBy.Seed, new(rand.Uint64N(MaxSeed+1)))
	if spec.Data != nil {
		if err := s.planData(ctx, p, start); err != nil {
			return nil, err
		}
	}
	network := orZero(start).Model
	if spec.Kind == KindLandscape {
		return p, s.planLandscape(p, network)
	}
	if network != nil {
		network = p.Problem.Extend(network)
	}
	if spec.Kind == KindEvolve {
		return p, s.planEvolution(ctx, p, network, most)
	}
	return p, s.planTraining(p, network)
}

func (s *Service) planTraining(p *plan, start *model.Model) error {
	spec := &p.Spec
	c := fit.Config{Network: orZero(spec.Network), Training: orZero(spec.Training), Seed: *spec.Seed, Start: start}
	if spec.Kind == KindModular {
		c.Modular = new(orZero(spec.Modular))
	}
	if err := c.Resolve(p.Problem); err != nil {
		return invalid(err)
	}
	spec.Network, spec.Training, spec.Modular = &c.Network, &c.Training, c.Modular
	p.Memory = c.Memory(p.Problem)
	p.Start = func(job.Remote) (job.Run, error) {
		run, err := fit.New(s.machine, p.Problem, c)
		return run, invalid(err)
	}
	return nil
}

func (s *Service) planEvolution(ctx context.Context, p *plan, start *model.Model, most capacity) (err error) {
	spec := &p.Spec
	c := breed.Config{
		Network: orZero(spec.Network), Training: orZero(spec.Training), Evolution: orZero(spec.Evolution),
		Seed: *spec.Seed, Seconds: orZero(spec.Budget.Seconds), Start: start, Memory: p.runMemory(most.memory),
	}
	if spec.Modular != nil {
		c.Modular = new(*spec.Modular)
	}
	if from := c.Evolution.From; from != nil {
		if c.Population, err = s.lastPopulation(ctx, *from); err != nil {
			return fieldError("evolution.from", err)
		}
		p.Job = *from
	}
	if err := c.Resolve(p.Problem); err != nil {
		return invalid(err)
	}
	spec.Network, spec.Training, spec.Modular, spec.Evolution = &c.Network, &c.Training, c.Modular, &c.Evolution
	if p.Memory, err = c.Bytes(p.Problem, most.slots); err != nil {
		return invalid(err)
	}
	p.warnOfShrinking(c)
	p.Start = func(remote job.Remote) (job.Run, error) {
		config := c
		config.Remote = remote
		run, err := breed.New(s.machine, p.Problem, config)
		return run, invalid(err)
	}
	return nil
}

// warnOfShrinking tells of a search that does less than it would with more memory.
func (p *plan) warnOfShrinking(c breed.Config) {
	if c.Memory == 0 || p.Memory < c.Memory/2 {
		return
	}
	runMemory := c.Memory
	c.Memory = 0
	if whole, err := c.Bytes(p.Problem, 1); err == nil && whole > runMemory {
		p.Warnings = append(p.Warnings, fmt.Sprintf("the search takes fewer rows or folds, to fit in %d MB; with %d MB it may find a better network", runMemory>>20, whole>>20))
	}
}

// lastPopulation returns the checkpoint of an evolve job that has ended, and
// so will not change it.
func (s *Service) lastPopulation(ctx context.Context, id string) ([]byte, error) {
	parent, err := s.store.Job(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case JobKind(parent.Kind) != KindEvolve:
		return nil, invalidf("evolution.from must be an evolve job, and %s is a %s job; to go on from its network, use network.from", id, parent.Kind)
	case !parent.Status.Final():
		return nil, apperr.Errorf(apperr.Conflict, "evolution.from: job %s is still %s; wait for it to end, or cancel it", id, parent.Status)
	}
	population, err := s.store.Blob(ctx, id, store.Checkpoint)
	if err == nil && population == nil {
		return nil, invalidf("evolution.from: job %s ended before it had a population; leave it out", id)
	}
	return population, err
}

func (s *Service) planLandscape(p *plan, start *model.Model) error {
	spec := &p.Spec
	c := landscape.Config{Landscape: orZero(spec.Landscape), Network: orZero(spec.Network), Seed: *spec.Seed, Start: start}
	if err := c.Resolve(p.Problem); err != nil {
		return invalid(err)
	}
	spec.Landscape = &c.Landscape
	if p.Problem != nil {
		spec.Network = &c.Network
	}
	p.Memory = c.Memory(p.Problem)
	p.Start = func(job.Remote) (job.Run, error) {
		run, err := landscape.New(s.machine, p.Problem, c)
		return run, invalid(err)
	}
	return nil
}
