package dataset

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// infer gives a column the type that its cells show, unless one was given.
func (r *reading) infer(_ int, d *draft) (Column, error) {
	c := Column{Name: d.name, Type: Ignored, Holds: Ignored}
	if d.given == Ignored {
		c.Reason = "left out by type="
		return c, nil
	}
	if d.abandoned {
		c.Reason = tooManyTexts
		return c, nil
	}
	s := d.survey()
	kind := kindOf(d.given)
	if d.given == "" {
		kind = s.likelyKind()
	}
	if kind == cell.Word {
		r.fillCategories(&c, s)
		return c, nil
	}
	if err := r.interpret(s, kind); err != nil {
		return c, err
	}

	r.warnOfOtherReadings(s)
	c.Type, c.Format = Number, d.format(kind, s.style)
	switch e := s.extent; {
	case kind == cell.Date:
		c.Type, c.Origin = Date, time.Unix(0, 0).UTC()
		if s.count[kind] > 0 {
			c.Origin = time.Unix(int64(math.Floor(max(e.low, firstDate)/secondsPerDay))*secondsPerDay, 0).UTC()
		}
	case e.low < e.high && e.narrow() && (e.fractional || e.blursWholes()):
		c.Offset = e.low
		r.warn("column %.80q varies too little for its size to fit 32 bits, so it is measured from %s; for full precision, give exports the number less that offset", c.Name, spell(kind, e.low))
	}
	c.Holds = c.Type
	s.keepSpellings(&c)
	s.fillValues(&c)
	return c, nil
}

// firstDate is the start of year 1, in Unix seconds.
const firstDate = -62135596800

const tooManyTexts = "ids or free text: too many different values to keep"

// likelyKind says whether the column is meant to hold numbers, dates or text.
// It goes by counts alone, so the order of the rows does not matter. A column
// of numbers with a few words in it is still one of numbers: the words are
// then reported, since they may be typing errors or marks.
func (s *survey) likelyKind() cell.Kind {
	kind, other := cell.Number, cell.Date
	if s.count[other] > s.count[kind] {
		kind, other = other, kind
	}
	count, strays := s.count[kind], s.count[other]+s.count[cell.Word]
	const manyValues, fewWords = 10, 3
	switch {
	case kind == cell.Number && s.holdsCodes(), strays > 0 && isIDName(s.name):
		return cell.Word
	case 9*strays <= count, strays == 1 && count > 1:
		return kind
	case s.distinct[kind] > manyValues && s.distinct[other]+s.distinct[cell.Word] <= fewWords:
		return kind
	}
	return cell.Word
}

// holdsCodes reports whether the numbers are whole, and either some are padded
// with zeros as postcodes are, or all are as long as card numbers.
func (s *survey) holdsCodes() bool {
	padded, long := false, s.values == 0 && s.count[cell.Number] > 0
	for _, v := range s.parsed {
		if v.Kind != cell.Number {
			continue
		}
		if v.As[cell.DecimalPoint] != math.Trunc(v.As[cell.DecimalPoint]) {
			return false
		}
		padded, long = padded || v.Form == cell.Padded, long && v.Form == cell.Long
	}
	return (padded || long) && !s.extent.fractional
}

func (r *reading) fillCategories(c *Column, s *survey) {
	if s.values > 0 && !s.listValues() {
		c.Reason = tooManyTexts
		return
	}
	labels := s.labels(s.count[cell.Word] == 0 && s.count[cell.Number]+s.count[cell.Date] > 0)
	order := make([]int32, len(labels))
	for id := range order {
		order[id] = int32(id)
	}
	slices.SortFunc(order, func(a, b int32) int { return strings.Compare(labels[a], labels[b]) })

	values := make([]float32, len(labels))
	for _, id := range order {
		if labels[id] == "" {
			values[id] = float32(math.NaN())
			continue
		}
		if n := len(c.Categories); n == 0 || c.Categories[n-1] != labels[id] {
			c.Categories = append(c.Categories, labels[id])
		}
		values[id] = float32(len(c.Categories) - 1)
	}
	c.Type, c.Holds, c.Format = Category, Category, Format{Missing: s.missing.texts}
	s.fill(c, values)
	if s.given != "" {
		return
	}
	useful := c.uselessText(isIDName(c.Name)) == ""
	if useful || !isIDName(c.Name) {
		r.warnOfNumbersAsText(c, s)
	}
	if useful {
		r.warnOfOddLabels(c)
	}
}
