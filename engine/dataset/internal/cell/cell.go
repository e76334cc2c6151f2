// Package cell reads the text of one cell as a number, a date or a time.
//
// One cell often cannot say what it means: 1.234 and 01/02/2024 each have two
// readings. [Parse] gives both, and leaves the choice to a caller who has seen
// the rest of the file.
package cell

import (
	"bytes"
	"math"
)

// Kind is what a cell looks like.
type Kind uint8

// The kinds of cell.
const (
	Word   Kind = iota // none of the others
	Number             // finite, and within the range of float32
	Date
	Time // a time of day or a duration, which only [ParseTime] finds
	Mark // NA, ? or the like: missing among numbers, but text among text
	Empty
	Kinds // how many kinds there are
)

// A Style is one of the two ways to read a kind of cell.
type Style uint8

// The styles of numbers, of dates and of times.
const (
	DecimalPoint Style = 0
	DecimalComma Style = 1

	DayFirst   Style = 0
	MonthFirst Style = 1

	HoursFirst   Style = 0
	MinutesFirst Style = 1
)

// A Value is all that a cell's text reveals.
type Value struct {
	// As is the number, or the date in Unix seconds, in each style. It is NaN
	// in a style that the text rules out.
	As   [2]float64
	Unit rune // a currency sign or '%', if there is one
	Kind Kind
	Form Form // Padded or Long, for a number that may be a code
}

// Fits reports whether the cell can be read in the style.
func (v Value) Fits(s Style) bool { return !math.IsNaN(v.As[s]) }

// Parse reads a cell that has no space around it.
func Parse(text []byte) Value {
	if len(text) == 0 {
		return Value{Kind: Empty}
	}
	const longestValue = 400 // float64 written out in full
	if len(text) > longestValue {
		return Value{}
	}
	if v := parseNumber(text); v.Kind == Number {
		return v
	}
	if v := ParseDate(text); v.Kind == Date {
		return v
	}
	if isMark(text) {
		return Value{Kind: Mark}
	}
	return Value{}
}

// IsValue reports whether any of the parsers reads the text.
func IsValue(text []byte) bool {
	kind := Parse(text).Kind
	return kind == Number || kind == Date || kind == Word && (ParseAmount(text).Kind == Number || ParsePeriod(text).Kind == Date || ParseTime(text).Kind == Time)
}

// IsFiller reports whether a word is a run of * or #, which programs print for a
// number that they lack or cannot fit. Away from numbers it may be a rating.
func IsFiller(text []byte) bool { return len(bytes.Trim(text, "*#")) == 0 }

func isMark(text []byte) bool {
	var buf [len("#value!")]byte
	if len(text) > len(buf) {
		return false
	}
	switch string(lower(buf[:0], text)) {
	case "na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "nil", "none", "missing", "<na>", `\n`,
		"?", "-", "--", "---", "–", "—", ".", "..", "...", "…",
		"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#null!", "#name?":
		return true
	}
	return false
}

// lower appends text to buf with its ASCII letters in lower case.
func lower(buf, text []byte) []byte {
	for _, c := range text {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		buf = append(buf, c)
	}
	return buf
}

// cut removes from the front of text the first of the prefixes that it has.
func cut(text *[]byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if t := *text; len(t) >= len(prefix) && t[0] == prefix[0] && string(t[:len(prefix)]) == prefix {
			*text = t[len(prefix):]
			return true
		}
	}
	return false
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// digits counts the digits at the front of text.
func digits(text []byte) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}
