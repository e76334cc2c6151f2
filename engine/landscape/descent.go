package landscape

import (
	"cmp"
	"context"
	"math"
)

// The longest step of a descent, and the step of its finite differences, as shares of the ranges.
const (
	longestStep    = 1.0 / 16
	differenceStep = 1.0 / 2048
)

// descend follows the gradient down from start, inside the box. It backtracks: a step that
// would not lower the error is halved and tried again.
func (s *search) descend(ctx context.Context, start place) ([]Point, error) {
	const lengthening = 1.25 // of the step, after one that went down
	b := s.box
	var path []Point
	var at, downhill place
	next, step, lowest := start, longestStep, math.Inf(1)
	for range s.settings.descentSteps {
		errs, err := s.evaluate(ctx, []place{next})
		if err != nil {
			return nil, err
		}
		if errs[0] < lowest {
			at, lowest = next, errs[0]
			step = min(lengthening*step, longestStep)
			path = append(path, pointAt(at, lowest))
			if downhill, err = s.steepest(ctx, at); err != nil {
				return nil, err
			}
		} else {
			step /= 2
		}
		length := math.Hypot(downhill[0]/b.size(0), downhill[1]/cmp.Or(b.size(1), 1))
		if !(length > 0) || math.IsInf(length, 0) || step < differenceStep {
			break
		}
		next = b.move(at, step*downhill[0]/length, step*downhill[1]/length)
	}
	return path, nil
}

// end returns where a descent from start came to rest.
func end(start place, path []Point) place {
	if len(path) == 0 {
		return start
	}
	return path[len(path)-1].place()
}

// steepest returns minus the gradient at a place, by central differences, less
// any part of it that leads out of the box.
func (s *search) steepest(ctx context.Context, at place) (downhill place, err error) {
	b := s.box
	dx, dy := differenceStep*b.size(0), differenceStep*b.size(1)
	around := []place{b.move(at, -dx, 0), b.move(at, dx, 0)}
	if dy > 0 {
		around = append(around, b.move(at, 0, -dy), b.move(at, 0, dy))
	}
	errs, err := s.evaluate(ctx, around)
	for axis := range len(errs) / 2 {
		before, after := 2*axis, 2*axis+1
		fall := (errs[before] - errs[after]) / (around[after][axis] - around[before][axis])
		if fall < 0 && at[axis] > b.low[axis] || fall > 0 && at[axis] < b.high[axis] {
			downhill[axis] = fall
		}
	}
	return downhill, err
}
