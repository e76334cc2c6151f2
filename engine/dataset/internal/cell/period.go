package cell

import (
	"math"
	"time"
)

// ParsePeriod reads a month, a quarter or an ISO week as its first day: 1/1990,
// 1990M01, 1990 Jan, 1990Q1, Q1 1990, 1990-W05. Some of these could be ratios
// or codes, so [Parse] leaves them to a caller who has seen the whole column.
func ParsePeriod(text []byte) Value {
	const longest = len("1990 September")
	if len(text) > longest {
		return Value{}
	}
	d := dateText(text)
	var year, width, n int
	var period byte
	if digits(d) == 4 {
		year, width = d.number()
		d.skip(" -/:")
		period, n = d.period()
	} else {
		period, n = d.period()
		d.skip(" -/")
		year, width = d.number()
	}
	const earliest, latest = 1600, 2200
	start := math.NaN()
	switch {
	case len(d) > 0 || width != 4 || year < earliest || year > latest || n == 0:
	case period == 'm':
		start = midnight(year, n, 1)
	case period == 'q':
		start = midnight(year, 3*n-2, 1)
	case period == 'w':
		start = monday(year, n)
	}
	if math.IsNaN(start) {
		return Value{}
	}
	return Value{Kind: Date, As: [2]float64{start, start}}
}

// period reads Q1, 1Q, W05, M01, 1 or Jan, and gives q, w or m with the number.
func (d *dateText) period() (period byte, n int) {
	if month := d.month(); month > 0 {
		return 'm', month
	}
	period = 'm'
	switch {
	case d.cut("Q", "q"):
		period = 'q'
	case d.cut("W", "w"):
		period = 'w'
	default:
		d.cut("M", "m")
	}
	n, width := d.number()
	if period == 'm' && d.cut("Q") {
		period = 'q'
	}
	if width > 2 {
		return 0, 0
	}
	return period, n
}

// monday is the start of an ISO 8601 week in Unix seconds, or NaN if the year has no such week.
func monday(year, week int) float64 {
	t := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC) // always in week 1
	t = t.AddDate(0, 0, 7*(week-1)-(int(t.Weekday())+6)%7)
	if _, w := t.ISOWeek(); w != week {
		return math.NaN()
	}
	return float64(t.Unix())
}
