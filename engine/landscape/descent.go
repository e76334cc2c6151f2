package landscape

import (
	"cmp"
	"context"
	"math"
)

// The longest stride of a descent, and how far it probes for a slope, as shares of the ranges.
const (
	longestStride = 1.0 / 16
	probeDistance = 1.0 / 2048
)

// descend follows the gradient down from start, inside the box. A stride that would
// not lower the error is halved and tried again, so the path never climbs.
func (s *search) descend(ctx context.Context, start place) ([]Point, error) {
	const lengthening = 1.25 // of the stride, after one that went down
	b := s.box
	var path []Point
	var at, downhill place
	next, stride, lowest := start, longestStride, math.Inf(1)
	for range s.effort.strides {
		errs, err := s.probe(ctx, []place{next})
		if err != nil {
			return nil, err
		}
		if errs[0] < lowest {
			at, lowest = next, errs[0]
			stride = min(lengthening*stride, longestStride)
			path = append(path, pointAt(at, lowest))
			if downhill, err = s.steepest(ctx, at); err != nil {
				return nil, err
			}
		} else {
			stride /= 2
		}
		length := math.Hypot(downhill[0]/b.size(0), downhill[1]/cmp.Or(b.size(1), 1))
		if !(length > 0) || math.IsInf(length, 0) || stride < probeDistance {
			break
		}
		next = b.move(at, stride*downhill[0]/length, stride*downhill[1]/length)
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
	dx, dy := probeDistance*b.size(0), probeDistance*b.size(1)
	around := []place{b.move(at, -dx, 0), b.move(at, dx, 0)}
	if dy > 0 {
		around = append(around, b.move(at, 0, -dy), b.move(at, 0, dy))
	}
	errs, err := s.probe(ctx, around)
	for axis := range len(errs) / 2 {
		before, after := 2*axis, 2*axis+1
		fall := (errs[before] - errs[after]) / (around[after][axis] - around[before][axis])
		if fall < 0 && at[axis] > b.low[axis] || fall > 0 && at[axis] < b.high[axis] {
			downhill[axis] = fall
		}
	}
	return downhill, err
}
