package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// fileOf writes a header and rows.
func fileOf(header string, rows int, row func(i int) string) string {
	var file strings.Builder
	file.WriteString(header + "\n")
	for i := range rows {
		file.WriteString(row(i) + "\n")
	}
	return file.String()
}

func TestNumbersMatchStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	var want []float32
	file := fileOf("x", 60_000, func(int) string {
		text := strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(16)-8), "feg"[rng.IntN(3)], rng.IntN(12)-1, 64)
		v, _ := strconv.ParseFloat(text, 64)
		want = append(want, float32(v))
		return text
	})
	if got := mustRead(t, file, ReadOptions{}).Columns[0].Values; !slices.Equal(got, want) {
		t.Error("the values differ")
	}
}

// The one cell that settles a column comes first, in the middle, and last, many blocks into the file.
func TestPlaceOfTheTellingCellDoesNotMatter(t *testing.T) {
	const rows = 20_000
	start := time.Date(2024, 1, 2, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		name, telling string
		usual         func(i int) string
		want          Type
		second        float32 // the value in row 1
		warning       string
	}{
		{"decimal comma", "0,5", func(i int) string { return fmt.Sprintf("%d,%03d", 1+i/1000, i%1000) }, Number, 1.001, ""},
		{"thousands point", "1.000.000", func(i int) string { return fmt.Sprintf("%d.%03d", 1+i/1000, i%1000) }, Number, 1001, ""},
		{"month first", "01/13/2024", func(i int) string {
			return start.Add(time.Duration(i) * 12 * time.Second).Format("01/02/2006 15:04:05")
		}, Date, 12.0 / 86400, ""},
		{"postcode", "02134", func(i int) string { return strconv.Itoa(90000 + i%2000) }, Category, 2, ""},
		{"word", "lost", func(i int) string { return strconv.Itoa(i) + ".5" }, Number, 1.5, `"lost" on line`},
	} {
		for _, place := range []int{0, rows / 2, rows - 1} {
			t.Run(fmt.Sprint(c.name, place), func(t *testing.T) {
				table, err := Read(strings.NewReader(fileOf("v;pad", rows, func(i int) string {
					if i == place {
						return c.telling + ";padding padding"
					}
					return c.usual(i) + ";padding padding"
				})), ReadOptions{})
				if err != nil {
					t.Fatal(err)
				} else if got := table.Columns[0]; got.Type != c.want || got.Values[1] != c.second {
					t.Errorf("%s with %v in row 1", got.Type, got.Values[1])
				}
				if c.warning != "" {
					mentions(t, table.Warnings, fmt.Sprintf("%s %d;", c.warning, place+2))
				}
			})
		}
	}
}

func TestIDsAreIgnoredAndFeaturesKept(t *testing.T) {
	const header = "n,PassengerId,code,remark,price,year,day,class_id"
	table := mustRead(t, fileOf(header, 200, func(i int) string {
		return fmt.Sprintf("%d,%d,A%d,%s %d,%d,%d,%d,%d", i+1, 7*i, i, strings.Repeat("prose ", 20), i, 1000+13*i, 1800+i, i+1, i%3)
	}), ReadOptions{})
	for i, c := range table.Columns {
		if ignored := i < 4; (c.Type == Ignored) != ignored || (c.Reason != "") != ignored {
			t.Errorf("%s is %s (%s)", c.Name, c.Type, c.Reason)
		}
	}
	if groups, err := table.Columns[2].AsCategory(); err != nil || len(groups.Categories) != 200 {
		t.Errorf("an id cannot be a group: %v", err)
	}
	_, err := table.Columns[3].AsCategory()
	mentions(t, err, "type=remark:category")

	curve := mustRead(t, fileOf("n,area", 50, func(i int) string { return fmt.Sprintf("%d,%d", i, i*i) }), ReadOptions{})
	if curve.Columns[0].Type != Number {
		t.Errorf("the only input is %s", curve.Columns[0].Reason)
	}
}

func TestAsCategoryGivesBackEveryCell(t *testing.T) {
	start := time.Date(2020, 1, 1, 0, 0, 1, 0, time.UTC)
	for name, label := range map[string]func(i int) string{
		"spellings":   func(i int) string { return []string{"1", "1.0", "+1", "0.50", "-2"}[i%5] },
		"wholes":      func(i int) string { return strconv.Itoa(i % 300) },
		"few codes":   func(i int) string { return strconv.Itoa(100_000_000*(1+i%2) + i%10) },
		"many codes":  func(i int) string { return strconv.Itoa(100_000_000_000*(1+i%7) + i/2) },
		"close codes": func(i int) string { return strconv.Itoa(900_000_000_000_000 + i/2) },
		"times":       func(i int) string { return start.Add(time.Duration(i%2*1e8+i/2*2) * time.Second).Format(time.DateTime) },
	} {
		t.Run(name, func(t *testing.T) {
			table := throughStore(t, mustRead(t, fileOf("v", 30_000, label), ReadOptions{}))
			c, err := table.Columns[0].AsCategory()
			if err != nil {
				t.Fatal(err)
			}
			for i, v := range c.Values {
				if got := c.Categories[int(v)]; got != label(i) {
					t.Fatalf("row %d is %s, want %s", i, got, label(i))
				}
			}
			if len(slices.Compact(slices.Sorted(slices.Values(c.Categories)))) != len(c.Categories) {
				t.Error("a label occurs twice")
			}
		})
	}
}

