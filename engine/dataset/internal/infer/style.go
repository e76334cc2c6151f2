package infer

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// styles words the two ways of reading a kind of cell.
type styles struct {
	option   string
	names    []string // the option's values, by cell.Style
	meanings []string
}

func stylesOf(kind cell.Kind) styles {
	if kind == cell.Date {
		return styles{"dates", []string{"dmy", "mdy"}, []string{"the day first", "the month first"}}
	}
	return styles{"decimal", []string{"point", "comma"}, []string{"a decimal point", "a decimal comma"}}
}

func (s styles) named(name string) (cell.Style, bool) {
	i := slices.Index(s.names, name)
	return cell.Style(max(i, 0)), i >= 0
}

// An example is the first cell that showed something.
type example struct {
	text string // "" if there is none
	line int
}

func (e example) exists() bool { return e.text != "" }

func (e *example) note(text []byte, line int) {
	if !e.exists() {
		*e = example{string(text), line}
	}
}

// evidence is what a column's numbers, or its dates, show of their style.
type evidence struct {
	only     [2]example // cells that fit one style alone
	doubtful example    // a cell that reads differently in the two
	plain    bool       // some cell reads the same in both
	marks    [2]bool    // whether points, and commas, occur

	// Doubtful cells are stored as values once there are grounds for a style.
	assumed, relied bool
	assumption      cell.Style
}

func (e *evidence) note(v cell.Value, text []byte, line int) {
	switch {
	case v.As[0] == v.As[1]:
		e.plain = true
		return
	case !v.Fits(1):
		e.only[0].note(text, line)
	case !v.Fits(0):
		e.only[1].note(text, line)
	default:
		e.doubtful.note(text, line)
	}
	for s := range cell.Style(2) {
		e.marks[s] = e.marks[s] || bytes.IndexByte(text, s.DecimalMark()) >= 0
	}
}

// shown gives the style that the cells show, if they show one and not both.
func (e *evidence) shown() (cell.Style, bool) {
	if e.only[0].exists() {
		return 0, !e.only[1].exists()
	}
	return 1, e.only[1].exists()
}

// styleFor gives the style in which to store a cell now, if there are grounds for one.
func (e *evidence) styleFor(v cell.Value) (cell.Style, bool) {
	switch {
	case !v.Fits(0):
		return 1, true
	case !v.Fits(1) || v.As[0] == v.As[1]:
		return 0, true
	}
	e.relied = e.relied || e.assumed
	return e.assumption, e.assumed
}

// grounds are how sure the choice of a style is.
type grounds int

const (
	noGrounds grounds = iota
	byCustom          // files with commas between cells have decimal points
	forSure
)

// chooseStyle takes the first answer from: the option, the column's own cells,
// the table that it is read like (unless the file is plainly written otherwise),
// the file's other columns, and custom.
func (f *File) chooseStyle(b *Builder, kind cell.Kind) (cell.Style, grounds) {
	words, hint := stylesOf(kind), b.hint.Decimal
	if kind == cell.Date {
		hint = b.hint.Dates
	}
	e := b.evidence(kind)
	if kind == cell.Number && f.Typed && !e.marks[cell.DecimalComma] || b.pointedByFormat(kind) {
		return cell.DecimalPoint, forSure
	}
	if style, ok := words.named(f.option(kind)); ok {
		return style, forSure
	}
	if style, ok := e.shown(); ok {
		return style, forSure
	}
	others := f.shown[kind]
	// That 1,5 was a number in training does not make 1.234 a thousand, unless thousands were marked too.
	if style, ok := words.named(hint); ok && (kind == cell.Date || b.hint.Grouped || !e.marks[1-style]) {
		if others[1-style] && !others[style] {
			return style, noGrounds
		}
		return style, forSure
	}
	if others[0] != others[1] {
		if others[0] {
			return 0, forSure
		}
		return 1, forSure
	}
	if kind == cell.Number && f.Pointed {
		return cell.DecimalPoint, byCustom
	}
	return 0, noGrounds
}

// pointedByFormat reports whether a column's points may be those of the format's
// own numbers, which no text beside them, and no option, makes thousands marks.
func (b *Builder) pointedByFormat(kind cell.Kind) bool {
	return kind == cell.Number && b.Numeric && b.numberStyle.marks[cell.DecimalPoint]
}

