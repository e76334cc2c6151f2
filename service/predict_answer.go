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
	// smallPart goes uncharged, so that large requests cannot crowd out single rows.
	smallPart = 8 << 10
	// partWarnings bounds the warnings of an answer in several parts.
	partWarnings = 50
)

// An Answer is a network's predictions. A large one is computed anew, a part at
// a time, whenever it is gone through, so its memory does not grow with rows times outputs.
type Answer struct {
	Rows     int
	Model    *model.Model
	Raw      bool           // whether it answers inputs, and not rows of a table
	Kept     []dataset.Kept // the columns that keep= named
	Header   []string       // the names of the file's columns, any of which it may name
	Warnings []string       // what was skipped or assumed in reading the rows, and what training never had
	Extras   model.Extras
	Base     []float64 // what contributions add to, by output

	network  *readyNetwork
	predict  func(p *model.Predictor, from, to int) (*model.Prediction, error)
	partRows int
	whole    *model.Prediction // if it is one part
	free     func()
}

// Parts yields the predictions in order. As all were computed once already, an
// error means that the request was abandoned. Contributions cost far more
// than the rest, so a part need not have them unless it is to be explained.
func (a *Answer) Parts(explained bool) iter.Seq2[*model.Prediction, error] {
	extras := a.Extras
	extras.Explain = extras.Explain && explained
	return func(yield func(*model.Prediction, error) bool) {
		if a.whole != nil {
			yield(a.whole, nil)
			return
		}
		for from := 0; from == 0 || from < a.Rows; from += a.partRows {
			predictor := a.network.predictors.Get().(*model.Predictor)
			part, err := a.predict(predictor.With(extras), from, min(from+a.partRows, a.Rows))
			a.network.predictors.Put(predictor)
			if !yield(part, err) || err != nil {
				return
			}
		}
	}
}

func (a *Answer) findBase() (err error) {
	predictor := a.network.predictors.Get().(*model.Predictor)
	defer a.network.predictors.Put(predictor)
	a.Base, err = predictor.Base()
	return err
}

// Close gives back the memory that the answer holds.
func (a *Answer) Close() { a.free() }

// check goes through an answer once, so that an error or a warning comes before
// any of it is sent. It closes the answer if it fails.
func (s *Service) check(a *Answer) (checked *Answer, _ error) {
	allowance, freeTable := s.Allowance(), a.free
	a.Model, a.free = a.network.model, func() { freeTable(); allowance.Free() }
	defer func() {
		if checked == nil {
			a.Close()
		}
	}()
	outputs := a.Model.Network.Outputs()
	if most := MaxPredictions / outputs; a.Rows > most {
		return nil, apperr.Errorf(apperr.TooLarge, "this network answers at most %d rows at a time; got %d, so send them in parts", most, a.Rows)
	}
	width := outputs + len(a.Model.Network.Experts) - 1
	if a.Extras.Interval != nil {
		width += 2
	}
	if a.Extras.Explain {
		width += len(a.Model.Inputs)
		if err := a.findBase(); err != nil {
			return nil, invalid(err)
		}
	}
	a.partRows = max(partValues/width, 1)
	if values := min(a.Rows, a.partRows) * width; values > smallPart {
		if err := allowance.Grow(8 * int64(values)); err != nil {
			return nil, err
		}
	}

	from := 0
	for part, err := range a.Parts(true) {
		var where string // a part counts its rows from its own start
		if a.Rows > a.partRows {
			where = fmt.Sprintf("counting among rows %d to %d, ", from+1, min(from+a.partRows, a.Rows))
		}
		if err != nil {
			return nil, invalid(fmt.Errorf("%s%w", where, err))
		}
		for _, warning := range part.Warnings {
			if where == "" || len(a.Warnings) < partWarnings {
				a.Warnings = append(a.Warnings, where+warning)
			}
		}
		if from += part.Rows; where == "" {
			a.whole = part
		}
	}
	return a, nil
}
