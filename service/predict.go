package service

import (
	"context"
	"io"
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
)

// MaxPredictions is the most outputs, over all rows, of one request.
const MaxPredictions = 1 << 27

// A Question is the rows to predict for: inputs, or rows.
type Question struct {
	// One list of numbers for each pattern. A network made from a table takes
	// them as its exports do, with null for a missing cell.
	Inputs RawRows `json:"inputs,omitempty"`
	// Rows of a table, each from column name to cell. Extra columns are ignored.
	Rows []map[string]any `json:"rows,omitempty"`
}

// RawRows are lists of numbers, in which null is NaN.
type RawRows [][]float32

// UnmarshalJSON reads equally long lists.
func (r *RawRows) UnmarshalJSON(data []byte) (err error) {
	*r, err = parseMatrix(data, true)
	return err
}

// An Answer is a network's predictions.
type Answer struct {
	*model.Prediction
	Model    *model.Model
	Raw      bool     // whether it answers inputs, and not rows of a table
	Warnings []string // what was skipped or assumed in reading the rows
}

// Predict answers a question. Like PredictCSV it computes on the caller's
// goroutine, so that it never waits for a job's slot.
func (s *Service) Predict(ctx context.Context, id string, q Question) (*Answer, error) {
	n, err := s.ready(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case (q.Inputs == nil) == (q.Rows == nil):
		return nil, invalidf(`give either inputs, as in {"inputs":[[0,1]]}, or rows, as in {"rows":[{"column":1}]}`)
	case q.Rows != nil:
		return n.predictTable(ctx, func() (*dataset.Table, error) { return dataset.FromRecords(q.Rows, n.wanted) })
	case !n.model.Tabular():
		if err := refuseGaps(q.Inputs); err != nil {
			return nil, err
		}
	}
	prediction, err := n.predict(len(q.Inputs), func(p *model.Predictor) (*model.Prediction, error) { return p.PredictRaw(ctx, q.Inputs) })
	return &Answer{Prediction: prediction, Model: n.model, Raw: true}, err
}

// PredictCSV answers for every row of a CSV file.
func (s *Service) PredictCSV(ctx context.Context, id string, file io.Reader, options dataset.ReadOptions) (*Answer, error) {
	n, err := s.ready(ctx, id)
	if err != nil {
		return nil, err
	}
	options, free := s.charged(ctx, options)
	defer free()
	return n.predictTable(ctx, func() (*dataset.Table, error) { return dataset.ReadLike(file, n.wanted, options) })
}

func (n *readyNetwork) predictTable(ctx context.Context, read func() (*dataset.Table, error)) (*Answer, error) {
	if !n.model.Tabular() {
		return nil, invalidf(`this network was not made from a table, so it has no columns; send patterns, as in {"inputs":[[0,1]]}`)
	}
	table, err := read()
	if err != nil {
		return nil, invalid(err)
	}
	prediction, err := n.predict(table.Rows, func(p *model.Predictor) (*model.Prediction, error) { return p.Predict(ctx, table) })
	return &Answer{Prediction: prediction, Model: n.model, Warnings: table.Warnings}, err
}

func (n *readyNetwork) predict(rows int, run func(*model.Predictor) (*model.Prediction, error)) (*model.Prediction, error) {
	if most := MaxPredictions / n.model.Network.Outputs(); rows > most {
		return nil, Errorf(TooLarge, "this network answers at most %d rows at a time; got %d, so send them in parts", most, rows)
	}
	predictor := n.predictors.Get().(*model.Predictor)
	prediction, err := run(predictor)
	n.predictors.Put(predictor)
	return prediction, invalid(err)
}

func refuseGaps(patterns RawRows) error {
	for i, row := range patterns {
		for j, value := range row {
			if math.IsNaN(float64(value)) {
				return invalidf("inputs[%d][%d] must be a number; got null", i, j)
			}
		}
	}
	return nil
}

// Evaluate scores a network on all the rows of data.
func (s *Service) Evaluate(ctx context.Context, id string, data Data) (*model.Score, error) {
	n, err := s.ready(ctx, id)
	if err != nil {
		return nil, err
	}
	patterns, ok, err := s.patterns(ctx, &data)
	if err != nil {
		return nil, err
	}
	if ok {
		score, err := n.model.ScorePatterns(ctx, s.machine, patterns)
		return score, invalid(err)
	}
	table, _, err := s.table(ctx, data.Dataset)
	if err != nil {
		return nil, blame("dataset", err)
	}
	score, err := n.model.Evaluate(ctx, s.machine, table, data.Target...)
	return score, invalid(err)
}
