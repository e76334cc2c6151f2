// Package infer gives each column of a file its type and its values.
//
// A [Builder] gathers a column's cells without deciding anything. Once all are
// in, the column is offered to each of the readings in readings.go, and the
// first that fits has it. A reading loses as little as it can, and warns of
// what it assumed. Only a guess that would silently change values, such as the
// order of day and month, is an error.
package infer

import (
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// Limits on the distinct texts of one column, and on their size together.
const (
	MaxTexts     = 1 << 21
	MaxTextBytes = 128 << 20
)

// A Column is a finished column. Its fields mean what they do in dataset.Column.
type Column struct {
	Name       string
	Kind       cell.Kind // Word for categories
	Reason     string    // why it is left out, if it is
	Values     []float32 // nil if the cells were not kept
	Missing    int
	Categories []string
	Zero       float64 // the number, or the Unix time, for which Values has 0
	Format     Format
	Labels     []string
	Ties       []int32

	given bool // its type was not inferred
}

// DropLastRow takes the last cell off a column.
func (c *Column) DropLastRow() {
	if c.Values == nil {
		return
	}
	last := len(c.Values) - 1
	v := c.Values[last]
	c.Values = c.Values[:last]
	if c.Ties != nil {
		c.Ties = c.Ties[:last]
	}
	switch {
	case isGap(v):
		c.Missing--
	case c.Kind == cell.Word && !slices.Contains(c.Values, v):
		c.Categories = slices.Delete(c.Categories, int(v), int(v)+1)
		for row, other := range c.Values {
			if other > v {
				c.Values[row]--
			}
		}
	case c.Labels != nil && (c.Ties != nil || !slices.Contains(c.Values, v)):
		c.Labels, c.Ties = nil, nil // there must be one for each value, so they are spelt anew
	}
}

// Format is how a column's cells were spelt. It converts to dataset.Format, which explains the fields.
type Format struct {
	Decimal string
	Grouped bool
	Dates   string
	Missing []string
	Mark    float32
	Unit    string
	Time    string
	AnyCase bool
	Lenient bool
}

// A File is the columns of one file, which settle each other's styles.
type File struct {
	Decimal, Dates string // the options, if set
	KeepTotals     bool
	Pointed        bool   // by the custom of its format, its numbers have decimal points
	Typed          bool   // its format has numbers of its own, which have no style and no padding
	Records        bool   // it is rows in a request, which takes no options
	Place          string // the format of a row's position, such as "line %d"

	Builders []*Builder
	Warnings []string

	shown   [cell.Kinds][2]bool // the styles that some column shows
	scratch scratch
}

// A Spec says where a column is, and what is known of it beforehand.
type Spec struct {
	Name    string
	Source  int       // its position in the file
	Given   bool      // Kind is settled
	Kind    cell.Kind // Empty to leave it out
	Missing []string  // marks for a missing cell
	Columns int       // about how many the file has
	Like    *Column   // the column of another table, without cells, that it is read like
}

// NewBuilder adds a column to the file.
func (f *File) NewBuilder(spec Spec) *Builder {
	b := &Builder{Spec: spec, missing: newMissingMarks(spec.Missing), limit: spellingLimit(spec.Columns), nonzero: emptyExtent()}
	if like := spec.Like; like != nil {
		b.Given, b.Kind, b.hint, b.missing = true, like.Kind, like.Format, newMissingMarks(like.Format.Missing, spec.Missing)
		if like.Kind != cell.Time {
			b.direct, b.precise = like.Kind, like.Zero != 0
		}
	}
	f.Builders = append(f.Builders, b)
	return b
}

// Add gives each builder its cells of a block.
func (f *File) Add(block *sheet.Block) error {
	for _, b := range f.Builders {
		block.Prefetch(b.Source)
		if err := f.AddTexts(b, block, b.Source); err != nil {
			return err
		}
	}
	f.WeighEvidence()
	return nil
}

// AddTexts gives one builder a column of a block.
func (f *File) AddTexts(b *Builder, block *sheet.Block, column int) error {
	return b.add(block, column, &f.scratch)
}

// Finish gives a builder's column. It spends the builder.
func (f *File) Finish(b *Builder) (Column, error) {
	c := Column{Name: b.Name, given: b.Given}
	switch {
	case b.Like != nil:
		return f.readLike(b.statistics())
	case b.dropped != "":
		c.Reason = b.dropped
	case b.Skipped():
		c.Reason = "left out by type="
	default:
		return c, f.read(&c, b.statistics())
	}
	return c, nil
}

// Warn adds a warning, unless there are too many to read.
func (f *File) Warn(format string, args ...any) {
	const most = 50
	if len(f.Warnings) < most {
		f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
	} else if len(f.Warnings) == most {
		f.Warnings = append(f.Warnings, "further warnings are left out")
	}
}

func (f *File) place(line int) string { return fmt.Sprintf(f.Place, line) }

// cite points at a cell, as the subject of a sentence.
func (f *File) cite(b *Builder, e example) string {
	return fmt.Sprintf("%s, column %.80q: %.60q", f.place(e.line), b.Name, e.text)
}

// TypeName is a kind as type= spells it.
func TypeName(kind cell.Kind) string {
	return [cell.Kinds]string{cell.Word: "category", cell.Number: "number", cell.Date: "date", cell.Time: "time", cell.Empty: "ignored"}[kind]
}
