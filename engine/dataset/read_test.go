package dataset

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

func mustRead(t testing.TB, file string, o ReadOptions) *Table {
	t.Helper()
	table, err := Read(strings.NewReader(file), o)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func wantAll(t *Table) []Wanted {
	want := make([]Wanted, len(t.Columns))
	for i := range t.Columns {
		want[i] = t.Columns[i].Wanted()
	}
	return want
}

// describe writes a table as "name type: cell cell; ...", with _ for a missing cell.
func describe(t *Table) string {
	var columns []string
	for _, c := range t.Columns {
		cells := []string{strings.ToLower(c.Name), string(c.Type) + ":"}
		for _, v := range c.Values {
			switch {
			case isGap(v):
				cells = append(cells, "_")
			case c.Holds == Category:
				cells = append(cells, c.Categories[int(v)])
			case c.Holds == Date:
				cells = append(cells, cell.Spell(kindOf(Date), float64(c.Origin.Unix())+60*math.Round(float64(v)*24*60)))
			case c.Holds == Time:
				cells = append(cells, cell.Spell(cell.Time, float64(v)))
			default:
				cells = append(cells, cell.Spell(kindOf(Number), c.Offset+float64(v)))
			}
		}
		columns = append(columns, strings.Join(cells, " "))
	}
	return strings.Join(columns, "; ")
}

func mentions(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("got %v, which does not mention %s", got, part)
		}
	}
}

func TestPenguins(t *testing.T) {
	table := Penguins()
	mass, err := table.Column("Body_Mass_G")
	if err != nil {
		t.Fatal(err)
	}
	if table.Rows != 344 || mass.Missing != 2 || !slices.Equal(mass.Values[:3], []float32{3750, 3800, 3250}) || table.Warnings != nil {
		t.Errorf("%d rows, %d missing, masses %v, warnings %q", table.Rows, mass.Missing, mass.Values[:3], table.Warnings)
	}
	if got := table.Columns[0].Categories; !slices.Equal(got, []string{"Adelie", "Chinstrap", "Gentoo"}) {
		t.Errorf("species are %q", got)
	}
	_, err = table.Column("specis")
	mentions(t, err, `did you mean "species"`)
}

func TestSavedFormsReadAsTheCleanFile(t *testing.T) {
	swap := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	replace := func(pattern, with string) func(string) string {
		return func(s string) string { return regexp.MustCompile(pattern).ReplaceAllString(s, with) }
	}
	around := func(before, after string) func(string) string {
		return func(s string) string { return before + s + after }
	}
	european := swap(",", ";", ".", ",")
	forms := map[string]struct {
		save    func(string) string
		warning string
	}{
		"semicolons":       {save: swap(",", ";")},
		"tabs":             {save: swap(",", "\t")},
		"bars":             {save: swap(",", "|")},
		"decimal commas":   {save: european},
		"quoted commas":    {save: replace(`(\d+)\.(\d+)`, `"$1,$2"`)},
		"thousands commas": {save: replace(`,(\d)(\d{3}),`, `,"$1,$2",`)},
		"thousands points": {save: func(s string) string { return replace(`;(\d)(\d{3});`, ";$1.$2;")(european(s)) }},
		"thousands spaces": {save: replace(`,(\d)(\d{3}),`, ",$1\u202f$2,")},
		"BOM, CRLF, quote": {save: func(s string) string { return "\ufeff" + swap("species", `"species"`, "\n", "\r\n")(s) }},
		"bare returns":     {save: swap("\n", "\r")},
		"no last newline":  {save: strings.TrimSpace},
		"all quoted":       {save: replace(`[^,\n]+`, `"$0"`)},
		"stray spaces":     {save: swap(",", " ,\u00a0 ", "\n", " \n")},
		"empty rows":       {save: swap("2008\n", "2008\n\n,,,,,,,\n  \n")},
		"last separator":   {save: swap("\n", ",\n")},
		"capitals":         {save: swap("species,island", "SPECIES,Island")},
		"missing marks":    {save: swap("NA,NA,NA,NA", "?,,#N/A,null")},
		"sep line":         {save: func(s string) string { return "sep=;\n" + european(s) }},
		"UTF-16": {save: func(s string) string {
			var text []byte
			for _, u := range utf16.Encode([]rune("\ufeff" + s)) {
				text = append(text, byte(u), byte(u>>8))
			}
			return string(text)
		}},
		"title":        {around("Penguins, by island\n\n", ""), "skipped line 1"},
		"padded title": {around("Penguins,,,,,,,\nSaved,2024-01-31,,,,,,\n", ""), "skipped lines 1 to 2"},
		"footnote":     {around("", "\nSource: Palmer Station,,,,,,,\n"), "skipped line 347"},
	}
	want := describe(Penguins())
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			file := form.save(penguinsCSV)
			table := mustRead(t, file, ReadOptions{})
			if got := describe(table); got != want {
				t.Errorf("got %.200s", got)
			}
			if mentions(t, table.Warnings, form.warning); form.warning == "" && table.Warnings != nil {
				t.Errorf("warnings: %q", table.Warnings)
			}
			want := want
			if name == "empty rows" { // as questions, lines of empty cells are rows of missing ones
				spelt := strings.ReplaceAll(penguinsCSV, "2008\n", "2008\n,,NA,,,,,\n")
				want = describe(mustRead(t, spelt, ReadOptions{}))
			}
			// A footnote with all its separators is a question like any other.
			like, err := ReadLike(iotest.OneByteReader(strings.NewReader(file)), wantAll(Penguins()), ReadOptions{})
			if err != nil || name != "footnote" && describe(like) != want {
				t.Errorf("ReadLike differs: %v", err)
			}
		})
	}
}

