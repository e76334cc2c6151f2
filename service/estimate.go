package service

import (
	"slices"

	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/landscape"
)

// What a search on a table costs on one core, in seconds. These only choose a
// job's queue, so they need be right to no more than a factor of a few.
const (
	searchCost    = 5    // for a search that plans its own work
	searchRowCost = 2e-3 // and for each of its rows
	memberRowCost = 2e-7 // for each row in an epoch of one member
)

// seconds returns about how long the job takes if nothing stops it early.
func (p *plan) seconds() float64 {
	seconds := p.unbudgetedSeconds()
	if budget := p.Spec.Budget.Seconds; budget != nil && (seconds > *budget || p.searchesTable()) {
		return *budget
	}
	return seconds
}

func (p *plan) searchesTable() bool { return p.Spec.Kind == KindEvolve && p.Problem.Tabular() }

func (p *plan) unbudgetedSeconds() float64 {
	spec, rows := p.Spec, 1.0
	if p.Problem != nil {
		rows = float64(len(p.Problem.Train))
	}
	pass := p.size().Epoch(int(rows), orZero(orZero(spec.Training).BatchSize))
	if spec.Kind == KindLandscape {
		for _, axis := range []*landscape.Axis{spec.Landscape.X, spec.Landscape.Y} {
			pass *= float64(max(orZero(orZero(axis).Steps), 1))
		}
		return pass
	}
	networks, evolution := 1+orZero(orZero(spec.Modular).Restarts), orZero(spec.Evolution)
	networks *= max(orZero(evolution.Population), 1) * (1 + orZero(evolution.Generations))
	if !p.searchesTable() {
		return pass * float64(networks) * float64(max(orZero(spec.Training.Epochs), 1)) // an untrained member is still scored
	}
	// The search chooses the sizes, and mostly the epochs too.
	const usualEpochs = 30
	breeding := rows * memberRowCost * float64(networks) * float64(max(orZero(spec.Training.Epochs), usualEpochs))
	return searchCost + rows*searchRowCost + breeding
}

// size returns about that of the job's largest network.
func (p *plan) size() cost.Size {
	if p.Problem == nil {
		return cost.Size{}
	}
	hidden := orZero(orZero(p.Spec.Network).Hidden)
	if e := orZero(p.Spec.Evolution); len(e.Layers) > 0 && len(e.Nodes) > 0 {
		hidden = slices.Repeat([]int{e.Nodes.Max()}, e.Layers.Max())
	}
	inputs := p.Problem.InputWidth(orZero(orZero(p.Spec.Training).Encoding))
	return cost.OfShape(inputs, hidden, p.Problem.OutputWidth(), max(orZero(orZero(p.Spec.Modular).Experts), 1))
}
