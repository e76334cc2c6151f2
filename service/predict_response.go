package service

import (
	"fmt"
	"iter"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/internal/apperr"
)

const (
	// partValues is about how many outputs are held at a time.
	partValues = 1 << 20
	// explainedValues may be held where there are contributions, which are costly to compute twice.
	explainedValues = 16 << 20
	// smallPart needs no memory reservation, so that large requests cannot crowd out single rows.
	smallPart = 8 << 10
	// partWarnings bounds the warnings of a response in several parts.
	partWarnings = 50
)

// A PredictResponse is a network's predictions. A large one is computed anew, a part at
// a time, whenever it is gone through, so its memory does not grow with rows times outputs.
type PredictResponse struct {
	Rows     int
	Model    *model.Model
	Raw      bool           // whether the request had inputs, and not rows of a table
	Kept     []dataset.Kept // the columns that keep= named
	Header   []string       // the names of the file's columns, any of which it may name
	Warnings []string       // what was skipped or assumed in reading the rows, and what training never had
	Extras   model.Extras
	Base     []float64 // what contributions add to, by output

	network  *cachedNetwork
	predict  func(p *model.Predictor, from, to int) (*model.Prediction, error)
	partRows int
	whole    *model.Prediction // if it is one part
	free     func()
}

// Parts yields the predictions in order. As all were computed once already, an
// error means that the request was abandoned. Contributions cost far more
// than the rest, so a part need not have them unless it is to be explained.
func (r *PredictResponse) Parts(explained bool) iter.Seq2[*model.Prediction, error] {
	extras := r.Extras
	extras.Explain = extras.Explain && explained
	return func(yield func(*model.Prediction, error) bool) {
		if r.whole != nil {
			yield(r.whole, nil)
			return
		}
		for from := 0; from == 0 || from < r.Rows; from += r.partRows {
			predictor := r.network.predictors.Get().(*model.Predictor)
			part, err := r.predict(predictor.With(extras), from, min(from+r.partRows, r.Rows))
			r.network.predictors.Put(predictor)
			if !yield(part, err) || err != nil {
				return
			}
		}
	}
}

func (r *PredictResponse) findBase() (err error) {
	predictor := r.network.predictors.Get().(*model.Predictor)
	defer r.network.predictors.Put(predictor)
	r.Base, err = predictor.Base()
	return err
}

// Close gives back the memory that the response holds.
func (r *PredictResponse) Close() { r.free() }

// precompute computes every part of a response once, so that an error or a warning comes before
// any of it is sent. It closes the response if it fails.
func (s *Service) precompute(r *PredictResponse) (ready *PredictResponse, _ error) {
	reservation, freeTable := s.NewReservation(), r.free
	r.Model, r.free = r.network.model, func() { freeTable(); reservation.Free() }
	defer func() {
		if ready == nil {
			r.Close()
		}
	}()
	outputs := r.Model.Network.Outputs()
	if most := MaxPredictions / outputs; r.Rows > most {
		return nil, apperr.Errorf(apperr.TooLarge, "this network answers at most %d rows at a time; got %d, so send them in parts", most, r.Rows)
	}
	width, held := outputs+len(r.Model.Network.Experts)-1, partValues
	if r.Extras.Interval != nil {
		width += 2
	}
	if r.Extras.Explain {
		if width += len(r.Model.Inputs); r.Rows*width <= explainedValues {
			held = explainedValues
		}
		if err := r.findBase(); err != nil {
			return nil, invalid(err)
		}
	}
	r.partRows = max(held/width, 1)
	if values := min(r.Rows, r.partRows) * width; values > smallPart {
		if err := reservation.Grow(8 * int64(values)); err != nil {
			return nil, err
		}
	}

	from := 0
	for part, err := range r.Parts(true) {
		var where string // a part counts its rows from its own start
		if r.Rows > r.partRows {
			where = fmt.Sprintf("counting among rows %d to %d, ", from+1, min(from+r.partRows, r.Rows))
		}
		if err != nil {
			return nil, invalid(fmt.Errorf("%s%w", where, err))
		}
		for _, warning := range part.Warnings {
			if where == "" || len(r.Warnings) < partWarnings {
				r.Warnings = append(r.Warnings, where+warning)
			}
		}
		if from += part.Rows; where == "" {
			r.whole = part
		}
	}
	return r, nil
}
