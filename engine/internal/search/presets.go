package search

import (
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/internal/search/tree"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/internal/check"
)

// A preset is a member of the first generation. Presets were picked one by one
// for what each added to the blend of those before it, on average over many
// tables, so they differ from each other more than good single networks would.
type preset struct {
	layers, nodes int
	length        float64 // of its schedule, as a multiple of [usualEpochs]
	batches       int     // its batch size, as a multiple of the default
	job.Hyperparameters
}

const (
	standard = string(dataset.Standard)
	robust   = string(dataset.Robust)
	rank     = string(dataset.Rank)
)

var presets = []preset{
	// Sharp thresholds and interactions, on columns that the input scales pick.
	{3, 64, 1.6, 2, job.Hyperparameters{Encoding: rank, Activation: "relu", Shampoo: true, LearningRate: 0.015, WeightDecay: 0.3,
		Curves: 4, Knots: 64, EmbeddingRate: 0.5, EmbeddingDecay: 1.5, ScaleRate: 30}},
	// Shallow and strongly regularized, for noisy targets.
	{1, 96, 1, 2, job.Hyperparameters{Encoding: robust, Activation: "silu", Shampoo: true, LearningRate: 0.012, WeightDecay: 0.4, Dropout: 0.4,
		Curves: 4, Knots: 48, OneHot: 8, EmbeddingRate: 1, EmbeddingDecay: 0.2, ScaleRate: 25}},
	// Deep and long, for targets with little noise.
	{3, 48, 2.8, 1, job.Hyperparameters{Encoding: rank, Activation: "silu", Shampoo: true, LearningRate: 0.015, WeightDecay: 0.2, Dropout: 0.03,
		Curves: 4, Knots: 64, EmbeddingRate: 0.5, EmbeddingDecay: 1.5, ScaleRate: 30}},
	// Categories with many levels.
	{2, 64, 0.6, 1, job.Hyperparameters{Encoding: rank, Activation: "silu", LearningRate: 0.03, WeightDecay: 0.3, Dropout: 0.35, InputNoise: 0.1,
		Curves: 4, Knots: 24, OneHot: 32, EmbeddingRate: 0.3, EmbeddingDecay: 0.2, ScaleRate: 10, TargetStatistics: true}},
	// Smooth and nearly additive.
	{1, 64, 0.7, 1, job.Hyperparameters{Encoding: robust, Activation: "tanh", LearningRate: 0.03, WeightDecay: 0.15, Dropout: 0.3,
		Curves: 4, Knots: 32, OneHot: 32, EmbeddingRate: 0.5, EmbeddingDecay: 5, ScaleRate: 10}},
	// Additive.
	{0, 64, 0.5, 1, job.Hyperparameters{Encoding: robust, Activation: "silu", LearningRate: 0.006, WeightDecay: 0.1,
		Curves: 4, Knots: 24, OneHot: 8, EmbeddingRate: 0.5, EmbeddingDecay: 0.2, TargetStatistics: true}},
	// Numbers as they are, for smooth functions of many columns.
	{2, 128, 1.5, 1, job.Hyperparameters{Encoding: standard, Activation: "silu", LearningRate: 0.015, WeightDecay: 0.05, Dropout: 0.1, InputNoise: 0.1,
		Knots: 24, OneHot: 32, EmbeddingRate: 1, EmbeddingDecay: 0.2}},
	// Columns that each act in several irregular ways.
	{2, 64, 1.5, 2, job.Hyperparameters{Encoding: rank, Activation: "silu", Shampoo: true, LearningRate: 0.015, WeightDecay: 0.2, Dropout: 0.06,
		Curves: 8, Knots: 128, OneHot: 32, EmbeddingRate: 0.5, EmbeddingDecay: 0.75, ScaleRate: 30}},
}

