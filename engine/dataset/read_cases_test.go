package dataset

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// column writes cells as the column v of a file, beside one that is left out.
func column(cells ...string) string {
	return fileOf("v;n", len(cells), func(i int) string { return fmt.Sprint(cells[i], ";", i%2) })
}

func TestReadingsOfAColumn(t *testing.T) {
	const many = "11|12|13|14|15|16|17|18|19|20|21|"
	const manyRead = "11 12 13 14 15 16 17 18 19 20 21 "
	for _, c := range []struct{ cells, want, warning string }{
		{"0|1|2|3+", "category: 0 1 2 3+", "type=v:number"},
		{"1|2|U|2", "category: 1 2 U 2", `line 4, column "v": "U"`},
		{"<1|5|>20|20", "number: 0.5 5 20.5 20", `"<1" as 0.5`},
		{many + "<0.5|≥30|40+", "number: " + manyRead + "0.45 30 40", "bounds"},
		{"<=50K|>50K|<=50K|>50K", "category: <=50K >50K <=50K >50K", ""},
		{"1.5|***|2.5|####", "number: 1.5 _ 2.5 _", ""},
		{"*|**|***", "category: * ** ***", ""},
		{many + "lost|1e39", "number: " + manyRead + "_ _", `"lost" on line 13, "1e39" on line 14; set type=v:category`},
		{"2024-01-31|2024-02-01|2024-02-30", "date: 2024-01-31 2024-02-01 _", "line 4"},
		{"13/01/2024|01/14/2024", "date: 2024-01-13 2024-01-14", "the only way"},
		{"1,5|2.5", "number: 1.5 2.5", "the only way"},
		{"1,234|2,500", "number: 1.234 2.5", "decimal=point"},
		{"$1|€2", "category: $1 €2", "one unit"},
		{"１２.５|7", "number: 12.5 7", ""},
		{"5%|0|7%", "number: 0.05 0 0.07", ""},

		{"74 bhp|103.5 BHP|0|90bhp", "number: 74 103.5 0 90", `"bhp"`},
		{"1,5 kg|12 kg|3", "number: 1.5 12 3", `"kg"`},
		{"USD 5|USD -7", "number: 5 -7", `"USD"`},
		{"5 m|7 m", "number: 5 7", `"m"`},
		{"3 months|1 month|12 months|1 month", "number: 3 1 12 1", `"months"`},
		{"5 ms|7 m|9 ms|3 m", "category: 5 ms 7 m 9 ms 3 m", ""},
		{"5 kg|7 lb|9 kg|3 lb", "category: 5 kg 7 lb 9 kg 3 lb", ""},
		{"2 MW|3 mW|4 MW|5 mW", "category: 2 MW 3 mW 4 MW 5 mW", ""},
		{"500|20k|30k", "category: 500 20k 30k", "type=v:number"},
		{"4th|5th|6th", "category: 4th 5th 6th", ""},

		{"Yes|yes|YES|No|no|Yes", "category: Yes Yes Yes No No Yes", "type=v:category"},
		{"y|Y|n|N", "category: Y Y N N", "more than one case"},
		{"a|A|b|c|d", "category: a A b c d", ""},
		{"hid|hId|had|hAd", "category: hid hId had hAd", ""},
		{"AA|Aa|aa", "category: AA Aa aa", ""},

		{"08:30|23:59:59|3 pm|12:05 AM", "time: 08:30:00 23:59:59 15:00:00 00:05:00", ""},
		{"36:10:00|1h 30m|PT45S|2 days 01:00:00", "time: 36:10:00 01:30:00 00:00:45 49:00:00", ""},
		{"59:30|1:02:03", "time: 00:59:30 01:02:03", "m:ss"},
		{"40:30|38:00", "time: 40:30:00 38:00:00", "h:mm"},
		{"2:1|16:9", "category: 2:1 16:9", ""},

		{"21/7/89|20/6/41", "date: 1989-07-21 2041-06-20", `"20/6/41" was read as 2041-06-20`},
		{"21/7/1989|20/6/2041|3/1/24", "date: 1989-07-21 2041-06-20 2024-01-03", ""},
		{"Jan-05|Feb-27", "date: 2005-01-01 2027-02-01", "four digits"},
		{"Dec-99|Jan-05", "date: 1999-12-01 2005-01-01", ""},
		{"1/1990|10/1990", "date: 1990-01-01 1990-10-01", ""},
		{"1990Q1|1990-Q2|Q3 1990|4Q 1990", "date: 1990-01-01 1990-04-01 1990-07-01 1990-10-01", ""},
		{"1990M01|1990M2|1990 Mar", "date: 1990-01-01 1990-02-01 1990-03-01", ""},
		{"1990-01-01|19900102", "date: 1990-01-01 1990-01-02", ""},
		{"2020-W53|2021W01", "date: 2020-12-28 2021-01-04", ""},
		{"10/03/2004 18.00.00|13/03/2004 19.30.00", "date: 2004-03-10 18:00:00 2004-03-13 19:30:00", ""},
		{"1/250|1/1000|1/2000|1/4000", "category: 1/250 1/1000 1/2000 1/4000", ""},

		{many + "-200|-200|-200.0", "number: " + manyRead + "_ _ _", "-200 in 3 of"},
		{many + "999|999", "number: " + manyRead + "_ _", "type=v:number"},
		{many + "-999", "number: " + manyRead + "_", "has -999"},
		{many + "-150|-200|-200|-200", "number: " + manyRead + "-150 -200 -200 -200", ""},
		{many + "800|999|999", "number: " + manyRead + "800 999 999", ""},
		{many + "0|0|0|-1|-1|-1", "number: " + manyRead + "0 0 0 -1 -1 -1", ""},
		{"9|19|29|49|99|999|999", "number: 9 19 29 49 99 999 999", ""},
	} {
		t.Run(c.cells, func(t *testing.T) {
			file := column(strings.Split(c.cells, "|")...)
			table := throughStore(t, mustRead(t, file, ReadOptions{}))
			if got, _, _ := strings.Cut(describe(table), "; n "); got != "v "+c.want {
				t.Errorf("got  %s\nwant v %s", got, c.want)
			}
			if mentions(t, table.Warnings, c.warning); c.warning == "" && table.Warnings != nil {
				t.Errorf("warnings: %q", table.Warnings)
			}
			like, err := ReadLike(strings.NewReader(file), wantAll(table), ReadOptions{})
			if err != nil || describe(like) != describe(table) {
				t.Errorf("for prediction it gives %v, %v", like, err)
			}
		})
	}
}

