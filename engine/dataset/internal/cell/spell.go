package cell

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"time"
)

// Spell writes a number, a date in Unix seconds or a time in its plainest form. NaN is an empty cell.
func Spell(kind Kind, v float64) string { return string(Append(nil, kind, v)) }

// Append is [Spell] onto the end of text.
func Append(text []byte, kind Kind, v float64) []byte {
	switch {
	case math.IsNaN(v):
		return text
	case kind == Date:
		t := time.UnixMicro(int64(math.Round(v * 1e6))).UTC()
		return bytes.TrimSuffix(t.AppendFormat(text, "2006-01-02 15:04:05.999999"), []byte(" 00:00:00"))
	case kind == Time:
		if v < 0 {
			text = append(text, '-')
		}
		t := time.UnixMilli(int64(math.Round(math.Abs(v) * 1e3))).UTC()
		return t.AppendFormat(fmt.Appendf(text, "%02d", t.Unix()/3600), ":04:05.999")
	case math.Abs(v) >= 1e15: // in full, it would pass for a code
		return strconv.AppendFloat(text, v, 'e', -1, 64)
	case v != math.Trunc(v) && v == float64(float32(v)):
		return strconv.AppendFloat(text, v, 'f', -1, 32)
	}
	return strconv.AppendFloat(text, v, 'f', -1, 64)
}
