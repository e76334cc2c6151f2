package dataset

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// Read reads a CSV file in one pass, and gives each column a type. Its errors
// say where the file is at fault or ambiguous, and which option settles that.
func Read(file io.Reader, o ReadOptions) (*Table, error) {
	r, rows, err := open(file, o, nil)
	if err != nil {
		return nil, err
	}
	columns := indexNames(columnNames(rows.Names))
	types, err := o.types(columns)
	if err != nil {
		return nil, err
	}
	missing := newMissingMarks(o.Missing)
	for i, name := range columns.names {
		if _, err := columns.find(name); err != nil {
			return nil, fmt.Errorf("%w, or set header=false if the first row is data", err)
		}
		d := newDraft(name, i, types[i], missing)
		d.limit = spellingLimit(len(types))
		r.drafts = append(r.drafts, d)
	}
	if err := r.addAll(rows); err != nil {
		return nil, err
	}

	t, err := r.table(r.infer)
	if err != nil {
		return nil, err
	}
	// A separator at the end of each line makes a column with no name and no cells.
	for last := len(t.Columns) - 1; last > 0 && rows.Names[last] == "" && t.Columns[last].Missing == t.Rows; last-- {
		t.Columns = t.Columns[:last]
	}
	if err := r.checkSums(t); err != nil {
		return nil, err
	}
	if len(t.Columns) == 1 {
		r.warn("the file has one column; cells must be separated by commas, semicolons, tabs or bars")
	}
	if !slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Values != nil && !isGap(c.Values[0]) }) {
		r.warn("line %d has no values; if it holds units, delete it", r.firstLine)
	}
	// pandas and R leave the column of row numbers without a name.
	r.ignoreUseless(t, types, len(types) > 1 && rows.Names[0] == "" && rows.Names[1] != "")
	t.Warnings = r.warnings
	return t, nil
}

// A reading is a table on its way in.
type reading struct {
	options ReadOptions
	commas  bool // commas separate the cells, or nothing does
	records bool // the rows come from JSON
	typed   bool // the types are those of another table

	drafts              []*draft
	rows                int
	firstLine, lastLine int
	shown               [cell.Kinds][2]bool // the styles that some column shows
	scratch             []float64
	warnings            []string
}

func open(file io.Reader, o ReadOptions, sought []string) (*reading, *sheet.Reader, error) {
	layout, err := o.layout()
	if err != nil {
		return nil, nil, err
	}
	layout.Names = sought
	rows, err := sheet.Open(file, layout)
	if err != nil {
		return nil, nil, err
	}
	return &reading{options: o, commas: rows.Separator() == ',' || len(rows.Names) == 1}, rows, nil
}

func (r *reading) addAll(rows *sheet.Reader) error {
	for {
		b, last, err := rows.Next()
		if err != nil {
			return err
		}
		if !last {
			if err := r.add(b); err != nil {
				return err
			}
			continue
		}
		r.warnings = rows.Warnings
		if err := r.addLast(b); err != nil {
			return err
		}
		if r.rows == 0 {
			return errors.New("the file has a header but no rows; add rows of data below it")
		}
		return nil
	}
}

func (r *reading) add(b *sheet.Block) error {
	n := b.Rows()
	if n == 0 {
		return nil
	}
	if r.rows == 0 {
		r.firstLine = b.Lines[0]
	}
	r.rows, r.lastLine = r.rows+n, b.Lines[n-1]
	if err := checkShape(r.rows, len(r.drafts)); err != nil {
		return err
	}
	r.scratch = slices.Grow(r.scratch, n)
	var size int64
	for _, d := range r.drafts {
		if err := d.add(b, r.scratch); err != nil {
			return err
		}
		size += d.size()
	}
	r.weighEvidence()
	if r.options.Grown == nil {
		return nil
	}
	return r.options.Grown(size)
}

func checkShape(rows, columns int) error {
	if rows > MaxRows || rows*columns > MaxCells {
		return fmt.Errorf("%w: a table may have %d rows and %d cells; send fewer rows or columns", ErrTooLarge, MaxRows, MaxCells)
	}
	return nil
}

// table finishes each draft in turn, and lets go of it.
func (r *reading) table(finish func(i int, d *draft) (Column, error)) (*Table, error) {
	t := &Table{Rows: r.rows, Columns: make([]Column, len(r.drafts))}
	// A column is a copy of its draft's pages. The collector would let a whole
	// table's worth of them pile up, so a large table hands them back as it goes.
	const largeCells = 8 << 20
	spent, allowed := 0, max(largeCells, r.rows*len(r.drafts)/6)
	for i, d := range r.drafts {
		var err error
		if t.Columns[i], err = finish(i, d); err != nil {
			return nil, err
		}
		r.drafts[i] = nil
		spent += r.rows
		if spent >= allowed {
			debug.FreeOSMemory()
			spent = 0
		}
	}
	t.Warnings = r.warnings
	return t, nil
}

func (r *reading) warn(format string, args ...any) {
	const most = 50
	if len(r.warnings) < most {
		r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
	} else if len(r.warnings) == most {
		r.warnings = append(r.warnings, "further warnings are left out")
	}
}

func (r *reading) place(line int) string {
	if r.records {
		return fmt.Sprintf("rows[%d]", line)
	}
	return fmt.Sprintf("line %d", line)
}

// cite points at a cell, as the subject of a sentence.
func (r *reading) cite(d *draft, w witness) string {
	return fmt.Sprintf("%s, column %.80q: %.60q", r.place(w.line), d.name, w.text)
}

// orAsCategory words the option of not reading a column's cells at all, where there is one.
func (r *reading) orAsCategory(d *draft) string {
	if r.typed {
		return ""
	}
	return fmt.Sprintf(", or set type=%.80s:category or type=%.80s:ignored", d.name, d.name)
}