func TestAGivenTypeOverridesEachGuess(t *testing.T) {
	for _, c := range []struct{ cells, given, want string }{
		{"0|1|2|3+", "number", "0 1 2 3"},
		{"1|2|U", "Numeric", "1 2 _"},
		{"1|2|3|4|5|999|999", "number", "1 2 3 4 5 999 999"},
		{"74 bhp|80 bhp", "category", "74 bhp 80 bhp"},
		{"Yes|yes", "text", "Yes yes"},
		{"1990Q1|19900402", "date", "1990-01-01 1990-04-02"},
		{"5 m|7 m", "time", "00:05:00 00:07:00"},
	} {
		table := mustRead(t, column(strings.Split(c.cells, "|")...), ReadOptions{Types: []string{"v:" + c.given}})
		mentions(t, describe(table), ": "+c.want+";")
	}
}

func TestShapesOfFile(t *testing.T) {
	for _, c := range []struct {
		name, file    string
		options       ReadOptions
		want, warning string
	}{
		{name: "no header", file: "1,x\n2,y\n", want: "column_1 number: 1 2; column_2 category: x y", warning: "header=true"},
		{name: "no header, and no numbers", file: "red,x\nblue,y\nred,x\n", want: "column_1 category: red blue red; column_2 category: x y x", warning: "header=true"},
		{name: "dates as names", file: "land,2020-01-22\nA,5\nB,3\n", want: "land category: A B; 2020-01-22 number: 5 3"},
		{name: "units", file: "a,b,c\nmm,g,\n1,1,x\n2,2,y\n", want: "a number: 1 2; b number: 1 2; c category: x y", warning: "skipped line 2 below the header"},
		{name: "a rare class first", file: "a,b\nU,x\n1,y\n2,x\n", want: "a category: U 1 2; b category: x y x", warning: "type=a:number"},
		{name: "two headers", file: "L,,R,\nx,y,x,y\n1,2,3,4\n5,6,7,8\n", want: "x number: 1 5; y number: 2 6; x_2 number: 3 7; y_2 number: 4 8", warning: `"y_2"`},
		{name: "names that are taken", file: "a,a,a_2\n1,2,3\n4,5,6\n", want: "a number: 1 4; a_3 number: 2 5; a_2 number: 3 6", warning: `"a_3"`},
		{name: "short rows", file: "a,b,c\n1,2,3\n4,5\n6\n", want: "a number: 1 4 6; b number: 2 5 _; c number: 3 _ _", warning: "lines 3, 4: fewer"},
		{name: "long rows", file: "a,b\n1,2\n3,4,5\n6,7\n", options: ReadOptions{LongRows: "drop"}, want: "a number: 1 6; b number: 2 7", warning: "line 3: more"},
		{name: "spaces", file: " 0.5  18\t1\n12.25   0 2\n", want: "column_1 number: 0.5 12.25; column_2 number: 18 0; column_3 number: 1 2", warning: "header=true"},
		{name: "R's table", file: "\"x\" \"town\"\n\"1\" 5 \"New York\"\n\"2\" 7 \"Ulm\"\n", want: "column_1 ignored: 1 2; x number: 5 7; town category: New York Ulm", warning: "an id"},
		{name: "one column with spaces", file: "full name\nAnn Lee\nBo Chen\n", want: "full name category: Ann Lee Bo Chen", warning: "one column"},
		{name: "one column with units", file: "top power\n74 bhp\n80 bhp\n", want: "top power number: 74 80", warning: "one column"},
		{name: "one column of addresses", file: "street\n5 Mill Lane\n7 High Street\n", want: "street category: 5 Mill Lane 7 High Street", warning: "one column"},
		{name: "totals", file: "a,b\nx,1\ny,3\nTotal,4\nAverage,2\n", want: "a category: x y; b number: 1 3", warning: "totals=keep"},
		{name: "totals with no label", file: "a,b\nx,1\ny,2\nx,4\ny,1\n,8\n", want: "a category: x y x y; b number: 1 2 4 1", warning: "line 6"},
		{name: "options as typed", file: "a|b\n01/02/2024|1.234\n02/02/2024|5\n", options: ReadOptions{Dates: "DD/MM/YYYY", Separator: "|", Decimal: ","}, want: "a date: 2024-02-01 2024-02-02; b number: 1234 5"},
		{name: "more options as typed", file: "a:b\n01/02/2024:1\n02/02/2024:5\n", options: ReadOptions{Dates: "%m/%d/%Y", Separator: ":"}, want: "a date: 2024-01-02 2024-02-02; b number: 1 5"},
	} {
		t.Run(c.name, func(t *testing.T) {
			table := mustRead(t, c.file, c.options)
			if got := describe(table); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if mentions(t, table.Warnings, c.warning); c.warning == "" && table.Warnings != nil {
				t.Errorf("warnings: %q", table.Warnings)
			}
			checkTable(t, table)
		})
	}
}

