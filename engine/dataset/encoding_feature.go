package dataset

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/netbreed/netbreed/internal/check"
)

// A FeatureKind is one of the few functions that all encodings are made of.
// Below, x is the cell's value, and z is (x-Center)*Scale held within ±[FeatureKind.Limit].
type FeatureKind string

// The kinds of feature.
const (
	Linear    FeatureKind = "linear"    // z
	Smooth    FeatureKind = "smooth"    // z/sqrt(1+z²/SmoothLimit²)
	Ramp      FeatureKind = "ramp"      // z held within ±1/2
	Wave      FeatureKind = "wave"      // sin(2πz)
	Curve     FeatureKind = "curve"     // straight lines through (Knots, Levels), level beyond the ends
	Equals    FeatureKind = "equals"    // 1 for the category at Index, else 0
	Embedding FeatureKind = "embedding" // the category's own entry in Levels, or 0 for an unknown one
	IsMissing FeatureKind = "missing"   // 1 for a missing cell, else 0
)

// The limits that keep features finite whatever a cell holds.
const (
	ScaledLimit = 1e4
	linearLimit = 10 // or one wild cell would decide the answer
	SmoothLimit = 3
	rampLimit   = 0.5
	KnotLimit   = 1e37 // the gap between any two knots is then finite
)

// A Feature is one network input, computed from one cell.
type Feature struct {
	// linear, smooth, ramp, wave, curve, equals, embedding or missing.
	Kind FeatureKind `json:"kind"`
	// linear, smooth, ramp and wave are functions of (x-center)*scale.
	Center float32 `json:"center,omitempty"`
	// See center.
	Scale float32 `json:"scale,omitempty"`
	// The rising values at which a curve bends.
	Knots []float32 `json:"knots,omitempty"`
	// A curve's height at each knot, or an embedding's value for each category.
	Levels []float32 `json:"levels,omitempty"`
	// Whether training moves a curve's levels, as it always does an embedding's. They then count as parameters.
	Learned bool `json:"learned,omitempty"`
	// The place in categories, from 0, of the one that turns an equals feature on.
	Index int `json:"index,omitempty"`
}

// Parameters returns how many of f's figures are learned.
func (f *Feature) Parameters() int {
	if f.Learned || f.Kind == Embedding {
		return len(f.Levels)
	}
	return 0
}

// encodeCurve writes f's height at each of positions among its knots to out, stride apart.
func (f *Feature) encodeCurve(positions, out []float32, stride int) {
	levels := f.Levels
	for i, position := range positions {
		piece := min(int(position), len(levels)-2)
		out[i*stride] = levels[piece] + (position-float32(piece))*(levels[piece+1]-levels[piece])
	}
}

// locate sets each of positions to where that of values lies among knots: the knot
// below it, plus the share of the way to the next. The two may be one slice.
func locate(positions, values, knots []float32) {
	// The binary searches of a block go in step, so that none waits for its own loads.
	const block = 64
	low, high := knots[0], knots[len(knots)-1]
	for len(values) > 0 {
		var all [block]int32
		pieces := all[:min(len(values), block)]
		for span := int32(len(knots) - 1); span > 1; span -= span / 2 {
			half, middles := span/2, knots[span/2:]
			for i, x := range values[:len(pieces)] {
				// The sign bit steers the search, where a branch would be mispredicted half the time.
				pieces[i] += half &^ (int32(math.Float32bits(x-middles[pieces[i]])) >> 31)
			}
		}
		for i, piece := range pieces {
			x := values[i]
			if x < low {
				x = low
			} else if x > high {
				x = high
			}
			positions[i] = float32(piece) + (x-knots[piece])/(knots[piece+1]-knots[piece])
		}
		positions, values = positions[len(pieces):], values[len(pieces):]
	}
}

func (f *Feature) validate(in *Input) error {
	numeric, categorical := f.Kind.Scaled() || f.Kind == Curve, f.Kind == Equals || f.Kind == Embedding
	switch {
	case !numeric && !categorical && f.Kind != IsMissing:
		return check.OneOf("kind", &f.Kind, append(slices.Sorted(maps.Keys(scaledKinds)), Curve, Equals, Embedding, IsMissing)...)
	case numeric && in.Type == Category, categorical && in.Type != Category:
		return fmt.Errorf("kind %s does not apply to a %s", f.Kind, in.Type)
	case !f.Kind.Scaled() && (f.Center != 0 || f.Scale != 0),
		f.Kind != Curve && (len(f.Knots) > 0 || f.Learned),
		f.Kind != Curve && f.Kind != Embedding && len(f.Levels) > 0,
		f.Kind != Equals && f.Index != 0:
		return fmt.Errorf("kind %s has figures that belong to another kind; leave them out", f.Kind)
	case f.Kind.Scaled() && (f.Scale == 0 || !allFinite(f.Center, f.Scale)):
		return errors.New("scale must not be 0 and must, like center, be finite")
	case f.Kind == Equals && (f.Index < 0 || f.Index >= len(in.Categories)):
		return fmt.Errorf("index must point at one of the %d categories, from 0; got %d", len(in.Categories), f.Index)
	case f.Kind == Embedding && (len(f.Levels) == 0 || len(f.Levels) != len(in.Categories)):
		return fmt.Errorf("levels must have a value for each of the %d categories; got %d", len(in.Categories), len(f.Levels))
	}
	for i, level := range f.Levels {
		if !(level >= -ScaledLimit && level <= ScaledLimit) {
			return fmt.Errorf("levels must be within ±%g; got %g at %d", ScaledLimit, level, i)
		}
	}
	if f.Kind == Curve {
		return f.validateCurve()
	}
	return nil
}

func (f *Feature) validateCurve() error {
	if len(f.Knots) < 2 || len(f.Levels) != len(f.Knots) {
		return fmt.Errorf("knots must be at least 2, with a level for each; got %d and %d", len(f.Knots), len(f.Levels))
	}
	for i, knot := range f.Knots {
		if !(knot >= -KnotLimit && knot <= KnotLimit) || i > 0 && knot <= f.Knots[i-1] {
			return fmt.Errorf("knots must rise, within ±%g; got %g at %d", KnotLimit, knot, i)
		}
	}
	return nil
}
