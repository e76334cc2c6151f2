package cell

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"
)

func TestNumbers(t *testing.T) {
	no := math.NaN()
	for text, want := range map[string][2]float64{
		"12": {12, 12}, "+1e3": {1000, 1000}, "-.5": {-0.5, no}, "5.": {5, no}, "1,5E-3": {no, 0.0015},
		"0.125": {0.125, no}, "1.234": {1.234, 1234}, "1,234": {1234, 1.234}, "1234.567": {1234.567, no},
		"1,234.5": {1234.5, no}, "1.234.567": {no, 1234567}, "1 234,5": {no, 1234.5}, "1'234.5": {1234.5, no}, "12,34,567": {1234567, no},
		"−3": {-3, -3}, "3-": {-3, -3}, "($3)": {-3, -3}, "-$3": {-3, -3}, "$-3": {-3, -3}, "3 €": {3, 3}, "50%": {0.5, 0.5},
		"1e-300": {1e-300, 1e-300}, "0.00000000000000000000000001": {1e-26, no},
	} {
		if v := Parse([]byte(text)); v.Kind != Number || fmt.Sprint(v.As) != fmt.Sprint(want) {
			t.Errorf("%s gives %+v, want %v", text, v, want)
		}
	}
}

func TestDatesMatchTheTimePackage(t *testing.T) {
	for _, layout := range []string{
		time.DateOnly, time.DateTime, time.RFC3339, time.RFC3339Nano, time.RFC1123Z, "2006/1/2", "2006.01.02", "2006-01", "2006-01-02 15:04:05-07",
		"02/01/2006", "2.1.2006", "02.01.06", "02-01-2006 15:04", "2/1/06 3:04 PM",
		"2 Jan 2006", "02-Jan-06", "January 2, 2006", "Mon, Jan 2 2006, 3:04:05 pm", "Jan 2006", "Jan-06", "01/2006", "02-01-06", "2006-Jan-02",
	} {
		for i := range 400 {
			text := time.Unix(1e9+int64(i)*1_234_567, 25e7).In(time.FixedZone("", -2*3600)).Format(layout)
			want, err := time.Parse(layout, text)
			if v := Parse([]byte(text)); err != nil || v.Kind != Date || v.As[DayFirst] != float64(want.UnixMilli())/1000 {
				t.Fatalf("%s gives %+v, want %v (%v)", text, v, want, err)
			}
		}
	}
}

func TestWords(t *testing.T) {
	for _, text := range []string{
		"inf", "1e39", "0x10", "1_000", "1e", "$", "()", "1,23,4", "1 2", "12 kg", "10-12",
		"1.2.10", "1-2-10", "1/2000", "13/2024", "2023-02-29", "13/13/2024", "2024-01-31 25:00", "2024-01-31x", "May", "Market 2024", "10.0.0.1",
	} {
		if v := Parse([]byte(text)); v.Kind != Word {
			t.Errorf("%s gives %+v", text, v)
		}
	}
}

func TestPlainDateAgreesWithParseDate(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 20_000 {
		text := time.Unix(rng.Int64N(4e9), 0).UTC().AppendFormat(nil, []string{time.DateOnly, time.DateTime}[i%2])
		mistyped := i%4 > 1
		if mistyped {
			text[rng.IntN(len(text))] = "0139-: Tx"[rng.IntN(9)]
		}
		got, want := PlainDate(text), ParseDate(text)
		if (!mistyped || !math.IsNaN(got)) && (want.Kind != Date || want.As != [2]float64{got, got}) {
			t.Fatalf("%s gives %v, want %+v", text, got, want)
		}
	}
}

func TestPlainColumnAgreesWithPlain(t *testing.T) {
	const alphabet, rows, stride = "0001234567899..,--e/: \xb0\xff", 100_000, 2
	rng := rand.New(rand.NewPCG(1, 2))
	var text []byte
	cells := make([]Span, rows*stride)
	for i := range cells {
		cells[i].Start = int32(len(text))
		for range rng.IntN(11) {
			text = append(text, alphabet[rng.IntN(len(alphabet))])
		}
		cells[i].End = int32(len(text))
	}
	values, forms := make([]float64, rows), make([]Form, rows)
	for _, mark := range []byte(".,") {
		PlainColumn(text, cells, stride, mark, values, forms)
		for row, got := range values {
			cell := text[cells[row*stride].Start:cells[row*stride].End]
			if want, form := Plain(cell, mark); math.Float64bits(got) != math.Float64bits(want) || forms[row] != form {
				t.Fatalf("%q is %g of form %d, want %g of form %d", cell, got, forms[row], want, form)
			}
			if want, _ := strconv.ParseFloat(string(cell), 64); forms[row] != 0 && mark == '.' && got != want {
				t.Fatalf("%q is %g, want %g", cell, got, want)
			}
		}
	}
}
