package infer

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// AddValues gives a builder numbers, or dates in Unix seconds, from a file that
// stores them as such. NaN is a missing cell. The column comes out as it would
// from their text, but only the few values that are listed are ever spelt.
func (f *File) AddValues(b *Builder, kind cell.Kind, values []float64, line int) error {
	if b.Skipped() {
		return nil
	}
	stored := b.grow(len(values))
	var buf [64]byte
	for row := 0; row < len(values); row++ {
		if b.direct == kind {
			if row += storeValues(stored[row:], values[row:], b.missing.numbers); row == len(values) {
				break
			}
		}
		v := values[row]
		bits := binary.LittleEndian.AppendUint64(buf[:0], math.Float64bits(v))
		if id := b.spelt.Find(bits); id >= 0 {
			stored[row] = b.speltAs[id]
			continue
		}
		text := cell.Append(buf[len(bits):len(bits)], kind, v)
		if id := b.texts.Find(text); id >= 0 {
			stored[row] = reference(id)
		} else if stored[row], _ = b.addNew(text, line+row); b.full() {
			return b.abandon()
		}
		if referent(stored[row]) >= 0 {
			b.spelt.Add(bits)
			b.speltAs = append(b.speltAs, stored[row])
		}
	}
	b.keepPrecision(stored, values)
	return nil
}

// storeValues stores values up to the first that is missing, one of the marks or too large, and counts them.
func storeValues(stored []float32, values, marks []float64) int {
	stored = stored[:len(values)]
	for i, v := range values {
		if !(-math.MaxFloat32 <= v && v <= math.MaxFloat32) || slices.Contains(marks, v) {
			return i
		}
		stored[i] = float32(v)
	}
	return len(values)
}

// AddMissing gives a builder n missing cells.
func (f *File) AddMissing(b *Builder, n int) {
	if b.Skipped() || n == 0 {
		return
	}
	id := b.texts.Find(nil)
	if id < 0 {
		stored, _ := b.addNew(nil, 0)
		id = referent(stored)
	}
	stored := b.grow(n)
	for row := range stored {
		stored[row] = reference(id)
	}
	b.keepPrecision(stored, nil)
}
