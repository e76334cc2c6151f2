package landscape

import (
	"cmp"
	"context"
	"math"
)

const (
	descentSteps = 24
	// longestStride and probeDistance are shares of the ranges.
	longestStride = 1.0 / 16
	probeDistance = 1.0 / 2048
)

// descend follows the gradient down from start, inside b. A stride that would
// not lower the error is halved and tried again, so the path never climbs.
func descend(ctx context.Context, b box, start place, probe probe) ([]Point, error) {
	var path []Point
	var at, downhill place
	next, stride, lowest := start, longestStride, math.Inf(1)
	for range descentSteps {
		errs, err := probe(ctx, []place{next})
		if err != nil {
			return nil, err
		}
		if errs[0] < lowest {
			at, lowest, stride = next, errs[0], min(1.25*stride, longestStride)
			path = append(path, pointAt(at, lowest))
			if downhill, err = steepest(ctx, b, at, probe); err != nil {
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
// any part of it that leads out of b.
func steepest(ctx context.Context, b box, at place, probe probe) (downhill place, err error) {
	dx, dy := probeDistance*b.size(0), probeDistance*b.size(1)
	around := []place{b.move(at, -dx, 0), b.move(at, dx, 0)}
	if dy > 0 {
		around = append(around, b.move(at, 0, -dy), b.move(at, 0, dy))
	}
	errs, err := probe(ctx, around)
	for axis := range len(errs) / 2 {
		before, after := 2*axis, 2*axis+1
		fall := (errs[before] - errs[after]) / (around[after][axis] - around[before][axis])
		if fall < 0 && at[axis] > b.low[axis] || fall > 0 && at[axis] < b.high[axis] {
			downhill[axis] = fall
		}
	}
	return downhill, err
}
