package service

import (
	"slices"

	"github.com/netbreed/netbreed/engine/landscape"
)

// What work costs on one core, in seconds. These only choose a job's queue, so
// they need be right to no more than a factor of a few.
const (
	rowCost       = 2e-7  // to pass a row through a network, besides its weights
	weightCost    = 1e-10 // for each weight that the row passes
	searchCost    = 5     // for a search on a table that plans its own work
	searchRowCost = 2e-3  // and for each of its rows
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
	pass := rows * (rowCost + weightCost*p.weights())
	if spec.Kind == KindLandscape {
		for _, axis := range []*landscape.Axis{spec.Landscape.X, spec.Landscape.Y} {
			pass *= float64(max(orZero(orZero(axis).Steps), 1))
		}
		return pass
	}
	networks, evolution := 1+orZero(orZero(spec.Modular).Restarts), orZero(spec.Evolution)
	networks *= max(orZero(evolution.Population), 1) * (1 + orZero(evolution.Generations))
	if !p.searchesTable() {
		return pass * float64(networks) * float64(orZero(spec.Training.Epochs))
	}
	// The search chooses the sizes, and mostly the epochs too.
	const usualEpochs = 30
	breeding := rows * rowCost * float64(networks) * float64(max(orZero(spec.Training.Epochs), usualEpochs))
	return searchCost + rows*searchRowCost + breeding
}

// weights returns about how many the job's largest network has.
func (p *plan) weights() (weights float64) {
	if p.Problem == nil {
		return 0
	}
	hidden := orZero(orZero(p.Spec.Network).Hidden)
	if e := orZero(p.Spec.Evolution); len(e.Layers) > 0 && len(e.Nodes) > 0 {
		hidden = slices.Repeat([]int{e.Nodes.Max()}, e.Layers.Max())
	}
	width := p.Problem.InputWidth(orZero(orZero(p.Spec.Training).Encoding))
	for _, next := range slices.Concat(hidden, []int{p.Problem.OutputWidth()}) {
		weights, width = weights+float64(width)*float64(next), next
	}
	return weights * float64(max(orZero(orZero(p.Spec.Modular).Experts), 1))
}
