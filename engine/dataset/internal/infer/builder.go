package infer

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/intern"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// A Builder gathers a column in one pass, at four bytes a cell, and leaves every
// decision until all its cells are seen.
//
// It starts by listing each distinct text, and stores a cell as a reference
// into that list, so nothing is lost. Once it has listed more numbers or dates
// than any set of labels has, it stores those as values. Words, marks and
// whatever could be read in two ways still go to the list.
type Builder struct {
	Spec
	// Text says that the file declares every cell to be text, and Numeric that it declares some to be numbers.
	Text, Numeric bool
	// Expected is how many cells it will get, if that is known. One page then holds them all.
	Expected int

	hint    Format // of the column that it is read like
	missing missingMarks
	limit   int  // on the numbers or dates that it lists
	precise bool // values are measured from an offset, so their last digits count

	pages [][]float32 // values, and references
	rows  int
	room  int // the pages' capacity
	// listedRows bounds the rows that hold references. In a clean column of numbers, those are the first few.
	listedRows int

	texts    intern.Set
	lines    []int // where each text first occurs
	distinct [cell.Kinds]int
	ornate   bool   // some number or date is spelt otherwise than as a plain whole number
	dropped  string // why the cells are not kept, if they are not

	spelt   intern.Set // the bits of the listed values that came without text
	speltAs []float32  // their references

	numberStyle, dateStyle evidence
	units                  unitEvidence

	direct    cell.Kind // the kind stored as values; Word if none is
	quick     cell.Form // the plain numbers that can tell nothing new
	quickMark byte
	nonzero   extent // of the values other than 0, which may prove to be a mark
	hasZero   bool
	rests     []int32 // by row, what float32 rounded off the values, where that matters
}

const (
	pageRows     = 16 << 10
	fewSpellings = 32
)

// spellingLimit is how many distinct numbers or dates a column lists. The
// columns of a wide table share a budget, so that the lists stay in the cache.
func spellingLimit(columns int) int { return max(fewSpellings, min(1024, 64<<10/max(columns, 1))) }

// A reference is a quiet NaN with the number of a text in its low bits.
const quietNaN, referenceBits = 0x7fc00000, 1<<22 - 1

func reference(text int) float32 { return math.Float32frombits(quietNaN | uint32(text)) }

// referent gives the number of the text that a stored cell refers to, or -1 for a value.
func referent(stored float32) int {
	if bits := math.Float32bits(stored); bits&quietNaN == quietNaN {
		return int(bits & referenceBits)
	}
	return -1
}

// scratch is room for the cells of one column of a block.
type scratch struct {
	exact []float64
	forms []cell.Form
}

func (s *scratch) cut(rows int) ([]float64, []cell.Form) {
	s.exact, s.forms = slices.Grow(s.exact, rows), slices.Grow(s.forms, rows)
	return s.exact[:rows], s.forms[:rows]
}

// add takes the cells of one column of a block.
func (b *Builder) add(block *sheet.Block, column int, room *scratch) error {
	if b.Skipped() {
		return nil
	}
	stored := b.grow(block.Rows())
	exact, forms := room.cut(len(stored))
	plainDates := b.direct == cell.Date && len(b.missing.texts) == 0
	var mark byte // with which the rest of the column has been read as numbers, if it has
	for row := 0; row < len(stored); row++ {
		if b.quick != 0 {
			if mark == 0 {
				mark = b.quickMark
				block.Numbers(row, column, mark, exact[row:], forms[row:])
			}
			if row += b.storeQuick(stored[row:], exact[row:], forms[row:], mark); row == len(stored) {
				break
			}
		}
		text := block.Cell(row, column)
		if plainDates {
			if v := cell.PlainDate(text); !math.IsNaN(v) {
				stored[row], exact[row] = float32(v), v
				continue
			}
		}
		if id := b.texts.Find(text); id >= 0 {
			stored[row] = reference(id)
			continue
		}
		stored[row], exact[row] = b.addNew(text, block.Lines[row])
		if b.full() {
			return b.abandon()
		}
	}
	b.keepPrecision(stored, exact)
	return nil
}

// storeQuick stores numbers that were read with a mark, up to the first that could tell something new, and counts them.
func (b *Builder) storeQuick(stored []float32, exact []float64, forms []cell.Form, mark byte) int {
	quick, marks := b.quick, b.missing.numbers
	if mark != b.quickMark {
		quick &= cell.Whole
	}
	stored, forms = stored[:len(exact)], forms[:len(exact)]
	for i, v := range exact {
		if forms[i]&quick == 0 || slices.Contains(marks, v) {
			return i
		}
		stored[i] = float32(v)
	}
	return len(exact)
}

