// Package teacher holds the learners whose blend teaches the final network:
// networks, boosted trees and forests, each with or without target statistics.
package teacher

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/internal/search/tree"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/indices"
)

// A Learner is a way to learn from rows.
type Learner interface {
	// Start sets out to learn from train, in order to predict for query.
	Start(ctx context.Context, k *kernel.Set, rng *rand.Rand, train, query *problem.Sample) (Fit, error)
}

// A Fit is learning under way.
type Fit interface {
	// Advance learns until a share of the schedule is done, and returns the predictions at that point.
	Advance(ctx context.Context, share float64) ([]float32, error)
	// Model returns the network as it stands, or nil if no export could run what was learnt, and its parameters.
	Model() (m *model.Model, parameters int)
	// Close ends the fit, and returns what it took.
	Close() cost.Spent
}

// Trees learns an ensemble of trees.
type Trees struct{ tree.Settings }

// Start implements [Learner].
func (t Trees) Start(_ context.Context, k *kernel.Set, rng *rand.Rand, train, query *problem.Sample) (Fit, error) {
	return &treeFit{tree.New(k, rng, train, query, t.Settings), train.Len(), query.Len(), len(train.Table.Columns)}, nil
}

type treeFit struct {
	*tree.Ensemble
	rows, queries, columns int
}

func (f *treeFit) Advance(ctx context.Context, share float64) ([]float32, error) {
	err := f.Grow(ctx, int(math.Ceil(share*float64(f.Trees))))
	return f.Predictions(), err
}

func (f *treeFit) Model() (*model.Model, int) { return nil, 0 }

func (f *treeFit) Close() cost.Spent {
	return cost.Spent{Work: cost.Encoding(f.rows+f.queries, f.columns) + cost.Visits(f.Visits, f.rows, f.columns)}
}

// Screening gives a learner only the share of the columns that boosted trees find most useful.
type Screening struct {
	Learner
	Share float64
	// Complete, if set, returns the chosen columns in order, with any that must be read as well.
	Complete func(rows *problem.Sample, columns []int) []int
}

// Start implements [Learner].
func (s Screening) Start(ctx context.Context, k *kernel.Set, rng *rand.Rand, train, query *problem.Sample) (Fit, error) {
	gains := tree.Relevance(k, rng, train)
	kept := indices.Falling(gains)[:int(math.Ceil(s.Share*float64(len(gains))))]
	slices.Sort(kept)
	if s.Complete != nil {
		kept = s.Complete(train, kept)
	}
	fit, err := s.Learner.Start(ctx, k, rng, train.Select(kept), query.Select(kept))
	return prepared{fit, cost.Visits(tree.RelevanceVisits(train), min(train.Len(), tree.RelevanceRows), len(gains))}, err
}

// prepared is a fit that took some work to prepare.
type prepared struct {
	Fit
	work float64
}

func (f prepared) Close() cost.Spent {
	spent := f.Fit.Close()
	spent.Work += f.work
	return spent
}
