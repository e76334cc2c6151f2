// Package dataset turns files into numbers that a network can learn from.
//
// [Read] takes a file as people save it and gives a [Table] of typed columns.
// It warns of what it assumes, and stops only where a wrong guess would change
// values unnoticed. [ReadLike] and [FromRecords] read further rows in the way
// that a table was read, for prediction. [Patterns] are what trainers see: rows
// of inputs and targets, given as they are or encoded from a table.
package dataset

import (
	"time"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

const secondsPerDay = cell.SecondsPerDay

// Type says what a column holds.
type Type string

// The types of column.
const (
	Number   Type = "number"
	Category Type = "category"
	Date     Type = "date"
	Time     Type = "time" // a time of day or a duration, in seconds
	Ignored  Type = "ignored"
)

// A Table is a set of equally long columns. Nothing changes a table once it
// is read, so goroutines may share one.
type Table struct {
	Columns  []Column
	Rows     int
	Warnings []string // what the reader skipped or assumed
	Kept     []Kept   // the columns that ReadOptions.Keep named; they are not stored
	Header   []string // the names of all the file's columns, if only some were wanted
}

// A Column holds one float32 for each row of its table.
type Column struct {
	Name    string
	Type    Type
	Missing int    // cells with no value
	Reason  string // why the column is Ignored

	// Holds is what Values hold. It differs from Type in an Ignored column,
	// which can still serve as a group or a time. It is Ignored, and Values
	// is nil, where the cells were not kept.
	Holds Type
	// Values are numbers less Offset, indices into Categories, days since
	// Origin, or a time's seconds. NaN stands for a missing cell.
	Values     []float32
	Categories []string
	Origin     time.Time
	// Offset is 0 unless the numbers lie so close together, for their size,
	// that float32 would blur them: an hour of Unix timestamps, say.
	Offset float64
	Format Format

	// A column of numbers or dates keeps what AsCategory needs beyond Values.
	labels []string // the spellings, in order of value and tie; nil if plain formatting gives them
	ties   []int32  // tells apart cells with equal Values; nil if there are none such
}

// Format is how a column's cells were spelt. It settles what a later file,
// perhaps of one row, leaves open.
type Format struct {
	// Decimal is the decimal mark, "point" or "comma", if the cells had one.
	Decimal string `json:"decimal,omitempty"`
	// Grouped says that the cells had thousands marks.
	Grouped bool `json:"grouped,omitempty"`
	// Dates is "dmy" or "mdy", if the cells needed an order.
	Dates string `json:"dates,omitempty"`
	// Missing lists the marks for a missing cell that missing= named, or that the numbers showed.
	Missing []string `json:"missing,omitempty"`
	// Mark is a number, such as -200, that was found to stand for a missing cell. It is 0 if there is none.
	Mark float32 `json:"mark,omitempty"`
	// Unit is the word that stood with the numbers, such as bhp.
	Unit string `json:"unit,omitempty"`
	// Time is "clock" for times of day. For durations it is "h:mm" or "m:ss", the meaning of 1:30.
	Time string `json:"time,omitempty"`
	// AnyCase says that labels match in any letter case.
	AnyCase bool `json:"any_case,omitempty"`
	// Lenient says that cells which could not be read were taken as missing.
	Lenient bool `json:"lenient,omitempty"`
}

// TimeOfDay reports whether the cells are clock times, which wrap at midnight.
func (f Format) TimeOfDay() bool { return f.Time == "clock" }

// Wanted describes a column that [ReadLike] or [FromRecords] is to find, and
// how to read it. The fields mean what they do in [Column].
type Wanted struct {
	Name       string
	Type       Type
	Categories []string
	Origin     time.Time
	Offset     float64
	Format     Format
}

// Wanted describes c, so that further rows can be read on the same scale.
func (c *Column) Wanted() Wanted {
	return Wanted{Name: c.Name, Type: c.holds(), Categories: c.Categories, Origin: c.Origin, Offset: c.Offset, Format: c.Format}
}

// Slice gives the rows from one position up to another, in the same memory. Its columns have no counts of missing cells.
func (t *Table) Slice(from, to int) *Table {
	part := &Table{Rows: to - from, Columns: make([]Column, len(t.Columns))}
	for i := range t.Columns {
		c := t.Columns[i].Wanted()
		part.Columns[i] = c.column()
		if values := t.Columns[i].Values; values != nil {
			part.Columns[i].Values = values[from:to]
		}
	}
	return part
}

// Column finds a column by name, in any letter case.
func (t *Table) Column(name string) (*Column, error) {
	for i := range t.Columns {
		if t.Columns[i].Name == name {
			return &t.Columns[i], nil
		}
	}
	i, err := indexNames(t.names()).find(name)
	if err != nil {
		return nil, err
	}
	return &t.Columns[i], nil
}
