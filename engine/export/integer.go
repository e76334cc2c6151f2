package export

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
)

const (
	// usualCount is the most units in a value of the size that training saw. One 32 times as large still fits.
	usualCount = 1 << 25
	// usualSpreads is how many deviations from its centre a value is taken to lie, where only those are known.
	usualSpreads = 4
	fixedUnit    = 1.0 / fixedOne
)

// units say what 1 stands for in the integer export.
type units struct {
	raw, outputs []float64
	values       []float64 // of the model's inputs, each of which has that of its raw input
	missing      string    // the name of the number that stands for a missing cell
}

// chooseUnits gives each number the finest power of ten that leaves it room.
func chooseUnits(m *model.Model, prefix string) *units {
	u := &units{missing: prefix + "_missing"}
	u.raw, u.outputs = slices.Repeat([]float64{fixedUnit}, m.RawInputs()), slices.Repeat([]float64{fixedUnit}, m.Network.Outputs())
	sources, places := dataset.Sources(m.Inputs)
	sizes := make([]float64, len(sources))
	for i, place := range places {
		size := usualSize(&m.Inputs[i])
		if i < len(m.Ranges) && !m.Inputs[i].Summarised() { // a summary records its own largest value, without outliers
			size = widen(size, &m.Ranges[i])
		}
		sizes[place] = max(sizes[place], size)
	}
	for i, source := range sources {
		if u.raw[i] = 1; source.Type != dataset.Category {
			u.raw[i] = unitFor(sizes[i])
		}
	}
	for _, place := range places {
		u.values = append(u.values, u.raw[place])
	}
	for i, o := range m.Outputs {
		size := math.Abs(o.Mean) + usualSpreads*float64(o.Deviation)
		if o.Unit > 0 {
			size = min(float64(o.Unit)*math.Sinh(size), math.MaxFloat32)
		}
		if m.Numeric() {
			u.outputs[i] = unitFor(size)
		}
	}
	return u
}

// usualSize returns about the largest value that in's encoding was fitted to.
func usualSize(in *dataset.Input) float64 {
	size := max(float64(in.Window.Largest), math.Abs(float64(in.Fill)))
	for _, f := range in.Features {
		if f.Kind.Scaled() {
			size = max(size, math.Abs(float64(f.Center))+usualSpreads/math.Abs(float64(f.Scale)))
		} else if f.Kind == dataset.Curve {
			size = max(size, -float64(f.Knots[0]), float64(f.Knots[len(f.Knots)-1]))
		}
	}
	return size
}

// widen returns a size that covers r too, but for an end of it that is an outlier.
func widen(size float64, r *model.Range) float64 {
	for _, q := range r.Quantiles {
		size = max(size, math.Abs(float64(q)))
	}
	usual := size
	for _, end := range []float64{-float64(r.Low), float64(r.High)} {
		if usual == 0 || end <= dataset.OutlierRatio*usual {
			size = max(size, end)
		}
	}
	return size
}

func unitFor(size float64) float64 {
	if size == 0 {
		return 1
	}
	return math.Pow10(int(math.Ceil(math.Log10(size / usualCount))))
}

func (u *units) summarised(w *window) (units []float64) {
	for _, column := range w.columns {
		units = append(units, u.raw[column])
	}
	return units
}

// inUnits says what unit is, to follow a description. Without units, it is empty.
func inUnits(units []float64, i int) string {
	switch {
	case units == nil || units[i] == 1:
		return ""
	case units[i] == fixedUnit:
		return fmt.Sprint(", in units of 1/", fixedOne)
	}
	return ", in units of " + strconv.FormatFloat(units[i], 'f', -1, 64)
}

// toInt32 rounds v to an int32 other than the least, which stands for a missing cell.
func toInt32(v float64) int32 { return int32(min(max(math.Round(v), -math.MaxInt32), math.MaxInt32)) }

// ratio returns a multiplier of 30 bits, whose lowest six give way to a shift to the right. Together they multiply by v.
func ratio(v float64) int32 {
	const bits, mostShift = 30, 62
	_, exponent := math.Frexp(v)
	shift := min(max(bits-exponent, 0), mostShift)
	return toInt32(min(max(math.Ldexp(v, shift), -1<<bits), 1<<bits)/64)*64 + int32(shift)
}

// integerFigures are [floatFigures] for an input in the given unit. Features have 16 binary places.
func integerFigures(f feature, unit float64, knotsShared bool) (figures []int32) {
	switch {
	case f.Kind.Scaled():
		return []int32{toInt32(float64(f.Center) / unit), ratio(float64(f.Scale) * unit * fixedOne)}
	case f.Kind == dataset.Equals:
		return []int32{int32(f.Index)}
	case f.Kind == dataset.IsMissing:
		return nil
	case knotsShared:
		figures = []int32{0}
	default:
		figures = []int32{int32(len(f.Levels))}
		last := int32(math.MinInt32)
		for _, knot := range f.Knots {
			last = max(toInt32(float64(knot)/unit), last+1) // they must still rise
			figures = append(figures, last)
		}
	}
	for _, level := range f.Levels {
		figures = append(figures, toInt32(float64(level)*fixedOne))
	}
	return figures
}

func (p *program) tabulateIntegerInputs(c *computation) {
	var fills []int32
	for i, fill := range c.fills {
		fills = append(fills, toInt32(float64(fill)/c.integer.values[i]))
	}
	p.table(signedTable("fills", 4, fills))
	p.tabulateIntegerMarks("", c.reading, c.integer.values)
	p.table(signedTable("figures", 4, figuresOf(c, func(f feature, knotsShared bool) []int32 {
		return integerFigures(f, c.integer.values[f.input], knotsShared)
	})))
}

// tabulateIntegerMarks leaves the offsets to the caller, as an int32 cannot hold a number that needs one.
func (p *program) tabulateIntegerMarks(prefix string, r reading, units []float64) {
	marks := slices.Repeat([]int32{-math.MaxInt32}, len(r.marks))
	for i, mark := range r.marks {
		// The caller scales the mark as it is written, and not its nearest float32.
		written, _ := strconv.ParseFloat(floatLiteral(mark), 64)
		if r.offsets != nil {
			written -= float64(r.offsets[i]) + float64(r.offsetRests[i])
		}
		if mark != 0 {
			marks[i] = toInt32(written / units[i])
		}
	}
	if r.marks != nil {
		p.table(signedTable(prefix+"marks", 4, marks))
	}
}

// decodeIntegers turns the network's outputs, with 16 binary places, into each target's unit.
func (p *program) decodeIntegers(c *computation, out place) {
	var scales, expansions, signs []int32
	for i, mean := range c.means {
		unit, expansion := c.integer.outputs[i], int32(0)
		if c.units != nil && c.units[i] > 0 {
			unit, expansion = fixedUnit, ratio(float64(c.units[i])/unit/fixedOne/2)
		}
		scales = append(scales, ratio(float64(c.deviations[i])/unit/fixedOne), toInt32(float64(mean)/unit))
		expansions = append(expansions, expansion)
	}
	for _, sign := range c.signs {
		signs = append(signs, int32(sign))
	}
	if c.means != nil {
		p.call("rescale", out, p.table(signedTable("scales", 4, scales)), len(c.means))
	}
	if c.units != nil {
		p.call("expand", out, p.table(signedTable("units", 4, expansions)), len(c.means))
	}
	if c.signs != nil {
		p.call("keep_sign", out, p.table(signedTable("signs", 1, signs)), len(c.means))
	}
}
