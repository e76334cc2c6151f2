package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
	"github.com/netbreed/netbreed/internal/check"
)

// Limits on a file. Time and memory grow in step with its size below them.
const (
	MaxBytes     = sheet.MaxBytes     // of text, as UTF-8
	MaxRowBytes  = sheet.MaxRowBytes  // of one row
	MaxCellBytes = sheet.MaxCellBytes // of one cell
	MaxColumns   = sheet.MaxColumns
	MaxRows      = 500_000_000
	MaxCells     = 1 << 30 // rows times columns

	// MaxCategories and MaxCategoryBytes bound the distinct texts of one column,
	// and their size together. Past either, a column whose type was given is
	// refused, and any other is Ignored.
	MaxCategories    = 1 << 21
	MaxCategoryBytes = 128 << 20

	// MaxSkip bounds ReadOptions.Skip.
	MaxSkip = 1000
)

// ErrTooLarge is wrapped by the errors for a file that is past a limit.
var ErrTooLarge = sheet.ErrTooLarge

// ReadOptions settle what a file leaves open. The zero value suits most files.
type ReadOptions struct {
	// Types sets the types of columns, each as COLUMN:TYPE.
	Types []string
	// Missing lists marks for a missing cell, in columns of every type.
	Missing []string
	// Dates is the order in dates such as 01/02/2024: dmy or mdy.
	Dates string
	// Decimal is the decimal mark: point or comma.
	Decimal string
	// Header says whether the first row holds names. If not, they are column_1, column_2 and so on.
	Header *bool
	// Separator is what stands between cells: comma, semicolon, tab or bar.
	Separator string
	// Skip is the number of lines above the header.
	Skip *int
	// Totals says what to do with a last row of totals: keep or drop.
	Totals string
	// Charset is the encoding of a file with no byte order mark, if it is not UTF-8.
	Charset string
	// Grown, if set, is told about how many bytes the table takes, after each
	// block of rows. An error from it ends the reading.
	Grown func(size int64) error
}

const (
	keepTotals = "keep"
	dropTotals = "drop"
)

// layout checks the options, and gives those that concern the shape of the file.
func (o ReadOptions) layout() (sheet.Options, error) {
	separators := []string{"comma", "semicolon", "tab", "bar"}
	for _, err := range []error{
		oneOf("dates", o.Dates, dateStyles().names...),
		oneOf("decimal", o.Decimal, numberStyles().names...),
		oneOf("separator", o.Separator, separators...),
		oneOf("totals", o.Totals, keepTotals, dropTotals),
	} {
		if err != nil {
			return sheet.Options{}, err
		}
	}
	if o.Skip != nil && (*o.Skip < 0 || *o.Skip > MaxSkip) {
		return sheet.Options{}, fmt.Errorf("skip must be from 0 to %d; got %d", MaxSkip, *o.Skip)
	}
	layout := sheet.Options{Charset: o.Charset, Skip: o.Skip, Header: o.Header}
	if i := slices.Index(separators, o.Separator); i >= 0 {
		layout.Separator = ",;\t|"[i]
	}
	return layout, nil
}

// types gives the type that the options set for each column, or "".
func (o ReadOptions) types(columns nameIndex) ([]Type, error) {
	types := make([]Type, len(columns.names))
	for _, option := range o.Types {
		colon := strings.LastIndexByte(option, ':')
		if colon < 0 || colon == len(option)-1 {
			return nil, fmt.Errorf("type=%s must have the form type=COLUMN:TYPE, such as type=zip:category", option)
		}
		name, given := option[:colon], option[colon+1:]
		if err := oneOf("the type in type="+option, given, string(Number), string(Category), string(Date), string(Ignored)); err != nil {
			return nil, err
		}
		i, err := columns.find(name)
		if err != nil {
			return nil, fmt.Errorf("type=%s: %w", option, err)
		}
		types[i] = Type(given)
	}
	return types, nil
}

// oneOf checks an option that is empty when unset.
func oneOf(option, value string, choices ...string) error {
	if value == "" {
		return nil
	}
	return check.OneOf(option, &value, choices...)
}
