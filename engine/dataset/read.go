package dataset

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"time"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/infer"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// Read reads a file of CSV, Parquet, xlsx or JSON Lines, known by its first
// bytes, and gives each column a type. The table's warnings say what was
// assumed, and an error where the file is at fault or ambiguous; both name the
// option that settles the matter.
func Read(file io.Reader, o ReadOptions) (*Table, error) {
	r, err := newReader(o, nil)
	if err != nil {
		return nil, err
	}
	if err := r.read(file); err != nil {
		return nil, err
	}
	columns, err := r.finish()
	if err != nil {
		return nil, err
	}
	// pandas and R leave the column of row numbers without a name.
	indexed := len(r.header) > 1 && r.header[0] == "" && r.header[1] != ""
	columns = r.withoutPadding(columns)
	r.dropSums(columns)
	if len(columns) == 1 && r.delimited {
		r.Warn("the file has one column; cells must be separated by commas, semicolons, tabs, bars or spaces")
	}
	if r.delimited && !slices.ContainsFunc(columns, func(c infer.Column) bool { return c.Values != nil && !isGap(c.Values[0]) }) {
		r.Warn("line %d has no values; if it holds units, delete it", r.firstLine)
	}
	r.IgnoreUseless(columns, indexed)
	return r.table(columns), nil
}

// A reader is a table on its way in.
type reader struct {
	infer.File
	options ReadOptions
	want    []Wanted               // nil if the types are to be inferred
	places  map[*infer.Builder]int // of each builder in want
	each    func(*Table) error     // takes the table in parts, if set

	header, names       []string // as the file has them, and as the table will
	delimited           bool     // the file is lines of cells, which may have totals below
	kept                []*keeper
	rows                int
	firstLine, lastLine int
	held, size          int64 // bytes that the file takes while it is read, and that the table does
}

func newReader(o ReadOptions, want []Wanted) (*reader, error) {
	o, err := o.normalized()
	file := infer.File{Decimal: o.Decimal, Dates: o.Dates, KeepTotals: o.Totals == keepTotals, Place: "line %d"}
	return &reader{File: file, options: o, want: want, places: map[*infer.Builder]int{}}, err
}

// declare makes builders for the columns of a header that have none yet.
// Unless it is complete, an option or a wanted column may name one to come.
func (r *reader) declare(header []string, complete bool) error {
	known := len(r.names)
	r.header, r.names = header, r.distinctNames(header, known)
	index := indexNames(r.names)
	if err := r.declareKept(index, complete); err != nil {
		return err
	}
	if r.want != nil {
		return r.declareWanted(index, complete)
	}
	types, err := r.options.types(index, complete)
	if err != nil {
		return err
	}
	for i := known; i < len(header); i++ {
		spec := infer.Spec{Name: r.names[i], Source: i, Given: types[i] != "", Kind: kindOf(types[i]), Missing: r.options.Missing, Columns: len(header)}
		r.AddMissing(r.NewBuilder(spec), r.rows)
	}
	return nil
}

// add gives the rows of a block to the columns.
func (r *reader) add(b *sheet.Block) error {
	n := b.Rows()
	if n == 0 {
		return nil
	}
	if err := r.makeRoom(); err != nil {
		return err
	}
	if r.rows == 0 {
		r.firstLine = b.Lines[0]
	}
	r.rows, r.lastLine = r.rows+n, b.Lines[n-1]
	if err := checkShape(r.rows, len(r.Builders)); err != nil {
		return err
	}
	for _, k := range r.kept {
		k.addTexts(b, k.source)
	}
	if err := r.Add(b); err != nil {
		return err
	}
	return r.measure()
}

// measure reports the size of the table so far.
func (r *reader) measure() error {
	r.size = 0
	for _, b := range r.Builders {
		r.size += b.Size()
	}
	for _, k := range r.kept {
		r.size += k.size
	}
	return r.reserve(0)
}

// reserve reports that the reading is about to take more memory, besides the table's.
func (r *reader) reserve(bytes int64) error {
	r.held += bytes
	if r.options.Grown == nil {
		return nil
	}
	return r.options.Grown(r.held + r.size)
}

func checkShape(rows, columns int) error {
	if rows > MaxRows || rows*columns > MaxCells {
		return fmt.Errorf("%w: a table may have %d rows and %d cells; send fewer rows or columns", ErrTooLarge, MaxRows, MaxCells)
	}
	return nil
}

var errNoRows = errors.New("the file has a header but no rows; add rows of data below it")

// finish finishes each builder in turn, and lets go of it.
func (r *reader) finish() ([]infer.Column, error) {
	r.WeighEvidence()
	columns := make([]infer.Column, len(r.Builders))
	// A column is a copy of its builder's pages. The collector would let a whole
	// table's worth of them pile up, so a large table hands them back as it goes.
	const largeCells = 8 << 20
	spent, allowed := 0, max(largeCells, r.rows*len(columns)/6)
	for i, b := range r.Builders {
		var err error
		if columns[i], err = r.Finish(b); err != nil {
			return nil, err
		}
		r.Builders[i] = nil
		spent += r.rows
		if spent >= allowed {
			debug.FreeOSMemory()
			spent = 0
		}
	}
	return columns, nil
}

// withoutPadding drops the last columns if they have no name and no cells, as
// a separator at the end of each line makes one.
func (r *reader) withoutPadding(columns []infer.Column) []infer.Column {
	for last := len(columns) - 1; last > 0 && r.header[last] == "" && columns[last].Missing == r.rows; last-- {
		columns = columns[:last]
	}
	return columns
}

func (r *reader) table(columns []infer.Column) *Table {
	t := &Table{Rows: r.rows, Columns: make([]Column, len(columns)), Warnings: r.Warnings}
	for i, from := range columns {
		c := Column{
			Name: from.Name, Holds: Type(infer.TypeName(from.Kind)), Missing: from.Missing, Reason: from.Reason,
			Values: from.Values, Categories: from.Categories, Format: Format(from.Format), labels: from.Labels, ties: from.Ties,
		}
		if from.Kind == cell.Date {
			c.Origin = time.Unix(int64(from.Zero), 0).UTC()
		} else {
			c.Offset = from.Zero
		}
		if c.Values == nil && c.Reason != "" {
			c.Holds = Ignored
		}
		if c.Type = c.Holds; c.Reason != "" {
			c.Type = Ignored
		}
		t.Columns[i] = c
	}
	for _, k := range r.kept {
		t.Kept = append(t.Kept, k.Kept)
	}
	return t
}

func kindOf(t Type) cell.Kind {
	switch t {
	case Number:
		return cell.Number
	case Date:
		return cell.Date
	case Time:
		return cell.Time
	case Ignored:
		return cell.Empty
	}
	return cell.Word
}