func TestReadValues(t *testing.T) {
	for _, c := range []struct {
		name, file    string
		options       ReadOptions
		want, warning string
	}{
		{name: "marks are text among text", file: "region,n\nNA,1\nEU,NA\n,2\n", want: "region category: NA EU _; n number: 1 _ 2"},
		{name: "named marks", file: "region,n\nNA,-999.0\nEU,5\nUS,6\n", options: ReadOptions{Missing: []string{"NA", "-999"}}, want: "region category: _ EU US; n number: _ 5 6"},
		{name: "labels as spelt", file: "class\n07\n7\n1.0\ntrue\n", want: "class category: 07 7 1.0 true"},
		{name: "postcodes", file: "zip\n02134\n94110\nNA\n", want: "zip category: 02134 94110 _", warning: "type=zip:number"},
		{name: "money", file: "a,b\n\"$1,200.50\",5%\n($3),12.5%\n", want: "a number: 1200.5 -3; b number: 0.05 0.125"},
		{name: "quotes", file: "a,b\n\"x,\n\"\"y\"\"\",5\" pipe\n \"z\" ,\"Big\" Joe\n", want: "a category: x,\n\"y\" z; b category: 5\" pipe \"Big\" Joe"},
		{name: "accents", file: "a\nKöln\nKo\u0308ln\nBonn\n", want: "a category: Köln Köln Bonn"},
		{name: "charset", file: "a\nK\xf6ln\nBonn\n", options: ReadOptions{Charset: "windows-1252"}, want: "a category: Köln Bonn"},
		{name: "ASCII", file: "a\nUlm\nBonn\n", options: ReadOptions{Charset: "ascii"}, want: "a category: Ulm Bonn"},
		{name: "replacement character", file: "\ufeffa\nK\ufffdln\nBonn\n", want: "a category: K\ufffdln Bonn"},
		{name: "points between commas", file: "a,b\n1.234,1\n2.500,2\n", want: "a number: 1.234 2.5; b number: 1 2"},
		{name: "commas between commas", file: "a,b\n\"1,234\",1\n950,2\n", want: "a number: 1234 950; b number: 1 2", warning: "decimal=comma"},
		{name: "decimal option", file: "a;b\n1.234;1\n2.500;2\n", options: ReadOptions{Decimal: "comma"}, want: "a number: 1234 2500; b number: 1 2"},
		{name: "order from another column", file: "a,b\n01/02/2024,13/02/2024\n02/02/2024,14/02/2024\n", want: "a date: 2024-02-01 2024-02-02; b date: 2024-02-13 2024-02-14"},
		{name: "dates option", file: "a\n01/02/2024\n02/02/2024 1:30 PM\n", options: ReadOptions{Dates: "mdy"}, want: "a date: 2024-01-02 2024-02-02 13:30:00"},
		{name: "types", file: "a:b,d,n,z\n1,20240131,07,x\n2,20240201,7,y\n", options: ReadOptions{Types: []string{"A:b:category", "d:date", "n:number", "z:ignored"}},
			want: "a:b category: 1 2; d date: 2024-01-31 2024-02-01; n number: 7 7; z ignored:"},
		{name: "no header", file: "1,a\n2,b\n", options: ReadOptions{Header: new(false)}, want: "column_1 number: 1 2; column_2 category: a b"},
		{name: "numbers as names", file: "5,1\n1,2\n3,4\n", options: ReadOptions{Header: new(true)}, want: "5 number: 1 3; 1 number: 2 4"},
		{name: "years as names", file: "land,2019,2020\nA,5,1\nB,3,4\n", want: "land category: A B; 2019 number: 5 3; 2020 number: 1 4", warning: "header=false"},
		{name: "pandas index", file: ",x\n7,1\n3,2\n", want: "column_1 ignored: 7 3; x number: 1 2", warning: "an id"},
		{name: "NumPy header", file: "# x,y\n1,2\n3,4\n", want: "x number: 1 3; y number: 2 4"},
		{name: "skip", file: "by,me\na,b\n1,2\n3,4\n", options: ReadOptions{Skip: new(1)}, want: "a number: 1 3; b number: 2 4"},
		{name: "separator", file: "a\n1,5\n2,5\n", options: ReadOptions{Separator: "semicolon"}, want: "a number: 1.5 2.5"},
		{name: "totals dropped", file: "a,b\n1,2\n3,4\nTotal,6\n", options: ReadOptions{Totals: "drop"}, want: "a number: 1 3; b number: 2 4", warning: "line 4"},
		{name: "totals kept", file: "a,b\nx,2\nTotal,6\n", options: ReadOptions{Totals: "keep"}, want: "a category: x Total; b number: 2 6"},
		{name: "total as a category", file: "a,b\ntotal,2\nx,1\ntotal,6\n", want: "a category: total x total; b number: 2 1 6"},
		{name: "average as a rating", file: "a,b\ngood,2\naverage,6\n", want: "a category: good average; b number: 2 6"},
		{name: "units of dashes", file: "a,b\n-,-\n1,2\n3,4\n", want: "a number: _ 1 3; b number: _ 2 4", warning: "line 2 has no values"},
		{name: "slip of case", file: "a\nx\nx\nx\nx\nx\nX\n", want: "a category: x x x x x X", warning: "spell them alike"},
		{name: "constant", file: "a,b,c\n0.1,x,\n0.1,,\n", want: "a ignored: 0.1 0.1; b category: x _; c ignored: _ _", warning: "constant"},
		{name: "close timestamps", file: "at\n1700000001\n1700000002\n1700000004\n", want: "at number: 1700000001 1700000002 1700000004", warning: "offset"},
		{name: "short years", file: "d\n31-01-24\n01-02-24\n", want: "d date: 2024-01-31 2024-02-01", warning: `"31-01-24" was read as 2024-01-31`},
		{name: "months", file: "a,b\nJan-24,01/2024\nFeb-24,02/2024\n", want: "a date: 2024-01-01 2024-02-01; b date: 2024-01-01 2024-02-01"},
		{name: "compact dates", file: "d\n20240130\n20250202\n", want: "d number: 20240130 20250202", warning: "type=d:date"},
		{name: "sentinel", file: "a\n5\n-999\n", want: "a number: 5 -999", warning: "missing=-999"},
		{name: "long codes", file: "card\n4000123412341234\n4000123412341235\n", want: "card category: 4000123412341234 4000123412341235", warning: "codes"},
	} {
		t.Run(c.name, func(t *testing.T) {
			table := mustRead(t, c.file, c.options)
			if got := describe(table); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			mentions(t, table.Warnings, c.warning)
		})
	}
}