func TestCodesAndIDsAreToldFromAmounts(t *testing.T) {
	const rows = 4000
	rng := rand.New(rand.NewPCG(9, 10))
	drawn := func(distinct int, value func() int) func(int) string {
		pool := make([]int, distinct)
		for i := range pool {
			pool[i] = value()
		}
		return func(int) string { return strconv.Itoa(pool[rng.IntN(distinct)]) }
	}
	fiveDigits := func() int { return 10_000 + rng.IntN(90_000) }
	for _, c := range []struct {
		name string
		cell func(i int) string
		want Type
	}{
		{"district", drawn(800, fiveDigits), Category},
		{"zipcode", drawn(70, func() int { return 98_001 + rng.IntN(100) }), Category},
		{"account_code", drawn(14, func() int { return 4000 + rng.IntN(1000) }), Category},
		{"diagnosis", func(i int) string { return strings.Repeat("V", min(i%50, 1)^1) + strconv.Itoa(100+i*7%601) }, Category},
		{"EmployeeNumber", func(i int) string { return strconv.Itoa(2*i + i%2) }, Ignored},
		{"ORDERNUMBER", drawn(300, func() int { return 10_100 + rng.IntN(400) }), Ignored},
		{"instant", func(i int) string { return strconv.Itoa(1 + i + i/1000) }, Ignored},
		{"mixed currencies", func(i int) string { return fmt.Sprint([]string{"$", "€"}[i%2], i) }, Ignored},

		{"unrounded", drawn(100*rows, fiveDigits), Number},
		{"rounded", drawn(300, func() int { return fiveDigits() / 50 * 50 }), Number},
		{"dense", func(int) string { return strconv.Itoa(50_000 + int(100*rng.NormFloat64())) }, Number},
		{"converted", drawn(2000, func() int { return int(453.59 * float64(100+rng.IntN(100))) }), Number},
		{"income", drawn(400, fiveDigits), Number},
		{"lines_of_code", drawn(400, func() int { return 100 + rng.IntN(900) }), Number},
		{"Reynolds number", func(int) string { return strconv.Itoa(rng.IntN(1e6)) }, Number},
		{"ORDERLINENUMBER", drawn(18, func() int { return rng.IntN(18) }), Number},
	} {
		table := mustRead(t, fileOf(c.name+",a,b", rows, func(i int) string { return fmt.Sprint(c.cell(i), ",", i%2, ",", i%3) }), ReadOptions{})
		if got := table.Columns[0].Type; got != c.want || (got == Number) != (table.Warnings == nil) {
			t.Errorf("%s is a %s, want %s: %q", c.name, got, c.want, table.Warnings)
		}
	}
}