// throughStore writes a table and reads it back, and checks that it is the same.
func throughStore(t *testing.T, table *Table) *Table {
	t.Helper()
	var stored bytes.Buffer
	if n, err := table.WriteTo(&stored); err != nil || n != int64(stored.Len()) {
		t.Fatalf("wrote %d of %d bytes: %v", n, stored.Len(), err)
	}
	back, err := ReadStored(&stored)
	if err != nil {
		t.Fatal(err)
	}
	if back.Rows != table.Rows || !slices.Equal(back.Warnings, table.Warnings) || len(back.Columns) != len(table.Columns) {
		t.Fatal("the stored table differs")
	}
	for i, a := range table.Columns {
		b := back.Columns[i]
		same := slices.EqualFunc(a.Values, b.Values, func(x, y float32) bool { return x == y || isGap(x) && isGap(y) })
		if a.Values, b.Values = nil, nil; !same || !reflect.DeepEqual(a, b) {
			t.Fatalf("stored %+v, got %+v", a, b)
		}
	}
	return back
}

func TestStoredForm(t *testing.T) {
	throughStore(t, Penguins())

	// These bytes are in databases: whatever changes, they must go on being read.
	const version1 = "NBT\x01\xbd\x01" + `{"rows":2,"columns":[{"name":"a","type":"category","holds":"category","missing":1,"categories":1,"width":1},` +
		`{"name":"b","type":"number","holds":"number","offset":8,"width":4,"ties":true}]}` + " " +
		"\x01x" + "\x00\xff" + "\x00\x00\xc0\x3f\x00\x00\x00\xc0" + "\x00\x00\x00\x00\x00\x00\x00\x00"
	table, err := ReadStored(strings.NewReader(version1))
	if want := "a category: x _; b number: 9.5 6"; err != nil || describe(table) != want {
		t.Fatalf("got %v, %v", table, err)
	}
	for n := range len(version1) {
		if _, err := ReadStored(strings.NewReader(version1[:n])); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatalf("cut at %d: %v", n, err)
		}
	}
	_, err = ReadStored(strings.NewReader("NBT\x03"))
	mentions(t, err, "version 3")
}

// endless repeats its text for ever, and counts the bytes taken.
type endless struct {
	text  string
	taken int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.taken%len(e.text):])
	e.taken += n
	return n, nil
}

func TestLimitsStopTheReading(t *testing.T) {
	for name, c := range map[string]struct{ start, repeated string }{
		"columns":    {strings.Repeat("a,", MaxColumns) + "a\n", "1,2\n"},
		"cell":       {"a,b\n1," + strings.Repeat("x", MaxCellBytes+1) + "\n", "1,2\n"},
		"header":     {"", "x"},
		"row":        {"a,b\n1,2\n", "x"},
		"open quote": {"a,b\n1,\"", "1,2\n"},
	} {
		t.Run(name, func(t *testing.T) {
			rest := &endless{text: strings.Repeat(c.repeated, 4096)}
			_, err := Read(io.MultiReader(strings.NewReader(c.start), rest), ReadOptions{})
			if !errors.Is(err, ErrTooLarge) || rest.taken > 3*MaxRowBytes {
				t.Errorf("after %d bytes: %v", rest.taken, err)
			}
		})
	}
	if checkShape(MaxRows, 2) != nil || !errors.Is(checkShape(MaxRows+1, 1), ErrTooLarge) || !errors.Is(checkShape(MaxCells/64+1, 64), ErrTooLarge) {
		t.Error("rows and cells are not bounded where the limits say")
	}
}

func TestTooManyCategories(t *testing.T) {
	file := fileOf("v", MaxCategories+1, func(i int) string { return "k" + strconv.FormatInt(int64(i), 36) })
	if c := mustRead(t, file, ReadOptions{}).Columns[0]; c.Type != Ignored || c.Values != nil {
		t.Errorf("the column is %s", c.Type)
	}
	if _, err := Read(strings.NewReader(file), ReadOptions{Types: []string{"v:category"}}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		penguinsCSV[:400],
		"sep=;\nTitle\n\na;b\n1.234,5;01/13/24 1:02 PM\n(3 €);Jan 2, 2024\nTotal;1\n",
		"\ufeff\"a\"\"\",b\r\n\"x\ny\",07\r\n,\r\nNote: z\r\n",
		"\xff\xfea\x00\n\x001\x00",
		"at,d\n1700000001,2024-01-31T00:00:00+01:00\n1700000002,0001-01-01\n",
		fileOf("v", 40, strconv.Itoa),
	} {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, file string, choice uint8) {
		options := []ReadOptions{{}, {Header: new(false)}, {Totals: "drop", Decimal: "comma", Dates: "mdy"}, {Skip: new(1), Missing: []string{"1"}, Charset: "latin1"}}
		o := options[int(choice)%len(options)]
		table, err := Read(strings.NewReader(file), o)
		if err != nil {
			return
		}
		checkTable(t, table)
		if like, err := ReadLike(strings.NewReader(file), wantAll(table), o); err == nil && len(like.Columns) != len(table.Columns) {
			t.Fatal("ReadLike gives other columns")
		}
	})
}

// checkTable holds a table to what all must keep to.
func checkTable(t *testing.T, table *Table) {
	t.Helper()
	for _, c := range throughStore(t, table).Columns {
		if c.Values == nil {
			continue
		}
		labels, err := c.AsCategory()
		if err != nil || len(c.Values) != table.Rows {
			t.Fatalf("%d values in %d rows: %v", len(c.Values), table.Rows, err)
		}
		c.Examples(3)
		c.Range()
		missing := 0
		for row, v := range c.Values {
			if isGap(v) {
				missing++
			} else if math.IsInf(float64(v), 0) || int(labels.Values[row]) >= len(labels.Categories) {
				t.Fatalf("row %d of %+v", row, c)
			}
		}
		if missing != c.Missing {
			t.Fatalf("%d cells are missing in %+v", missing, c)
		}
	}
}
