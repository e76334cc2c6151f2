package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// A Part is some cells of a column: values of a kind, or else texts.
type Part struct {
	Row    int          // of the first, from 1
	Kind   cell.Kind    // Number or Date
	Values []float64    // NaN for a missing cell
	Texts  *sheet.Block // nil if there are values

	block *sheet.Block
}

func (p *Part) reset() { p.Kind, p.Values, p.Texts = cell.Number, p.Values[:0], nil }

func (p *Part) startTexts() {
	if p.block == nil {
		p.block = sheet.NewBlock(1)
	}
	p.Texts = p.block
	p.Texts.Reset()
}

// pick fills r.part with the cells of source at r.picks.
func (r *columnReader) pick(source *Part) error {
	p := &r.part
	p.reset()
	p.Kind, p.Row = source.Kind, r.row
	if source.Texts != nil {
		p.startTexts()
		// One long text in a dictionary can fill any number of cells.
		if r.unpacked += p.Texts.Pick(source.Texts, r.picks, r.row); r.unpacked > sheet.MaxBytes {
			return errUnpacked
		}
		return nil
	}
	p.Values = slices.Grow(p.Values, len(r.picks))[:len(r.picks)]
	for i, at := range r.picks {
		p.Values[i] = math.NaN()
		if at >= 0 {
			p.Values[i] = source.Values[at]
		}
	}
	return nil
}

// convert takes count decoded values as their column's type has them.
func (p *Part) convert(logical any, values encoding.Values, count int) error {
	p.reset()
	switch values.Kind() {
	case encoding.Float:
		p.Values = appendScaled(p.Values, values.Float(), count, 1)
	case encoding.Double:
		p.Values = appendScaled(p.Values, values.Double(), count, 1)
	case encoding.Int32:
		return convertWholes(p, logical, values.Int32(), count, math.MaxUint32)
	case encoding.Int64:
		return convertWholes(p, logical, values.Int64(), count, math.MaxUint64)
	case encoding.Int96: // as Spark writes a time: nanoseconds, and then the Julian day
		const unixEpoch = 2440588
		p.Kind = cell.Date
		for _, v := range first(values.Int96(), count) {
			p.Values = append(p.Values, (float64(v[2])-unixEpoch)*cell.SecondsPerDay+float64(uint64(v[1])<<32|uint64(v[0]))/1e9)
		}
	case encoding.Boolean:
		bits := values.Boolean()
		return p.spell(count, func(text []byte, i int) []byte { return strconv.AppendBool(text, bits[i/8]>>(i%8)&1 != 0) })
	case encoding.ByteArray:
		data, offsets := values.ByteArray()
		return p.convertBytes(logical, count, func(i int) []byte { return data[offsets[i]:offsets[i+1]] })
	default:
		data, size := values.FixedLenByteArray()
		return p.convertBytes(logical, count, func(i int) []byte { return first(data[i*size:], size) })
	}
	return nil
}

// first is items[:n], and panics where that would reach into spare capacity.
func first[T any](items []T, n int) []T { return slices.Clip(items)[:n] }

func appendScaled[T int32 | int64 | float32 | float64](to []float64, values []T, count int, per float64) []float64 {
	to = slices.Grow(to, count)[:count]
	for i, v := range first(values, count) {
		to[i] = float64(v)
	}
	if per != 1 {
		for i := range to {
			to[i] /= per
		}
	}
	return to
}

func convertWholes[T int32 | int64](p *Part, logical any, values []T, count int, mask uint64) error {
	values, per := first(values, count), 1.0
	switch t := logical.(type) {
	case *format.DateType:
		p.Kind, p.Values = cell.Date, appendScaled(p.Values, values, count, 1)
		for i := range p.Values {
			p.Values[i] *= cell.SecondsPerDay
		}
		return nil
	case *format.TimestampType:
		p.Kind, per = cell.Date, perSecond(t.Unit)
	case *format.TimeType:
		return p.spell(count, func(text []byte, i int) []byte {
			return cell.Append(text, cell.Time, float64(values[i])/perSecond(t.Unit))
		})
	case *format.DecimalType:
		per = math.Pow10(int(t.Scale))
	default:
		// Whole numbers that float64 cannot hold are codes, and go as text.
		const exact = 1e15
		whole, _ := logical.(*format.IntType)
		unsigned := whole != nil && !whole.IsSigned
		if slices.ContainsFunc(values, func(v T) bool { return int64(v) >= exact || v < 0 && (unsigned || int64(v) <= -exact) }) {
			return p.spell(count, func(text []byte, i int) []byte {
				if unsigned {
					return strconv.AppendUint(text, uint64(values[i])&mask, 10)
				}
				return strconv.AppendInt(text, int64(values[i]), 10)
			})
		}
	}
	p.Values = appendScaled(p.Values, values, count, per)
	return nil
}

func perSecond(unit format.TimeUnit) float64 { return 1e9 / float64(unit.Value.Duration()) }

func (p *Part) convertBytes(logical any, count int, at func(i int) []byte) error {
	switch t := logical.(type) {
	case *format.DecimalType: // in two's complement, the high byte first
		var n, wrap big.Int
		for i := range count {
			if b := at(i); n.SetBytes(b).Sign() != 0 && int8(b[0]) < 0 {
				n.Sub(&n, wrap.Lsh(big.NewInt(1), uint(8*len(b))))
			}
			v, _ := n.Float64()
			p.Values = append(p.Values, v/math.Pow10(int(t.Scale)))
		}
	case *format.Float16Type:
		for i := range count {
			p.Values = append(p.Values, half(binary.LittleEndian.Uint16(at(i))))
		}
	case *format.UUIDType:
		return p.spell(count, func(text []byte, i int) []byte {
			b := at(i)
			return fmt.Appendf(text, "%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		})
	default:
		return p.spell(count, func(text []byte, i int) []byte { return append(text, at(i)...) })
	}
	return nil
}

// half reads an IEEE 754 number of 16 bits.
func half(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch exponent {
	case 0:
		return sign * math.Ldexp(fraction, -24)
	case 31:
		return math.NaN()
	}
	return sign * math.Ldexp(1024+fraction, exponent-25)
}

// spell fills p with the texts that write appends.
func (p *Part) spell(count int, write func(text []byte, i int) []byte) error {
	p.startTexts()
	var text []byte
	for i := range count {
		if text = write(text[:0], i); !utf8.Valid(text) {
			return ErrBinary
		}
		if len(text) > sheet.MaxCellBytes {
			return fmt.Errorf("%w: the Parquet file has a cell longer than %d MiB; shorten it", sheet.ErrTooLarge, sheet.MaxCellBytes>>20)
		}
		p.Texts.Append(text)
	}
	return nil
}