func TestAZeroAmongUnixTimesLeavesThemTheirPrecision(t *testing.T) {
	for _, fraction := range []string{"", ".25"} {
		c := mustRead(t, fileOf("at", 3000, func(i int) string {
			if i == 2000 {
				return "0"
			}
			return fmt.Sprint(1_700_000_000+i*7%300, fraction)
		}), ReadOptions{}).Columns[0]
		if c.Missing != 1 || c.Values[2999] != 2999*7%300 {
			t.Errorf("%d are missing, and the last is %v from %v", c.Missing, c.Values[2999], c.Offset)
		}
	}
}

func TestTimesOfDayAreToldFromDurations(t *testing.T) {
	table := mustRead(t, "start,lap time,wait\n08:30,1:35,26:00:00\n23:10,1:32,02:00:00\n", ReadOptions{})
	for i, want := range []struct {
		clock   bool
		seconds float32
	}{{true, 8.5 * 3600}, {false, 95}, {false, 26 * 3600}} {
		if c := table.Columns[i]; c.Format.TimeOfDay() != want.clock || c.Values[0] != want.seconds {
			t.Errorf("%s is %+v, and starts with %v", c.Name, c.Format, c.Values[0])
		}
	}
}

func TestRowsForPredictionKeepToTheTrainingFile(t *testing.T) {
	want := wantAll(mustRead(t, "power,fuel\n74 bhp,Diesel\n80 bhp,Petrol\n", ReadOptions{}))
	table, err := ReadLike(strings.NewReader("power,fuel\n\n90,DIESEL\n\n95 bhp,petrol\n\n"), want, ReadOptions{})
	if err != nil || describe(table) != "power number: 90 95; fuel category: Diesel Petrol" {
		t.Fatalf("got %v, %v", table, err)
	}
	mentions(t, table.Warnings, "lines 2, 4: empty", "keep=")
	table, err = ReadLike(strings.NewReader("power,fuel\n70 kW,Diesel\n90,Petrol\n"), want, ReadOptions{})
	if err != nil || describe(table) != "power number: _ 90; fuel category: Diesel Petrol" {
		t.Fatalf("got %v, %v", table, err)
	}
	mentions(t, table.Warnings, "not a number in bhp", `"70 kW" on line 2`)
}