// WeighEvidence pools what the columns show so far, and lets large columns act on it.
func (f *File) WeighEvidence() {
	f.shown = [cell.Kinds][2]bool{}
	for _, b := range f.Builders {
		for _, kind := range []cell.Kind{cell.Number, cell.Date} {
			// Numbers among many words, such as versions, say nothing of the file.
			if style, ok := b.evidence(kind).shown(); ok && (!b.Given || b.Kind == kind) && (b.direct == kind || b.distinct[kind] > b.distinct[cell.Word]) {
				f.shown[kind][style] = true
			}
		}
	}
	for _, b := range f.Builders {
		if e := b.evidence(b.direct); e != nil && !e.relied {
			style, grounds := f.chooseStyle(b, b.direct)
			e.assumption, e.assumed = style, grounds != noGrounds
		}
	}
}

// settleStyle gives the style of a whole column, or says why there is none.
func (f *File) settleStyle(b *Builder, kind cell.Kind) (cell.Style, error) {
	words, e := stylesOf(kind), b.evidence(kind)
	style, grounds := f.chooseStyle(b, kind)
	both := e.only[0].exists() && e.only[1].exists()
	settled := f.option(kind) != ""
	switch options := fmt.Sprintf("set %[1]s=%[2]s or %[1]s=%[3]s", words.option, words.names[0], words.names[1]); {
	case b.pointedByFormat(kind):
		if comma := e.only[cell.DecimalComma]; comma.exists() {
			f.Warn("%s is text with a decimal comma, among numbers; a cell that could have either mark was read with a decimal point", f.cite(b, comma))
		}
	case both:
		clash := fmt.Sprintf("%s has %s, but %.60q on %s has %s", f.cite(b, e.only[1]), words.meanings[1], e.only[0].text, f.place(e.only[0].line), words.meanings[0])
		if settled || !e.doubtful.exists() {
			f.Warn("%s; each was read in the only way that it can be", clash)
			break
		}
		doubt := fmt.Sprintf("%s, so %.60q could have either; write the column in one way, or %s", clash, e.doubtful.text, options)
		if kind == cell.Number {
			return 0, mixedError(doubt)
		}
		return 0, errors.New(doubt)
	case e.only[1-style].exists():
		return 0, fmt.Errorf("%s does not fit %s=%s; correct the cell or the option", f.cite(b, e.only[1-style]), words.option, words.names[style])
	case kind == cell.Number && grounds == noGrounds && e.doubtful.exists() && !e.plain && e.marks[0] != e.marks[1] && b.Like == nil && !e.relied:
		// If every number has the mark, a wrong guess is only a change of unit.
		if e.marks[cell.DecimalComma] {
			style = cell.DecimalComma
		}
		f.Warn("%s was read with %s; set decimal=%s if the mark sets off thousands", f.cite(b, e.doubtful), words.meanings[style], words.names[1-style])
	case e.doubtful.exists() && grounds == noGrounds, e.relied && e.assumption != style:
		if f.Records {
			options = "write numbers as JSON numbers, and dates as 2024-01-31"
		}
		return 0, fmt.Errorf("%s could have %s or %s; %s", f.cite(b, e.doubtful), words.meanings[0], words.meanings[1], options)
	case e.doubtful.exists() && grounds == byCustom && e.marks[cell.DecimalComma]:
		f.Warn("%s was read with the comma as a thousands mark; set decimal=comma if it is a decimal mark", f.cite(b, e.doubtful))
	}
	return style, nil
}

// option is the style that was asked for, if any.
func (f *File) option(kind cell.Kind) string {
	if kind == cell.Date {
		return f.Dates
	}
	return f.Decimal
}

// format records how a column was read, with its style if its cells had any use for one.
func (s *statistics) format(r *reading) Format {
	f, e := r.format, s.evidence(r.kind)
	f.Missing, f.Lenient = s.missing.texts, r.strays > 0
	switch {
	case e == nil, !e.doubtful.exists() && !e.only[s.style].exists():
	case r.kind == cell.Date:
		f.Dates = stylesOf(r.kind).names[s.style]
	default:
		f.Decimal, f.Grouped = stylesOf(r.kind).names[s.style], e.marks[1-s.style] && !e.only[1-s.style].exists()
	}
	return f
}

// unitEvidence finds numbers that cannot share a column: $5 and €5, or 5% and 5.
type unitEvidence struct {
	unit              rune
	bare, first, next example // with no unit, with the first, and with another
}

func (u *unitEvidence) note(unit rune, text []byte, line int) {
	switch {
	case unit == 0:
		u.bare.note(text, line)
	case u.unit == 0 || u.unit == unit:
		u.unit = unit
		u.first.note(text, line)
	default:
		u.next.note(text, line)
	}
}

// clash gives a cell that is at odds with the first one to have a unit.
func (u *unitEvidence) clash() example {
	if u.unit == '%' && !u.next.exists() {
		return u.bare
	}
	return u.next
}
