package cell

import (
	"math"
	"strings"
	"time"
)

// ParseDate reads a date, with or without a time of day. Unlike [Parse] it
// takes 20240131 for one. A time with no zone counts as UTC.
func ParseDate(text []byte) Value {
	const shortest, longest = len("1/2/24"), 64
	if len(text) < shortest || len(text) > longest {
		return Value{}
	}
	d := dateText(text)
	year, first, second, ordered := d.calendar()
	seconds, ok := d.clock()
	if !ok || year == 0 {
		return Value{}
	}
	v := Value{Kind: Date}
	v.As[DayFirst] = midnight(year, second, first) + seconds
	v.As[MonthFirst] = v.As[DayFirst]
	if !ordered {
		v.As[MonthFirst] = midnight(year, first, second) + seconds
	}
	if !v.Fits(DayFirst) && !v.Fits(MonthFirst) {
		return Value{}
	}
	return v
}

// PlainDate reads 2024-01-31 and 2024-01-31 18:00:00, as programs write them,
// several times as fast as [ParseDate] does. It gives NaN for anything else.
func PlainDate(text []byte) float64 {
	const day, second = len("2024-01-31"), len("2024-01-31 18:00:00")
	if len(text) != day && len(text) != second || text[4] != '-' || text[7] != '-' {
		return math.NaN()
	}
	ok := true
	pair := func(at int) int {
		ok = ok && isDigit(text[at]) && isDigit(text[at+1])
		return 10*int(text[at]-'0') + int(text[at+1]-'0')
	}
	year, seconds := 100*pair(0)+pair(2), 0
	if len(text) == second {
		h, m, s := pair(11), pair(14), pair(17)
		ok = ok && (text[10] == ' ' || text[10] == 'T') && text[13] == ':' && text[16] == ':' && h < 24 && m < 60 && s < 60
		seconds = 3600*h + 60*m + s
	}
	if start := midnight(year, pair(5), pair(8)); ok && year > 0 {
		return start + float64(seconds)
	}
	return math.NaN()
}

// midnight is the start of a day in Unix seconds, or NaN if there is no such day.
func midnight(year, month, day int) float64 {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if month < 1 || month > 12 || day < 1 || day > 28 && t.Day() != day {
		return math.NaN()
	}
	return float64(t.Unix())
}

// dateText is what remains to be read of a date or a time.
type dateText []byte

// calendar reads the day. If ordered, first is the day and second the month;
// otherwise they are as they came. The year is 0 if there is no date.
func (d *dateText) calendar() (year, first, second int, ordered bool) {
	if d.name(7, func(i int) string { return time.Weekday(i - 1).String() }) > 0 {
		d.skip(",. ")
	}
	if month := d.month(); month > 0 { // Jan 31, 2024 or Jan 2024
		if d.skip(" .-/") == '-' && len(*d) == 2 { // Jan-24, as Excel writes a month
			return d.year(), 1, month, true
		}
		n, width := d.number()
		if width == 4 {
			return n, 1, month, true
		}
		d.cut("st", "nd", "rd", "th")
		d.skip(", -/")
		return d.year(), n, month, true
	}

	n, width := d.number()
	switch {
	case width == 8: // 20240131
		return n / 10000, n % 100, n / 100 % 100, true
	case width == 4:
		day, month := d.afterYear()
		return n, day, month, true
	case width == 0 || width > 2:
		return 0, 0, 0, false
	}
	d.cut("st", "nd", "rd", "th")
	mark := d.skip(" .-/")
	if month := d.month(); month > 0 { // 31 Jan 2024 or 31-Jan-24
		d.skip(", .-/")
		return d.year(), n, month, true
	}
	second, secondWidth := d.number()
	if width == 2 && secondWidth == 4 && mark == '/' { // 01/2024
		return second, 1, n, true
	}
	if mark == ' ' || d.skip(" .-/") != mark {
		return 0, 0, 0, false
	}
	if digits(*d) == 2 && mark != '/' && width+secondWidth < 4 { // 1.2.10 is a version, and 1-2-10 a score
		return 0, 0, 0, false
	}
	return d.year(), n, second, false
}