// Skipped reports whether b has no use for cells.
func (b *Builder) Skipped() bool { return b.dropped != "" || b.Given && b.Kind == cell.Empty }

func (b *Builder) full() bool { return b.texts.Len() > MaxTexts || b.texts.Size() > MaxTextBytes }

// Knows reports whether a text is among the column's cells so far, or the categories that it is read like.
func (b *Builder) Knows(text []byte) bool {
	return b.texts.Find(text) >= 0 || b.Like != nil && slices.Contains(b.Like.Categories, string(text))
}

// Size is about how many bytes b holds.
func (b *Builder) Size() int64 {
	const perText = 64 // its line, its end, and its share of the slots
	return 4*int64(b.room+cap(b.rests)) + int64(b.texts.Size()) + perText*int64(b.texts.Len()+b.spelt.Len())
}

// grow makes room for n more cells. Pages are never copied, so a growing table leaves no garbage.
func (b *Builder) grow(n int) []float32 {
	last := len(b.pages) - 1
	if last < 0 || cap(b.pages[last])-len(b.pages[last]) < n {
		b.pages = append(b.pages, make([]float32, 0, max(n, min(b.rows/4, pageRows), b.Expected-b.rows)))
		last++
		b.room += cap(b.pages[last])
	}
	used := len(b.pages[last])
	b.pages[last], b.rows = b.pages[last][:used+n], b.rows+n
	return b.pages[last][used:]
}

// addNew stores a text that is not listed.
func (b *Builder) addNew(text []byte, line int) (stored float32, exact float64) {
	v := b.parse(text)
	if e := b.note(v, text, line); e != nil {
		if v.Kind == b.direct && v.Form == 0 {
			if style, ok := e.styleFor(v); ok {
				b.allowQuick(text, style)
				return float32(v.As[style]), v.As[style]
			}
		}
		if b.direct == cell.Word && (!b.Given || b.Kind == v.Kind) && b.listedEnough(text, v) {
			b.direct = v.Kind
		}
	}
	b.distinct[v.Kind]++
	b.lines = append(b.lines, line)
	return reference(b.texts.Add(text)), 0
}

// note records what a number or a date shows of its column, and gives the evidence for its kind.
func (b *Builder) note(v cell.Value, text []byte, line int) *evidence {
	if v.Kind == cell.Number && v.As != [2]float64{} { // 0 is the same in any unit
		b.units.note(v.Unit, text, line)
	}
	e := b.evidence(v.Kind)
	if e != nil {
		e.note(v, text, line)
	}
	return e
}

// listedEnough reports whether to store values from here on. Whole numbers
// written plainly lose no spelling that way, so they need not wait for the limit.
func (b *Builder) listedEnough(text []byte, v cell.Value) bool {
	var buf [24]byte
	b.ornate = b.ornate || !bytes.Equal(text, strconv.AppendInt(buf[:0], int64(v.As[0]), 10))
	return b.distinct[v.Kind] >= b.limit || b.distinct[v.Kind] >= fewSpellings && !b.ornate
}

// allowQuick lets numbers of the same form as one just stored skip the bookkeeping.
func (b *Builder) allowQuick(text []byte, style cell.Style) {
	if b.direct != cell.Number {
		return
	}
	mark := style.DecimalMark()
	v, form := cell.Plain(text, mark)
	if form == 0 || v == 0 {
		return
	}
	if b.quickMark == 0 || form != cell.Whole && b.quickMark != mark {
		b.quickMark, b.quick = mark, b.quick&cell.Whole
	}
	b.quick |= form
}

func (b *Builder) parse(text []byte) cell.Value {
	v := cell.Parse(text)
	if b.missing.has(text, v) {
		return cell.Value{Kind: cell.Empty}
	}
	if b.Given && b.Kind == cell.Date && v.Kind == cell.Number {
		return cell.ParseDate(text)
	}
	return v
}

func (b *Builder) evidence(kind cell.Kind) *evidence {
	switch kind {
	case cell.Number:
		return &b.numberStyle
	case cell.Date:
		return &b.dateStyle
	}
	return nil
}

// abandon gives up on a column that has too many texts to list.
func (b *Builder) abandon() error {
	if b.Given {
		return fmt.Errorf("%w: column %.80q has more than %d distinct texts, or %d MiB of them; leave it out", sheet.ErrTooLarge, b.Name, MaxTexts, MaxTextBytes>>20)
	}
	b.Drop(tooManyTexts)
	return nil
}

// Drop lets go of the cells, and has the column left out for a reason.
func (b *Builder) Drop(reason string) { *b = Builder{Spec: b.Spec, dropped: reason} }
