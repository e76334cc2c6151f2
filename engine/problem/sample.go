package problem

import (
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/indices"
)

// A Sample is rows of a table's input columns, and what to learn from them.
type Sample struct {
	Table *dataset.Table // input columns alone
	Rows  []int32
	// Targets is [position in Rows][Width], on the network's scale. Nil for rows that are only to be predicted.
	Targets []float32
	Weights []float32 // by position, around 1; nil for all alike
	Width   int
	// Output says what the targets are: Softmax for classes, Sigmoid for labels, or Linear.
	Output nn.Activation
	windowing
}

// Sample returns some of a tabular problem's rows.
func (p *Problem) Sample(rows []int32) *Sample {
	s := &Sample{Table: &dataset.Table{Rows: p.table.Rows}, Rows: rows, Width: p.OutputWidth(), Output: nn.Linear, windowing: p.windowing}
	for _, column := range p.columns {
		s.Table.Columns = append(s.Table.Columns, *column)
	}
	if p.Multilabel() {
		s.Output = nn.Sigmoid
	} else if p.Classes() > 0 {
		s.Output = nn.Softmax
	}
	s.Targets = make([]float32, len(rows)*s.Width)
	p.targets.Encode(rows, s.Targets)
	if weights := p.Weights(); weights != nil {
		var total float64
		for _, row := range rows {
			total += float64(weights[row])
		}
		for _, row := range rows {
			s.Weights = append(s.Weights, float32(float64(weights[row])*float64(len(rows))/total))
		}
	}
	return s
}

// Len returns how many rows s has.
func (s *Sample) Len() int { return len(s.Rows) }

// Target returns the targets at a position.
func (s *Sample) Target(i int) []float32 { return s.Targets[i*s.Width:][:s.Width] }

// Weight returns the weight at a position.
func (s *Sample) Weight(i int) float32 {
	if s.Weights == nil {
		return 1
	}
	return s.Weights[i]
}

// Mean returns the weighted mean of each target.
func (s *Sample) Mean() []float32 {
	sums, total := make([]float64, s.Width), 0.0
	for i := range s.Len() {
		total += float64(s.Weight(i))
		for j, y := range s.Target(i) {
			sums[j] += float64(s.Weight(i) * y)
		}
	}
	mean := make([]float32, s.Width)
	for j, sum := range sums {
		mean[j] = float32(sum / total)
	}
	return mean
}

// Subset returns the rows at some positions.
func (s *Sample) Subset(positions []int32) *Sample {
	subset := *s
	subset.Rows, subset.Targets, subset.Weights = indices.Pick(s.Rows, 1, positions), indices.Pick(s.Targets, s.Width, positions), indices.Pick(s.Weights, 1, positions)
	return &subset
}

// Select returns s with only the columns at the given places.
func (s *Sample) Select(columns []int) *Sample {
	selected := *s
	selected.Table = &dataset.Table{Rows: s.Table.Rows, Columns: indices.Pick(s.Table.Columns, 1, columns)}
	return &selected
}

// Against returns predictions for s's rows beside their targets, for a metric.
func (s *Sample) Against(predictions []float32) metric.Sample {
	return metric.Sample{Width: s.Width, Predictions: predictions, Targets: s.Targets, Weights: s.Weights}
}

// Fit returns the inputs under e, with the learned features that learning gives
// each column. There is at least one, even where nothing varies.
func (s *Sample) Fit(e dataset.Encoding, learning func(column int) dataset.Learning) []dataset.Input {
	columns := make([]*dataset.Column, len(s.Table.Columns))
	for i := range columns {
		columns[i] = &s.Table.Columns[i]
	}
	inputs := s.setWindows(dataset.FitLearned(columns, e, s.Rows, learning))
	if len(inputs) == 0 {
		first := columns[0]
		return s.setWindows([]dataset.Input{{Name: first.Name, Type: first.Type, Format: first.Format, Features: []dataset.Feature{{Kind: dataset.IsMissing}}}})
	}
	if e == dataset.Cuts {
		some := s.cutRows()
		dataset.AddCuts(inputs, s.Table, some.Rows, some.Targets)
	}
	return inputs
}

// AddKnots gives the learned curves of inputs knots where s's targets change most steeply.
func (s *Sample) AddKnots(inputs []dataset.Input) {
	const cells, leastRows = 150_000, 500 // which keep it a small part of a fit
	some := s.Subsample(max(cells/len(inputs), leastRows)).cutRows()
	dataset.AddKnots(inputs, s.Table, some.Rows, some.Targets)
}

func (s *Sample) cutRows() *Sample {
	return s.Subsample(min(dataset.CutRows, 5*dataset.CutRows/s.Width))
}

// Subsample returns at most n of s's rows, from their whole length.
func (s *Sample) Subsample(n int) *Sample {
	if n >= s.Len() {
		return s
	}
	return s.Subset(dataset.Sample(indices.UpTo(int32(s.Len())), n))
}

// Patterns lays s out for training a network that reads inputs.
func (s *Sample) Patterns(inputs []dataset.Input) (dataset.Patterns, error) {
	p, err := dataset.Index(inputs, s.Table, s.Rows)
	p.Outputs, p.Y, p.Weights = s.Width, s.Targets, s.Weights
	return p, err
}

// Dense returns s's rows with every feature of inputs written out, which must have been fitted to its columns.
func (s *Sample) Dense(inputs []dataset.Input) dataset.Patterns {
	p := dataset.Patterns{Inputs: dataset.Width(inputs), Outputs: s.Width, X: make([]float32, s.Len()*dataset.Width(inputs)), Y: s.Targets}
	s.encoder(inputs).Encode(s.Rows, p.X)
	return p
}

// Predict returns the outputs of m's network for s's rows.
func (s *Sample) Predict(k *kernel.Set, m *model.Model) []float32 {
	const chunk = 256
	encoder, predictor, width := s.encoder(m.Inputs), nn.NewPredictor(k, m.Network), m.Network.Inputs()
	x, outputs := make([]float32, chunk*width), make([]float32, s.Len()*s.Width)
	for start := 0; start < s.Len(); start += chunk {
		rows := s.Rows[start:min(start+chunk, s.Len())]
		encoder.Encode(rows, x)
		predictor.Predict(x[:len(rows)*width], outputs[start*s.Width:], nil)
	}
	return outputs
}

func (s *Sample) encoder(inputs []dataset.Input) *dataset.Encoder {
	encoder := dataset.NewEncoder(inputs)
	if err := encoder.Bind(s.Table); err != nil {
		panic(err)
	}
	return encoder
}

// RowWidth returns about how many values a row takes in [Sample.Patterns] under e. A category takes two at the most.
func (p *Problem) RowWidth(e dataset.Encoding) int {
	width := p.InputWidth(e)
	for _, in := range p.inputs {
		if in.Type == dataset.Category {
			width -= max(in.Width()-2, 0)
		}
	}
	return width
}