func TestAmountsReadAsTextGetAWarning(t *testing.T) {
	for form, warned := range map[string]bool{"%d kg net wt.": true, `="%d"`: true, "'%d": true, "shop %d": false} {
		for _, distinct := range []int{12, 48} { // categories, and too many to be
			file := "a\n"
			for i := range 48 {
				file += fmt.Sprintf(form+"\n", i%distinct)
			}
			if got := fmt.Sprint(mustRead(t, file, ReadOptions{}).Warnings); strings.Contains(got, "in one unit") != warned {
				t.Errorf("%d values like %s: warnings are %s", distinct, form, got)
			}
		}
	}
}

func TestReadRefusals(t *testing.T) {
	for _, c := range []struct {
		file    string
		options ReadOptions
		says    []string
	}{
		{file: "", says: []string{"empty"}},
		{file: "a,b\n", says: []string{"no rows"}},
		{file: "a,b1,23,4", says: []string{"one line", "--data-binary"}},
		{file: "a,b\n1,2,3\n4,5,6\n", says: []string{"line 2 has 3 cells", "quotes", "long_rows=drop"}},
		{file: "a,b\n\"x\ny\",1\n\"z,2\n", says: []string{"line 4", "quote"}},
		{file: "d,n\n01/01/2024,1\n01/02/2024,2\n", says: []string{`line 3, column "d": "01/02/2024"`, "dates=dmy or dates=mdy"}},
		{file: "d\n13/01/2024\n01/13/2024\n01/02/2024\n", says: []string{"line 3", "line 2", "one way"}},
		{file: "d\n13/01/2024\n", options: ReadOptions{Dates: "mdy"}, says: []string{"line 2", "dates=mdy"}},
		{file: "a;b\n1,234;1\n950;2\n", says: []string{`line 2, column "a": "1,234"`, "decimal=point or decimal=comma"}},
		{file: "a\nBonn\nK\xf6ln\n", says: []string{"line 3", "charset="}},
		{file: "a\x00,\x00b\x00\n\x00", says: []string{"charset="}},
		{file: "a\n\x81\n", options: ReadOptions{Charset: "shift_jis"}, says: []string{"line 2", "charset="}},
		{file: "\xff\xfea\x00\n\x00\x00\xd8b\x00\n\x00", says: []string{"line 2", "not UTF-16"}},
		{file: "\xfe\xff\x00a\x00\n\x00b\x00\n\xdc\x00", says: []string{"line 3", "not UTF-16"}},
		{file: "a\nBonn\nKöln\n", options: ReadOptions{Charset: "US-ASCII"}, says: []string{"line 3", "not US-ASCII"}},
		{options: ReadOptions{Charset: "klingon"}, says: []string{"charset=klingon"}},
		{options: ReadOptions{Dates: "ymd"}, says: []string{"dates must be dmy or mdy"}},
		{options: ReadOptions{Skip: new(-1)}, says: []string{"skip must be"}},
		{file: "size\n1\n", options: ReadOptions{Types: []string{"sise:number"}}, says: []string{`did you mean "size"`}},
		{file: "a\n1\n", options: ReadOptions{Types: []string{"a:words"}}, says: []string{"category"}},
		{file: "a\nx\n", options: ReadOptions{Types: []string{"a:number"}}, says: []string{"line 2", "not a number"}},
	} {
		t.Run(c.file, func(t *testing.T) {
			_, err := Read(strings.NewReader(c.file), c.options)
			mentions(t, err, c.says...)
		})
	}
}

func TestReadPassesOnItsSourcesError(t *testing.T) {
	broken := errors.New("connection lost")
	_, err := Read(io.MultiReader(strings.NewReader("a\n1\n"), iotest.ErrReader(broken)), ReadOptions{})
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}
