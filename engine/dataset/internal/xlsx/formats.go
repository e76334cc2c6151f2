package xlsx

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// decoration is what a number format has besides its codes: literal text, padding, colours and locales.
var decoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general`)

// A format writes a number without rounding it, and a date or a time as ISO 8601 does.
// The library's own formatting takes some 90 µs for a date.
type format func(v float64) string

// styleFormats gives the format of each cell style, or nil where a number stands for itself.
func styleFormats(book *excelize.File) []format {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	custom := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, f := range book.Styles.NumFmts.NumFmt {
			custom[f.NumFmtID] = f.FormatCode
		}
	}
	from1904 := book.WorkBook.WorkbookPr != nil && book.WorkBook.WorkbookPr.Date1904
	formats, byID := make([]format, len(book.Styles.CellXfs.Xf)), map[int]format{}
	for i, style := range book.Styles.CellXfs.Xf {
		if id := style.NumFmtID; id != nil {
			if _, known := byID[*id]; !known {
				byID[*id] = formatOf(cmp.Or(custom[*id], builtIn(*id)), from1904)
			}
			formats[i] = byID[*id]
		}
	}
	return formats
}

// builtIn gives a format of the same sort as one that ECMA-376 numbers, in part 1, 18.8.30.
func builtIn(id int) string {
	switch {
	case 18 <= id && id <= 21, id == 32, id == 33:
		return "h:mm:ss"
	case id == 45, id == 46:
		return "[h]:mm:ss"
	case id == 47:
		return "[h]:mm:ss.0"
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 50 <= id && id <= 58:
		return "yyyy-mm-dd"
	}
	return ""
}

// formatOf gives the format to read by in place of a format code, or nil for a bare number.
func formatOf(code string, from1904 bool) format {
	const day, mostDays, mostZeros = 24 * time.Hour, 2_958_465, 30 // to the end of year 9999
	code, _, _ = strings.Cut(decoration.ReplaceAllString(strings.ToLower(code), ""), ";")
	unit, seconds := time.Second, ":05"
	if strings.Contains(code, "s.0") {
		unit, seconds = time.Millisecond, ":05.000"
	}
	// split gives the whole days and the rest, rounded to the unit.
	split := func(v float64) (days float64, rest time.Duration) {
		days, part := math.Modf(math.Abs(v))
		rest = time.Duration(part * float64(day)).Round(unit)
		return days + float64(rest/day), rest % day
	}
	switch {
	case strings.Contains(code, "["):
		return func(v float64) string {
			days, rest := split(v)
			sign := ""
			if v < 0 {
				sign = "-"
			}
			return fmt.Sprintf("%s%02.0f%s", sign, 24*days+float64(rest/time.Hour), time.Time{}.Add(rest).Format(":04"+seconds))
		}
	case strings.ContainsAny(code, "yd"), strings.Contains(code, "mmm"):
		return func(v float64) string {
			days, rest := split(v)
			if v < 0 || days > mostDays {
				return bare(v)
			}
			date, _ := excelize.ExcelDateToTime(days, from1904) // it fails below 0
			return strings.TrimSuffix(date.Add(rest).Format("2006-01-02 15:04"+seconds), " 00:00:00")
		}
	case strings.ContainsAny(code, "hs"):
		return func(v float64) string {
			if v < 0 {
				return bare(v)
			}
			_, rest := split(v)
			return time.Time{}.Add(rest).Format("15:04" + seconds)
		}
	case len(code) > 2 && strings.Trim(code, "0") == "": // 00000 pads a postcode
		return func(v float64) string {
			if v != math.Trunc(v) {
				return bare(v)
			}
			return fmt.Sprintf("%0*.0f", min(len(code), mostZeros), v)
		}
	}
	return nil
}

// bare writes the 15 digits that Excel shows of a number; the file may have 17.
func bare(v float64) string { return strconv.FormatFloat(v, 'G', 15, 64) }