// afterYear reads the rest of 2024-01-31, 2024/Jan/31 or 2024-01.
func (d *dateText) afterYear() (day, month int) {
	mark := d.skip("-/.")
	month, width := d.number()
	if width == 0 {
		month = d.month()
	}
	if len(*d) == 0 && mark == '-' && width != 1 {
		return 1, month
	}
	if d.skip("-/.") == mark {
		day, _ = d.number()
	}
	return day, month
}

// year reads four digits, or two that stand for 1969 to 2068 as in POSIX.
func (d *dateText) year() int {
	switch n, width := d.number(); {
	case width == 4:
		return n
	case width != 2:
		return 0
	case n < 69:
		return 2000 + n
	default:
		return 1900 + n
	}
}

// clock reads whatever follows the day, and gives it as seconds after midnight UTC.
func (d *dateText) clock() (seconds float64, ok bool) {
	if len(*d) == 0 {
		return 0, true
	}
	d.skip("T, ")
	hour, width := d.number()
	mark := ":"
	if len(*d) >= len(".00.00") && (*d)[0] == '.' && (*d)[3] == '.' { // 18.00.00
		mark = "."
	}
	if width == 0 || !d.cut(mark) {
		return 0, false
	}
	minute, width := d.number()
	if d.cut(mark) {
		seconds = d.decimal()
	}
	if width != 2 || hour > 24 || minute > 59 || seconds >= 61 {
		return 0, false
	}
	if len(*d) > 0 {
		hour, _ = d.meridiem(hour)
		minute -= d.zone()
	}
	return float64(hour*3600+minute*60) + seconds, len(*d) == 0
}

// meridiem reads any AM or PM, and gives the hour out of 24.
func (d *dateText) meridiem(hour int) (_ int, found bool) {
	d.cut(" ", "\u202f", "\u00a0")
	switch {
	case d.cut("AM", "am", "a.m."):
		return hour % 12, true
	case d.cut("PM", "pm", "p.m."):
		return hour%12 + 12, true
	}
	return hour, false
}

// zone reads Z, UTC, +01, +0100 or +01:00, and gives minutes east of UTC.
func (d *dateText) zone() int {
	d.skip(" ")
	d.cut("Z", "UTC", "GMT")
	sign := 1
	if d.cut("-") {
		sign = -1
	} else if !d.cut("+") {
		return 0
	}
	hours, width := d.number()
	minutes := 0
	if width == 4 {
		hours, minutes = hours/100, hours%100
	} else if d.cut(":") {
		minutes, _ = d.number()
	}
	return sign * (hours*60 + minutes)
}

func (d *dateText) month() int {
	return d.name(12, func(i int) string { return time.Month(i).String() })
}

// name reads one of the names 1 to count, whole or cut to three letters or
// more, and gives its number, or 0.
func (d *dateText) name(count int, name func(int) string) int {
	n := d.letters()
	for i := 1; i <= count && n >= 3; i++ {
		if full := name(i); n <= len(full) && strings.EqualFold(full[:n], string((*d)[:n])) {
			*d = (*d)[n:]
			return i
		}
	}
	return 0
}

// letters counts the ASCII letters that come next.
func (d *dateText) letters() int {
	n := 0
	for n < len(*d) && (*d)[n]|0x20-'a' < 26 {
		n++
	}
	return n
}

// decimal reads digits, with or without a point among them.
func (d *dateText) decimal() float64 {
	n := digits(*d)
	if n < len(*d) && (*d)[n] == '.' {
		n += 1 + digits((*d)[n+1:])
	}
	v, _ := Plain((*d)[:n], '.')
	*d = (*d)[n:]
	return v
}

// number reads up to eight digits.
func (d *dateText) number() (n, width int) {
	text := *d
	for ; width < len(text) && width < 8 && isDigit(text[width]); width++ {
		n = n*10 + int(text[width]-'0')
	}
	*d = text[width:]
	return n, width
}

// skip passes a run of the marks, and gives the first, or 0.
func (d *dateText) skip(marks string) (first byte) {
	for len(*d) > 0 && !isDigit((*d)[0]) && strings.IndexByte(marks, (*d)[0]) >= 0 {
		if first == 0 {
			first = (*d)[0]
		}
		*d = (*d)[1:]
	}
	return first
}

func (d *dateText) cut(prefixes ...string) bool { return cut((*[]byte)(d), prefixes...) }
