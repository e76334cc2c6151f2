package plot

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/plot"
)

// finite reports whether v can be drawn. It leaves room to subtract two such values.
func finite(v float64) bool { return math.Abs(v) <= 1e300 }

func clamp(v, low, high float64) float64 { return max(low, min(v, high)) }

// A span is the range of some values. It is empty when low is above high.
type span struct{ low, high float64 }

// spanOf returns the range of the finite values.
func spanOf(lists ...[]float64) span {
	s := span{math.Inf(1), math.Inf(-1)}
	for _, list := range lists {
		for _, v := range list {
			if finite(v) {
				s = span{min(s.low, v), max(s.high, v)}
			}
		}
	}
	return s
}

func (s span) empty() bool { return s.low > s.high }

// widened returns s with a fraction of its length added at each end. A span
// too short to put ticks on is opened up first.
func (s span) widened(fraction float64) span {
	size := max(math.Abs(s.low), math.Abs(s.high))
	pad := fraction * (s.high - s.low)
	if size < 1e-290 {
		pad = 1
	} else if s.high-s.low < 1e-9*size {
		pad = size / 10
	}
	return span{s.low - pad, s.high + pad}
}

// fraction returns how far along s the value v lies.
func (s span) fraction(v float64) float64 { return (v - s.low) / (s.high - s.low) }

// steps returns about n round values within s, no closer together than least.
func (s span) steps(n int, least float64) []float64 {
	rough := max((s.high-s.low)/float64(n), least)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	switch {
	case rough > 7*step:
		step *= 10
	case rough > 3*step:
		step *= 5
	case rough > 1.4*step:
		step *= 2
	}
	var values []float64
	for k := math.Ceil(s.low / step); k*step <= s.high; k++ {
		values = append(values, k*step)
	}
	return values
}

// A scale is an axis as it is drawn.
type scale struct {
	Axis
	span
	log   bool
	whole bool // ticks fall on whole numbers
}

// linear returns a scale with a little room around the values.
func linear(label string, values ...[]float64) scale {
	return scale{Axis: Axis{Label: label}, span: spanOf(values...).widened(0.04)}
}

// fitting returns a logarithmic scale if the values cover orders of magnitude, and otherwise a linear one.
func fitting(label string, values ...[]float64) scale {
	s := spanOf(values...)
	if s.low < 1e-100 || s.high > 1e100 || s.high < 30*s.low {
		return linear(label, values...)
	}
	pad := math.Pow(s.high/s.low, 0.04)
	return scale{Axis: Axis{Label: label}, span: span{s.low / pad, s.high * pad}, log: true}
}

// scale returns the scale that the axis's values fill exactly.
func (a Axis) scale() scale {
	return scale{Axis: a, span: spanOf(a.Values).widened(0)}
}

// ticks returns about n labelled ticks, or up to 5n of categories.
func (s scale) ticks(n int) []plot.Tick {
	var values []float64
	label := func(v float64) string { return number(v, 12) }
	switch {
	case len(s.Categories) > 0:
		for i := 0; i < len(s.Categories); i += 1 + (len(s.Categories)-1)/(5*n) {
			values = append(values, float64(i))
		}
		label = func(v float64) string { return s.Categories[int(v)] }
	case !s.Origin.IsZero():
		values = s.steps(n-1, 1)
		label = func(v float64) string { return s.Origin.AddDate(0, 0, int(v)).Format(time.DateOnly) }
	case s.log:
		values = s.decades(n)
	case s.whole:
		values = s.steps(n, 1)
	default:
		values = s.steps(n, 0)
	}
	ticks := make([]plot.Tick, len(values))
	for i, v := range values {
		ticks[i] = plot.Tick{Value: v, Label: label(v)}
	}
	return ticks
}

// decades returns about n powers of ten, with their triples where those are few.
func (s span) decades(n int) []float64 {
	powers := span{math.Log10(s.low), math.Log10(s.high)}
	if powers.high-powers.low > 3 {
		values := powers.steps(n, 1)
		for i, power := range values {
			values[i] = math.Pow(10, power)
		}
		return values
	}
	var values []float64
	for power := math.Floor(powers.low); power <= powers.high; power++ {
		values = append(values, math.Pow(10, power), 3*math.Pow(10, power))
	}
	return slices.DeleteFunc(values, func(v float64) bool { return v < s.low || v > s.high })
}

// number writes v to at most the given significant digits, with an exponent only if it is far from 1.
func number(v float64, digits int) string {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	if v == 0 {
		return "0"
	}
	if size := math.Abs(v); size >= 1e-4 && size < 1e7 {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(v, 'e', -1, 64))
}
