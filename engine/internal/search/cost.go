package search

import (
	"math"

	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/search/tree"
	"github.com/netbreed/netbreed/engine/job"
)

// size returns about how large a member is once it reads the table.
func (pl *plan) size(g genome.Genome) cost.Size {
	inputs, levels := pl.inputs(learning(g.Hyperparameters), g.Hyperparameters.TargetStatistics)
	share := g.Hyperparameters.InputShare
	size := cost.SizeOf(g.Network, int(math.Ceil(share*float64(inputs))), int(share*float64(levels)))
	size.Shampoo = g.Hyperparameters.Shampoo
	return size
}

// memberCost estimates the work of a member's whole schedule on so many rows.
func (pl *plan) memberCost(g genome.Genome, rows int) float64 {
	batch := min(g.Hyperparameters.BatchSize, rows)
	return cost.Encoding(rows, pl.columns) + float64(pl.steps(g.Hyperparameters, rows))*pl.size(g).Step(batch)
}

// steps returns the length of a member's schedule on so many rows. On more rows
// than it was cross-validated on, it takes more steps and fewer epochs.
func (pl *plan) steps(h job.Hyperparameters, rows int) int {
	presented := float64(h.Epochs) * math.Sqrt(float64(rows)*float64(min(pl.foldRows(), rows)))
	return int(math.Ceil(presented / float64(min(h.BatchSize, rows))))
}

// treeCost estimates the work of growing a whole ensemble of trees.
func (pl *plan) treeCost(s tree.Settings, rows, queries int) float64 {
	columns := pl.columns + pl.statistics
	return cost.Encoding(rows+queries, columns+pl.statistics) + cost.Visits(s.Visits(rows, queries, columns, pl.outputs), rows, columns)
}

// fitCost estimates the work of a candidate that learns from so many rows up to a stop, and predicts for so many.
func (r *Run) fitCost(c candidate, rows, queries int, stop float64) float64 {
	if c.Genome == nil {
		s := r.config.treeSettings(&r.plan, c.Trees)
		s.Trees = int(math.Ceil(stop * float64(s.Trees)))
		return r.plan.treeCost(s, rows, queries)
	}
	g := c.Genome.Genome()
	return stop*r.plan.memberCost(g, rows) + cost.Encoding(queries, r.plan.columns) + r.plan.size(g).Prediction(queries)
}

// limitCost shortens the schedule of a member that would cost far more than any preset.
func (r *Run) limitCost(g *genome.Genome) {
	const leeway = 1.25
	var most float64
	for i := range presets {
		most = max(most, leeway*r.plan.memberCost(r.config.presetGenome(&r.plan, i), r.plan.foldRows()))
	}
	if work := r.plan.memberCost(*g, r.plan.foldRows()); work > most && r.config.Fixed.Epochs == nil {
		g.Hyperparameters.Epochs = max(int(float64(g.Hyperparameters.Epochs)*most/work), 1)
	}
}
