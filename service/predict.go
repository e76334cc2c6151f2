package service

import (
	"context"
	"io"
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/internal/strictjson"
)

// MaxPredictions is the most outputs, over all rows, of one request.
const MaxPredictions = 1 << 27

// A PredictRequest is the rows to predict for: inputs, or rows.
type PredictRequest struct {
	// One list of numbers for each pattern. A network made from a table takes
	// them as its exports do, with null for a missing cell.
	Inputs RawRows `json:"inputs,omitempty"`
	// Rows of a table, each from column name to cell. Extra columns are ignored.
	Rows []map[string]any `json:"rows,omitempty"`
	// Keep names columns of the rows to copy into the response.
	Keep []string `json:"-"`
	// Extras are what to add to the predictions.
	Extras model.Extras `json:"-"`
}

// RawRows are lists of numbers, in which null is NaN.
type RawRows [][]float64

// UnmarshalJSON reads equally long lists.
func (r *RawRows) UnmarshalJSON(data []byte) (err error) {
	*r, err = strictjson.Matrix[float64](data, true)
	return err
}

// Predict predicts for the rows of a request. Like PredictFile it computes on the caller's
// goroutine, so that it never waits for a job's slot. The caller must close the response.
func (s *Service) Predict(ctx context.Context, id string, request PredictRequest) (*PredictResponse, error) {
	n, err := s.network(ctx, id)
	if err != nil {
		return nil, err
	}
	switch err := request.Extras.Validate(n.model); {
	case err != nil:
		return nil, invalid(err)
	case (request.Inputs == nil) == (request.Rows == nil):
		return nil, invalidf(`give either inputs, as in {"inputs":[[0,1]]}, or rows, as in {"rows":[{"column":1}]}`)
	case request.Rows != nil:
		return s.predictTable(ctx, n, request.Extras, func() {}, func() (*dataset.Table, error) {
			table, err := dataset.FromRecords(request.Rows, n.wanted)
			if err == nil {
				table.Kept, err = dataset.KeepRecords(request.Rows, request.Keep)
			}
			return table, err
		})
	case len(request.Keep) > 0:
		return nil, invalidf("keep= copies a column of rows or of a file, and inputs have none; leave it out")
	case request.Extras.Threshold != nil:
		return nil, invalidf("threshold= picks the class of rows or of a file, and inputs are answered with outputs alone; leave it out")
	case !n.model.Tabular():
		if err := refuseGaps(request.Inputs); err != nil {
			return nil, err
		}
	}
	r := &PredictResponse{Rows: len(request.Inputs), Raw: true, Extras: request.Extras, network: n, free: func() {}}
	r.predict = func(p *model.Predictor, from, to int) (*model.Prediction, error) {
		return p.PredictRaw64(ctx, request.Inputs[from:to])
	}
	if n.model.Summaries() > 0 {
		return s.precomputeRawWindows(ctx, r, request.Inputs)
	}
	return s.precompute(r)
}

// PredictFile predicts for every row of a file. The caller must close the response.
func (s *Service) PredictFile(ctx context.Context, id string, file io.Reader, options dataset.ReadOptions, extras model.Extras) (*PredictResponse, error) {
	n, err := s.network(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := extras.Validate(n.model); err != nil {
		return nil, invalid(err)
	}
	options, free := s.reserveForFile(ctx, options)
	return s.predictTable(ctx, n, extras, free, func() (*dataset.Table, error) { return dataset.ReadLike(file, n.wanted, options) })
}

// predictTable predicts for the table that read returns. free gives back its memory.
func (s *Service) predictTable(ctx context.Context, n *cachedNetwork, extras model.Extras, free func(), read func() (*dataset.Table, error)) (response *PredictResponse, _ error) {
	defer func() {
		if response == nil {
			free()
		}
	}()
	if !n.model.Tabular() {
		return nil, invalidf(`this network was not made from a table, so it has no columns; send patterns, as in {"inputs":[[0,1]]}`)
	}
	table, err := read()
	if err != nil {
		return nil, unreadable(err)
	}
	r := &PredictResponse{Rows: table.Rows, Warnings: table.Warnings, Kept: table.Kept, Header: table.Header, Extras: extras, network: n, free: free}
	r.predict = func(p *model.Predictor, from, to int) (*model.Prediction, error) {
		if to-from == table.Rows {
			return p.Predict(ctx, table)
		}
		return p.Predict(ctx, table.Slice(from, to))
	}
	if n.model.Summaries() > 0 {
		return s.precomputeWindows(ctx, r, table)
	}
	return s.precompute(r)
}

func refuseGaps(patterns RawRows) error {
	for i, row := range patterns {
		for j, value := range row {
			if math.IsNaN(value) {
				return invalidf("inputs[%d][%d] must be a number; got null", i, j)
			}
		}
	}
	return nil
}
