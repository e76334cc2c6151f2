package infer

import (
	"fmt"
	"math"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// The values of Format.Time.
const (
	clock        = "clock"
	hoursFirst   = "h:mm"
	minutesFirst = "m:ss"
)

// asTimes fits times of day and durations: 08:30, 3 pm, 1:02:03, 1h 30m.
func asTimes(s *statistics) (*reading, bool) {
	var twoParts []byte // a cell such as 1:30
	allClock, onlyAmounts := true, true
	longestOfTwo, shortestOther := 0.0, math.Inf(1) // in seconds, with minutes first
	r := s.reread(cell.Time, func(text []byte) cell.Value {
		t := cell.ParseTime(text)
		if t.Kind != cell.Time {
			return t.Value
		}
		allClock, onlyAmounts = allClock && t.Clock, onlyAmounts && t.OneUnit
		if seconds := t.As[cell.MinutesFirst]; seconds != t.As[cell.HoursFirst] {
			twoParts, longestOfTwo = text, max(longestOfTwo, seconds)
		} else if seconds != 0 {
			shortestOther = min(shortestOther, seconds)
		}
		return t.Value
	})

	// A stopwatch goes from 59:59 to 1:00:00, where a clock would have gone on to 24:00.
	const hour = 3600
	stopwatch := longestOfTwo < hour && shortestOther >= hour && !math.IsInf(shortestOther, 1)
	switch {
	case s.Like != nil:
		r.format.Time = s.hint.Time
	case allClock && !hasWord(s.Name, "duration", "elapsed", "length", "lap", "pace", "runtime", "spent", "taken"):
		r.format.Time = clock
	case stopwatch, longestOfTwo < hour && hasWord(s.Name, "lap", "pace"):
		r.format.Time = minutesFirst
	default:
		r.format.Time = hoursFirst
	}
	if twoParts != nil && r.format.Time != clock && s.Like == nil {
		r.note = fmt.Sprintf("was read as durations in seconds, with %q as %s; write hours, minutes and seconds if that is wrong", twoParts, r.format.Time)
	}
	// 5 m and 7 m may be metres, and as numbers they stay in their unit.
	return r, r.prevails(s) && (!onlyAmounts || !s.sharesOneUnit(r))
}

// sharesOneUnit reports whether the cells do as well as numbers as they do under r.
func (s *statistics) sharesOneUnit(r *reading) bool {
	numbers, _ := asNumbers(s)
	return numbers.values >= r.values
}
