package breed

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/train"
)

// encodings returns the encodings that a run may use: none but "" for patterns,
// or for a network that brings its own.
func (c *Config) encodings(p *problem.Problem) []dataset.Encoding {
	const (
		mostAdded  = 1024     // inputs that bins may add
		mostValues = 16 << 20 // that they may add to the encoded table
	)
	switch {
	case !p.Tabular() || c.Start != nil:
		return []dataset.Encoding{""}
	case c.Training.Encoding != nil:
		return []dataset.Encoding{*c.Training.Encoding}
	}
	all := []dataset.Encoding{dataset.Robust, dataset.Standard, dataset.Rank, dataset.Bins4, dataset.Bins16, dataset.Cuts}
	// A gate that is kept from some columns would see them in the mixed inputs.
	if p.InputWidth(dataset.Standard) <= mostWhitened && (c.Modular == nil || c.Modular.GateInputs == nil) {
		all = append(all, whitened)
	}
	return slices.DeleteFunc(all, func(e dataset.Encoding) bool {
		added := p.InputWidth(e) - p.InputWidth(dataset.Standard)
		return added > mostAdded || added*len(p.Train) > mostValues
	})
}

// A sight names a view: an encoding, and the fold whose training rows it is
// fitted on, or allFolds.
type sight struct {
	Encoding string
	Fold     int
}

const allFolds = -1

// A view is the rows of the search under one encoding.
type view struct {
	sight
	inputs []dataset.Input
	mixer  *nn.Layer // if set, what the encoded inputs pass through
	width  int
	data   func() dataset.Patterns
	spread func() []float32       // of each input
	judges []func() *train.Scorer // of each fold
}

// view returns the view for a fold. Folds share one unless the encoding takes so
// much from its rows that those it has seen would look easier than new ones.
func (r *Run) view(encoding string, fold int) *view {
	learns := encoding == string(dataset.Cuts) || encoding == string(whitened)
	if !learns || len(r.folds) == 1 {
		fold = allFolds
	}
	return r.views[sight{encoding, fold}]()
}

// prepareViews lets each view be made when it is first needed.
func (r *Run) prepareViews() {
	r.views = map[sight]func() *view{}
	for _, encoding := range r.config.encodings(r.problem) {
		for fold := allFolds; fold < len(r.folds); fold++ {
			s := sight{string(encoding), fold}
			r.views[s] = sync.OnceValue(func() *view { return r.newView(s) })
		}
	}
}

func (r *Run) newView(s sight) *view {
	v, fitted := &view{sight: s}, r.fittedRows(s.Fold)
	switch encoding := dataset.Encoding(s.Encoding); {
	case r.config.Start != nil:
		v.inputs = r.config.Start.Inputs
	case encoding == whitened:
		v.inputs = r.problem.Fit(dataset.Standard, fitted)
		v.mixer = whitener(r.problem.Patterns(v.inputs, dataset.Sample(fitted, sampleRows)))
	default:
		v.inputs = r.problem.Fit(encoding, fitted)
	}
	v.width = r.problem.Patterns(v.inputs, r.rows[:1]).Inputs
	v.data = sync.OnceValue(func() dataset.Patterns { return r.encode(v, r.rows) })
	v.spread = sync.OnceValue(func() []float32 { return deviations(v.data()) })
	for _, fold := range r.folds {
		v.judges = append(v.judges, sync.OnceValue(func() *train.Scorer {
			return train.NewScorer(r.machine.Kernels, v.subset(fold.Validation))
		}))
	}
	return v
}

// encode returns some of the problem's rows as v sees them.
func (r *Run) encode(v *view, rows []int32) dataset.Patterns {
	data := r.problem.Patterns(v.inputs, rows)
	if v.mixer != nil {
		mixInputs(r.machine.Kernels, v.mixer, data)
	}
	return data
}

// plain returns n as it is delivered: reading v's inputs without any mixing.
func (v *view) plain(n *nn.Network) *nn.Network {
	if v.mixer == nil {
		return n
	}
	return unmixed(n, v.mixer)
}

// parameters returns n's size as it is delivered.
func (v *view) parameters(n *nn.Network) int { return v.plain(n).Parameters() }

// subset returns the patterns at some positions, or all of them for nil.
func (v *view) subset(positions []int32) dataset.Patterns {
	if positions == nil {
		return v.data()
	}
	return v.data().Subset(positions)
}

// judge returns a network's summed squared error on a fold's validation rows.
func (v *view) judge(ctx context.Context, fold int, n *nn.Network) (float64, error) {
	return v.judges[fold]().SquaredError(ctx, n)
}

// sampleRows is how many rows the spread of inputs is measured on.
const sampleRows = 2000

// sampled returns the inputs of at most sampleRows of data.
func sampled(data dataset.Patterns) (rows [][]float32) {
	stride := 1 + (data.Len()-1)/sampleRows
	for row := 0; row < data.Len(); row += stride {
		rows = append(rows, data.Input(row))
	}
	return rows
}

// deviations returns the standard deviation of each input, on a sample of data.
func deviations(data dataset.Patterns) []float32 {
	rows := sampled(data)
	count := float64(len(rows))
	sums, squares := make([]float64, data.Inputs), make([]float64, data.Inputs)
	for _, row := range rows {
		for i, x := range row {
			sums[i] += float64(x)
			squares[i] += float64(x) * float64(x)
		}
	}
	spread := make([]float32, data.Inputs)
	for i := range spread {
		spread[i] = float32(math.Sqrt(max(squares[i]-sums[i]*sums[i]/count, 0) / count))
	}
	return spread
}