// treePresets are the ensembles of trees that join the first generation's blend.
var treePresets = []tree.Settings{
	{Trees: 400, LearningRate: 0.055, Depth: 6, LeafRows: 3, L2: 2, RowShare: 0.9, ColumnShare: 0.4, Thresholds: 6, Tournament: 4},
	{Trees: 100, Depth: 40, LeafRows: 1, RowShare: 0.8, ColumnShare: 0.5, Thresholds: 2, Tournament: 2},
}

// Population is how many members a generation has by default: one for each preset.
func Population() int { return len(presets) }

// Default fills in the settings whose defaults are the search's own, for a table of so many rows.
func Default(t *fit.Training, rows int) {
	check.Default(&t.BatchSize, batchSize(rows))
	check.Default(&t.Momentum, 0.8)
}

func batchSize(rows int) int {
	switch {
	case rows < 200:
		return 32
	case rows < 3000:
		return 64
	case rows < 20_000:
		return 128
	}
	return 256
}

// usualEpochs gives small tables enough steps, and large ones a bounded wait.
func usualEpochs(rows int) float64 { return 1500 / math.Sqrt(float64(rows)) }

// The input stage of a member, beyond its hyperparameters.
const (
	embeddingWidth = 4 // or as many values as a number has curves
	leastLevelRows = 3
	// fineKnots is the fewest knots of a curve that gets more of them at the thresholds in the targets.
	fineKnots = 64
	// mostInputs is about how many inputs a preset reads. On a wider table it screens the columns.
	mostInputs = 768
	// wideColumns is the fewest columns of which breeding may try a share.
	wideColumns = 24
)

// A studentShape is the start of a series of students, each pruned from the one before.
type studentShape struct {
	layers, nodes int
	learning      dataset.Learning
	columns       int     // the most that it reads
	rounds        int     // of pruning
	work          float64 // its share of the stage
	relu          bool    // whether it has ReLU nodes, if the caps allow [reluParameters]
}

// reluParameters is the fewest with which ReLU nodes follow a teacher better than smooth ones.
const reluParameters = 5000

// studentShapes go from large to small, so that their series together cover every size.
var studentShapes = []studentShape{
	{2, 96, dataset.Learning{Curves: 4, Knots: 64, Width: 8, LeastRows: 1}, 256, 1, 0.5, true},
	{2, 32, dataset.Learning{Curves: 4, Knots: 32, Width: 4, LeastRows: 2}, 128, 2, 0.3, false},
	{2, 16, dataset.Learning{Curves: 1, Knots: 16, Width: 2, LeastRows: 3}, 64, 3, 0.15, false},
	{1, 8, dataset.Learning{Width: 1, LeastRows: 3, MostLevels: 64}, 32, 3, 0.05, false},
}

// learning returns the input stage that a member has for each column.
func learning(h job.Hyperparameters) dataset.Learning {
	return dataset.Learning{Curves: h.Curves, Knots: h.Knots, OneHot: h.OneHot, Width: max(h.Curves, embeddingWidth), LeastRows: leastLevelRows}
}

// treeSettings returns the i-th ensemble of trees. Past the presets, they are random variations on boosting.
func (c *Config) treeSettings(pl *plan, i int) tree.Settings {
	s := treePresets[0]
	if i < len(treePresets) {
		s = treePresets[i]
	} else {
		rng := random.New(c.Seed, forTrees, uint64(i))
		s.Depth, s.LeafRows, s.Thresholds = 3+rng.IntN(8), 1+rng.IntN(10), 2+rng.IntN(10)
		s.L2, s.RowShare, s.ColumnShare = math.Pow(30, rng.Float64())/3, 0.7+0.3*rng.Float64(), 0.2+0.6*rng.Float64()
	}
	const mostRate, cheapOutputs = 0.3, 8 // with more outputs than that, they take most of a tree's time
	length := pl.epochScale * min(cheapOutputs/float64(pl.outputs), 1)
	s.Trees, s.LearningRate = int(math.Ceil(float64(s.Trees)*length)), min(s.LearningRate/math.Pow(length, 0.7), mostRate)
	s.ColumnShare = min(s.ColumnShare, 3/math.Sqrt(float64(pl.columns+pl.statistics)))
	return s
}
