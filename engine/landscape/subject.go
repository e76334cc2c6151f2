package landscape

import (
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/landscape/formula"
	"github.com/netbreed/netbreed/engine/landscape/internal/staged"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/problem"
)

// A subject is what a landscape is of: a typed formula, or a plane through a
// model's weights, scored on a problem's training rows.
type subject struct {
	typed   *formula.Expr
	problem *problem.Problem
	model   *model.Model
	plane   *plane
}

// surface returns the best way to compute the subject, and its formula if that can be read.
func (s *subject) surface(k *kernel.Set) (surface, *Expression) {
	if s.typed != nil {
		return formulaSurface{formula.Compile(s.typed)}, written(s.typed, formula.MaxLength)
	}
	if rows := len(s.problem.Train); rows*s.plane.origin.Size() <= maxSymbolic {
		if e := closedForm(s.plane, s.rows(0, rows), s.divisor()); e != nil {
			// Computing from the text makes the grid exactly what the text gives when typed in.
			if parsed, err := formula.Parse(e.Plain); err == nil {
				return formulaSurface{formula.Compile(parsed)}, e
			}
		}
	}
	return s.onKernels(k), nil
}

func (s *subject) onKernels(k *kernel.Set) surface {
	p := s.plane
	return networkSurface{staged.New(k, p.origin, p.along[0], p.along[1], len(s.problem.Train), s.rows), s.divisor()}
}

func (s *subject) rows(from, to int) dataset.Patterns {
	return s.problem.Patterns(s.model.Inputs, s.problem.Train[from:to])
}

// divisor turns the sum of squared errors into the error of [model.Score].
func (s *subject) divisor() float64 {
	if s.problem.Tabular() {
		return float64(len(s.problem.Train))
	}
	return 1
}
