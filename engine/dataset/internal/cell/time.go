package cell

import "bytes"

// SecondsPerDay is the length of a day, in the unit of dates and times.
const SecondsPerDay = 24 * 60 * 60

// A Timing is a time of day or a duration, in seconds. Its styles differ for 1:30 alone.
type Timing struct {
	Value
	Clock   bool // it could be a time of day
	OneUnit bool // it is also an [Amount], as 5 m is
}

// ParseTime reads 08:30, 8:30:15.5, 3 pm, 36:10:00, 1:23.4, 1h 30m, PT1H30M or 2 days 01:00:00.
func ParseTime(text []byte) Timing {
	const longest = 48
	if len(text) > longest {
		return Timing{}
	}
	d := dateText(text)
	negative := d.cut("-")
	t := colonTime(d)
	if t.Kind != Time {
		t = spelledDuration(d)
	}
	if negative && t.Kind == Time {
		t.As, t.Clock = [2]float64{-t.As[0], -t.As[1]}, false
	}
	return t
}

func timing(seconds float64, clock bool) Timing {
	return Timing{Value: Value{Kind: Time, As: [2]float64{seconds, seconds}}, Clock: clock}
}

// colonTime reads the whole text as a time with colons, or with AM or PM.
func colonTime(d dateText) Timing {
	first, width := d.number()
	seconds, parts := float64(first), 1
	for ; parts < 3 && d.cut(":"); parts++ {
		whole := digits(d)
		part := d.decimal()
		if whole != 2 || part >= 60 {
			return Timing{}
		}
		seconds = 60*seconds + part
	}
	if width == 0 {
		return Timing{}
	}
	inHours := seconds * [...]float64{1: 3600, 2: 60, 3: 1}[parts]
	hour, twelveHour := d.meridiem(first)
	switch {
	case len(d) > 0, twelveHour && first > 12:
		return Timing{}
	case twelveHour:
		return timing(inHours+float64(3600*(hour-first)), true)
	case parts == 1:
		return Timing{}
	case parts == 2 && seconds != float64(int(seconds)): // only seconds have decimals
		return timing(seconds, false)
	}
	t := timing(inHours, inHours <= SecondsPerDay)
	t.As[MinutesFirst] = seconds
	return t
}

// spelledDuration reads the whole text as numbers with units, from the longest unit down.
func spelledDuration(d dateText) Timing {
	iso := d.cut("P")
	seconds, parts, last := 0.0, 0, 2.0*SecondsPerDay
	for inClock := !iso; len(d) > 0; parts++ {
		inClock = iso && d.cut("T") || inClock
		if rest := colonTime(d); last == SecondsPerDay && rest.Kind == Time {
			return timing(seconds+rest.As[HoursFirst], false)
		}
		if digits(d) == 0 {
			return Timing{}
		}
		n := d.decimal()
		d.skip(" ")
		unit := d.timeUnit()
		if unit == 0 || unit >= last || !inClock && unit != SecondsPerDay { // P1M is a month
			return Timing{}
		}
		seconds, last = seconds+n*unit, unit
		d.skip(", ")
	}
	if parts == 0 || seconds > 1e15 {
		return Timing{}
	}
	t := timing(seconds, false)
	t.OneUnit = parts == 1 && !iso
	return t
}

// timeUnit reads a unit of time, and gives its seconds, or 0.
func (d *dateText) timeUnit() float64 {
	var buf [len("minutes")]byte
	n := d.letters()
	if n == 2 && bytes.Equal((*d)[:n], []byte("DT")) { // P1DT2H
		n = 1
	}
	if n > len(buf) {
		return 0
	}
	word := lower(buf[:0], (*d)[:n])
	*d = (*d)[n:]
	switch string(word) {
	case "d", "day", "days":
		return SecondsPerDay
	case "h", "hr", "hrs", "hour", "hours":
		return 3600
	case "m", "min", "mins", "minute", "minutes":
		return 60
	case "s", "sec", "secs", "second", "seconds":
		return 1
	}
	return 0
}
