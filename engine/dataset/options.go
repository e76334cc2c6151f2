package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset/internal/infer"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
	"github.com/netbreed/netbreed/internal/check"
)

// Limits on a file. Time and memory grow in step with its size below them.
const (
	MaxBytes     = sheet.MaxBytes     // of a file, and of its text or pages unpacked
	MaxRowBytes  = sheet.MaxRowBytes  // of one row
	MaxCellBytes = sheet.MaxCellBytes // of one cell
	MaxColumns   = sheet.MaxColumns
	MaxRows      = 500_000_000
	MaxCells     = 1 << 30 // rows times columns

	// MaxCategories and MaxCategoryBytes bound the distinct texts of one column,
	// and their size together. Past either, a column whose type was given is
	// refused, and any other is Ignored.
	MaxCategories    = infer.MaxTexts
	MaxCategoryBytes = infer.MaxTextBytes

	// MaxSkip bounds ReadOptions.Skip.
	MaxSkip = 1000
)

// ErrTooLarge is wrapped by the errors for a file that is past a limit.
var ErrTooLarge = sheet.ErrTooLarge

// ReadOptions settle what a file leaves open. The zero value suits most files.
// A value may be in any letter case, or spelt as people do: dd/mm/yyyy, or ; for semicolon.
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
	// Separator is what stands between cells: comma, semicolon, tab, bar, space, or a punctuation mark.
	Separator string
	// Skip is the number of lines above the header.
	Skip *int
	// Totals says what to do with a last row of totals: keep or drop.
	Totals string
	// LongRows says what to do with a row that has too many cells: refuse the file, or drop the row.
	LongRows string
	// Sheet names the sheet of a workbook.
	Sheet string
	// Keep names columns to copy, as text, to [Table.Kept].
	Keep []string
	// Charset is the encoding of a file with no byte order mark, if it is not UTF-8.
	Charset string
	// Grown, if set, is told about how many bytes the reading takes, after each
	// block of rows and before anything is unpacked. An error from it ends the reading.
	Grown func(size int64) error
}

const (
	keepTotals = "keep"
	dropTotals = "drop"
)

// spellings gives each value of an option, and then the other ways in which people type it.
var spellings = map[string][][]string{
	"dates":     {{"dmy", "dayfirst", "day-first", "day_first", "eu", "uk"}, {"mdy", "monthfirst", "month-first", "month_first", "us"}},
	"decimal":   {{"point", ".", "dot", "period"}, {"comma", ","}},
	"separator": {{"comma", ","}, {"semicolon", ";"}, {"tab", "\t", `\t`, "tabs"}, {"bar", "|", "pipe"}, {"space", " ", "spaces", "whitespace", `\s+`}},
	"totals":    {{keepTotals}, {dropTotals, "skip"}},
	"long_rows": {{"refuse", "error"}, {"drop", "skip"}},
	"type": {
		{string(Number), "numeric", "float", "int", "integer"}, {string(Category), "categorical", "factor", "text", "string"},
		{string(Date), "datetime", "timestamp"}, {string(Time), "duration"}, {string(Ignored), "ignore", "drop", "skip"},
	},
}

// canonical gives the value of an option that was typed so. An option that is not set stays "".
func canonical(option, label, typed string) (string, error) {
	var values []string
	for _, ways := range spellings[option] {
		if slices.Contains(ways, strings.ToLower(typed)) {
			return ways[0], nil
		}
		values = append(values, ways[0])
	}
	if typed == "" {
		return "", nil
	}
	return "", check.OneOf(label, &typed, values...)
}

// A date pattern is dd/mm/yyyy, %m/%d/%Y or the like. With the year first and in full, a date has one reading.
var datePatterns = map[string]*regexp.Regexp{
	"dmy": regexp.MustCompile(`(?i)^%?d+\W*m+\W*y+\b`),
	"mdy": regexp.MustCompile(`(?i)^%?m+\W*d+\W*y+\b`),
	"":    regexp.MustCompile(`^((?i:yyyy)|%Y)\W*(?i:m+\W*d+)\b`),
}

// normalized checks the options, and spells each in its one way.
func (o ReadOptions) normalized() (_ ReadOptions, err error) {
	for order, pattern := range datePatterns {
		if o.Dates != "" && pattern.MatchString(o.Dates) {
			o.Dates = order
		}
	}
	for _, option := range []struct {
		name  string
		value *string
	}{{"dates", &o.Dates}, {"decimal", &o.Decimal}, {"separator", &o.Separator}, {"totals", &o.Totals}, {"long_rows", &o.LongRows}} {
		if option.value == &o.Separator && len(o.Separator) == 1 && strings.ContainsAny(o.Separator, ":~^#!$&*/=@") {
			continue
		}
		if *option.value, err = canonical(option.name, option.name, *option.value); err != nil {
			return o, err
		}
	}
	if o.Skip != nil && (*o.Skip < 0 || *o.Skip > MaxSkip) {
		return o, fmt.Errorf("skip must be from 0 to %d; got %d", MaxSkip, *o.Skip)
	}
	return o, nil
}

// layout gives the normalized options that concern the shape of a file.
func (o ReadOptions) layout() sheet.Options {
	layout := sheet.Options{Charset: o.Charset, Skip: o.Skip, Header: o.Header, DropLong: o.LongRows == "drop"}
	if len(o.Separator) == 1 {
		layout.Separator = o.Separator[0]
	}
	for _, ways := range spellings["separator"] {
		if ways[0] == o.Separator {
			layout.Separator = ways[1][0]
		}
	}
	return layout
}

// types gives the type that the options set for each column, or "". Unless the columns are complete, an option may name none of them.
func (o ReadOptions) types(columns nameIndex, complete bool) ([]Type, error) {
	types := make([]Type, len(columns.names))
	for _, option := range o.Types {
		colon := strings.LastIndexByte(option, ':')
		if colon < 0 || colon == len(option)-1 {
			return nil, fmt.Errorf("type=%s must have the form type=COLUMN:TYPE, such as type=zip:category", option)
		}
		given, err := canonical("type", "the type in type="+option, option[colon+1:])
		if err != nil {
			return nil, err
		}
		if i, err := columns.find(option[:colon]); err == nil {
			types[i] = Type(given)
		} else if complete {
			return nil, fmt.Errorf("type=%s: %w", option, err)
		}
	}
	return types, nil
}
