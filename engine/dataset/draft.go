package dataset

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

// A draft gathers a column in one pass, at four bytes a cell, and leaves every
// decision until all its cells are seen.
//
// It starts by listing each distinct text, and stores a cell as a reference
// into that list, so nothing is lost. Once it has listed more numbers or dates
// than any set of labels has, it stores those as values. Words, marks and
// whatever could be read in two ways still go to the list.
type draft struct {
	name    string
	source  int      // the column's position in its blocks
	given   Type     // "" if it is to be inferred
	hint    Format   // of the column that it is read like
	known   []string // that column's categories
	missing missingMarks
	limit   int  // on the numbers or dates that it lists
	precise bool // values are measured from an offset, so their last digits count

	pages [][]float32 // values, and references
	rows  int

	texts     intern.Set
	lines     []int // where each text first occurs
	distinct  [cell.Kinds]int
	ornate    bool // some number or date is spelt otherwise than as a plain whole number
	abandoned bool // there were too many texts to list

	numbers, dates evidence
	units          unitEvidence

	direct    cell.Kind // the kind stored as values; Word if none is
	quick     cell.Form // the plain numbers that can tell nothing new
	quickMark byte
	extent    extent  // of the values
	rests     []int32 // by row, what float32 rounded off the values, where that matters
}

const (
	pageRows     = 16 << 10
	fewSpellings = 32
)

// spellingLimit is how many distinct numbers or dates a column lists. The
// columns of a wide table share a budget, so that the lists stay in the cache.
func spellingLimit(columns int) int { return max(fewSpellings, min(1024, 64<<10/columns)) }

func newDraft(name string, source int, given Type, missing missingMarks) *draft {
	return &draft{name: name, source: source, given: given, missing: missing, extent: emptyExtent()}
}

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

// add takes the draft's cells from a block. exact is scratch, with room for each row.
func (d *draft) add(b *sheet.Block, exact []float64) error {
	if d.abandoned || d.given == Ignored {
		return nil
	}
	stored := d.grow(b.Rows())
	exact = exact[:len(stored)]
	for row := range stored {
		text := b.Cell(row, d.source)
		if d.quick != 0 {
			if v, form := cell.Plain(text, d.quickMark); form&d.quick != 0 {
				stored[row], exact[row] = float32(v), v
				continue
			}
		}
		if id := d.texts.Find(text); id >= 0 {
			stored[row] = reference(id)
			continue
		}
		stored[row], exact[row] = d.addNew(text, b.Lines[row])
		if d.texts.Len() > MaxCategories || d.texts.Size() > MaxCategoryBytes {
			return d.abandon()
		}
	}
	if d.direct != cell.Word {
		d.keepPrecision(stored, exact)
	}
	return nil
}

// size is about how many bytes d holds.
func (d *draft) size() int64 {
	const perText = 64 // its line, its end, and its share of the slots
	return 4*int64(d.rows+len(d.rests)) + int64(d.texts.Size()) + perText*int64(d.texts.Len())
}

// grow makes room for n more cells. Pages are never copied, so a growing table leaves no garbage.
func (d *draft) grow(n int) []float32 {
	last := len(d.pages) - 1
	if last < 0 || cap(d.pages[last])-len(d.pages[last]) < n {
		d.pages = append(d.pages, make([]float32, 0, max(n, min(d.rows/4, pageRows))))
		last++
	}
	used := len(d.pages[last])
	d.pages[last], d.rows = d.pages[last][:used+n], d.rows+n
	return d.pages[last][used:]
}

// addNew stores a text that is not listed.
func (d *draft) addNew(text []byte, line int) (stored float32, exact float64) {
	v := d.parse(text)
	if v.Kind == cell.Number {
		d.units.note(v.Unit, text, line)
	}
	if e := d.evidence(v.Kind); e != nil {
		e.note(v, text, line)
		if v.Kind == d.direct && v.Form == 0 {
			if style, ok := e.styleFor(v); ok {
				d.allowQuick(text, style)
				return float32(v.As[style]), v.As[style]
			}
		}
		if d.direct == cell.Word && d.given != Category && d.listedEnough(text, v) {
			d.direct = v.Kind
		}
	}
	d.distinct[v.Kind]++
	d.lines = append(d.lines, line)
	return reference(d.texts.Add(text)), 0
}

// listedEnough reports whether to store values from here on. Whole numbers
// written plainly lose no spelling that way, so they need not wait for the limit.
func (d *draft) listedEnough(text []byte, v cell.Value) bool {
	var buf [24]byte
	d.ornate = d.ornate || !bytes.Equal(text, strconv.AppendInt(buf[:0], int64(v.As[0]), 10))
	return d.distinct[v.Kind] >= d.limit || d.distinct[v.Kind] >= fewSpellings && !d.ornate
}

// allowQuick lets numbers of the same form as one just stored skip the bookkeeping.
func (d *draft) allowQuick(text []byte, style cell.Style) {
	if d.direct != cell.Number || len(d.missing.numbers) > 0 {
		return
	}
	mark := style.DecimalMark()
	_, form := cell.Plain(text, mark)
	if form == 0 {
		return
	}
	if d.quickMark == 0 || form != cell.Whole && d.quickMark != mark {
		d.quickMark, d.quick = mark, d.quick&cell.Whole
	}
	d.quick |= form
}

func (d *draft) parse(text []byte) cell.Value {
	v := cell.Parse(text)
	if d.missing.has(text, v) {
		return cell.Value{Kind: cell.Empty}
	}
	if d.given == Date && v.Kind == cell.Number {
		return cell.ParseDate(text)
	}
	return v
}

func (d *draft) evidence(kind cell.Kind) *evidence {
	switch kind {
	case cell.Number:
		return &d.numbers
	case cell.Date:
		return &d.dates
	}
	return nil
}

func (d *draft) abandon() error {
	if d.given != "" {
		return fmt.Errorf("%w: column %.80q has more than %d distinct texts, or %d MiB of them; leave it out", ErrTooLarge, d.name, MaxCategories, MaxCategoryBytes>>20)
	}
	*d = draft{name: d.name, source: d.source, abandoned: true}
	return nil
}

// missingMarks are the marks that the user named.
type missingMarks struct {
	texts   []string
	numbers []float64 // so that -999 also covers -999.0
}

func newMissingMarks(texts ...[]string) missingMarks {
	m := missingMarks{texts: slices.Concat(texts...)}
	for _, text := range m.texts {
		if v, form := cell.Plain([]byte(text), '.'); form&(cell.Whole|cell.Decimal|cell.Doubtful) != 0 {
			m.numbers = append(m.numbers, v)
		}
	}
	return m
}

func (m missingMarks) has(text []byte, v cell.Value) bool {
	for _, mark := range m.texts {
		if mark == string(text) {
			return true
		}
	}
	if v.Kind != cell.Number || v.Form != 0 {
		return false
	}
	if v.Fits(cell.DecimalPoint) {
		return slices.Contains(m.numbers, v.As[cell.DecimalPoint])
	}
	return slices.Contains(m.numbers, v.As[cell.DecimalComma])
}