// The first version made categories of much that now has a reading of its own.
func TestColumnsOfTheFirstVersionReadRowsAsTheyDid(t *testing.T) {
	want := []Wanted{
		{Name: "power", Type: Category, Categories: []string{"74 bhp", "80 bhp"}},
		{Name: "at", Type: Category, Categories: []string{"08:30", "8:30"}},
		{Name: "ok", Type: Category, Categories: []string{"No", "Yes", "yes"}},
		{Name: "kids", Type: Category, Categories: []string{"3", "3+"}},
		{Name: "zip", Type: Number},
		{Name: "level", Type: Number},
	}
	table, err := ReadLike(strings.NewReader("power,at,ok,kids,zip,level\n80 bhp,8:30,yes,3+,98178,-200\n74,08:30:00,no,3.0,98125,999\n"), want, ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"[1 2]", "[1 2]", "[2 3]", "[1 0]", "[98178 98125]", "[-200 999]"} {
		if got := fmt.Sprint(table.Columns[i].Values); got != want {
			t.Errorf("%s is %s, want %s", table.Columns[i].Name, got, want)
		}
	}
}

func TestExamplesAndRange(t *testing.T) {
	table := mustRead(t, "x,day,at,town\n0.1,2004-03-10 18:00:00,08:30,Ulm\n,2001-01-01,09:00,Ulm\n-3,2001-01-01,07:00,Bonn\n", ReadOptions{})
	for i, want := range []string{
		"[0.1 -3] -3 0.1", "[2004-03-10 18:00:00 2001-01-01] 2001-01-01 2004-03-10 18:00:00", "[08:30:00 09:00:00] 07:00:00 09:00:00", "[Ulm Bonn] <nil> <nil>",
	} {
		least, greatest := table.Columns[i].Range()
		if got := fmt.Sprintf("%v %v %v", table.Columns[i].Examples(2), least, greatest); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// FuzzReadings holds every reading to this: what was read from a column, a row of it gives again for prediction.
func FuzzReadings(f *testing.F) {
	for _, seed := range []string{
		"0|1|3+|<0.5|>=20", "74 bhp|1,5 bhp|USD 5|R$ 7|5 m²", "08:30|3 pm|1:23.4|-36:10:00", "1h 30m|P1DT2H|2 days 01:00:00", "1/1990|1990Q1|1990M01|2020-W53",
		"10/03/2004 18.00.00|13/03/2004", "Yes|yes|No|É|é", "1|2|3|4|5|6|-200|-200|-200|999|***", "V56|E888|V1|V2|250.1",
	} {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, cells string, given uint8) {
		o := ReadOptions{Header: new(true), Separator: ";", Skip: new(0), Totals: keepTotals}
		if types := []Type{Number, Date, Time, Category}; given > 0 && int(given) <= len(types) {
			o.Types = []string{"v:" + string(types[given-1])}
		}
		file := column(strings.Split(strings.NewReplacer("\n", "", "\r", "", ";", "", `"`, "").Replace(cells), "|")...)
		table, err := Read(strings.NewReader(file), o)
		if err != nil {
			return
		}
		checkTable(t, table)
		like, err := ReadLike(strings.NewReader(file), wantAll(table)[:1], o)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := fmt.Sprint(like.Columns[0].Values), fmt.Sprint(table.Columns[0].Values); got != want {
			t.Fatalf("for prediction it gives %s, and in training %s as %+v", got, want, table.Columns[0].Wanted())
		}
	})
}
