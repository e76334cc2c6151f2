package dataset

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/v1"
)

// trained has a decimal comma, the day first, a mark of its own, and categories spelt like numbers and booleans.
func trained(t *testing.T) []Wanted {
	const file = "size;day;zip;open\n1,5;13/02/2024;07;TRUE\nlost;14/02/2024;8;FALSE\n"
	return wantAll(throughStore(t, mustRead(t, file, ReadOptions{Missing: []string{"lost"}})))
}

func TestAQuestionOfEmptyCellsKeepsItsPlace(t *testing.T) {
	const header, row, blank = "size,day,zip,open\n", "1,2024-03-01,8,TRUE\n", ",,,\n"
	for file, want := range map[string]string{
		header + row + blank + row + blank + blank + row: "size number: 1 _ 1 _ _ 1;",
		header + blank + row:                             "size number: _ 1;",
		header + row + "\n" + row + row + blank:          "size number: 1 1 1;",
		header + row + blank + "Source: the survey\n":    "size number: 1;",
	} {
		table, err := ReadLike(strings.NewReader(file), trained(t), ReadOptions{})
		if err != nil {
			t.Fatalf("%q: %v", file, err)
		}
		if got := describe(table); !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %s, want %s", file, got, want)
		}
	}

	const blanks = 200_000 // over several blocks
	table, err := ReadLike(strings.NewReader(header+row+strings.Repeat(blank, blanks)+row), trained(t), ReadOptions{})
	if err != nil || table.Rows != blanks+2 || table.Columns[0].Values[blanks+1] != 1 {
		t.Errorf("a long gap is misread: %v", err)
	}
	_, err = ReadLike(strings.NewReader(header+strings.Repeat(blank, 10*blanks)+row), trained(t), ReadOptions{})
	if !errors.Is(err, ErrTooLarge) {
		t.Errorf("an endless gap gives %v", err)
	}
}

func TestReadLike(t *testing.T) {
	for _, c := range []struct{ file, want, err string }{
		{file: "size;day;zip;open\n1,234;01/02/2024;8;TRUE\n", want: "size number: 1.234; day date: 2024-02-01; zip category: 8; open category: TRUE"},
		{file: "OPEN,extra,Zip,day,size\nfalse,?,07,2024-03-01,1.234\n", want: "size number: 1.234; day date: 2024-03-01; zip category: 07; open category: FALSE"},
		{file: "size,day,zip,open\nlost,NA,NA,\n", want: "size number: _; day date: _; zip category: _; open category: _"},
		{file: "size,day,zip,open\n1,01/02/2024,7,x\n2,01/13/2024,8.0,x\n", want: "size number: 1 2; day date: 2024-01-02 2024-01-13; zip category: 7 8; open category: x x"},
		{file: "size;day;zip;open\n1.234;2024-03-01;8;TRUE\n", err: "decimal=point"},
		{file: "size,day,zip,open\nbig,2024-03-01,8,TRUE\n", want: "size number: _; day date: 2024-03-01; zip category: 8; open category: TRUE"},
		{file: "size,day,zip,open\nbig,2024-03-01,8,TRUE\nsmall,2024-03-01,8,TRUE\n", err: `line 2, column "size": "big" is not a number`},
		{file: "size,day,open\n1,2024-03-01,TRUE\n", err: `no column "zip"`},
	} {
		t.Run(c.file, func(t *testing.T) {
			table, err := ReadLike(strings.NewReader(c.file), trained(t), ReadOptions{})
			if c.err != "" {
				mentions(t, err, c.err)
			} else if err != nil {
				t.Fatal(err)
			} else if got := describe(table); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestReadLikeKeepsTheScale(t *testing.T) {
	for _, c := range []struct {
		training, file string
		options        ReadOptions
		want           float32 // in the last row
	}{
		{training: "a;b\n1,5;1\n2,5;2\n", file: "a\n3,5\n", want: 3.5},
		{training: "a\n1.5\n2.5\n", file: "a\n\"\"\n3\n", want: 3},
		{training: "a\n2024-01-01\n2024-01-05\n", file: "a\n2023-12-30 12:00\n", want: -1.5},
		{training: "a\n1700000001\n1700000009\n", file: "a\n0\n1700000004\n", want: 3},
		{training: "a\nred\ngreen\n", file: "a\nred\n", want: 1},
		{training: "a\nred\ngreen\n", file: "a\nblue\n", want: 2},
		{training: "1,x\n2,y\n", options: ReadOptions{Header: new(false)}, file: "5,x\n", want: 5},
	} {
		table, err := ReadLike(strings.NewReader(c.file), wantAll(mustRead(t, c.training, c.options))[:1], ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		rows := strings.Count(c.file, "\n")
		if c.options.Header == nil {
			rows--
		}
		if got := table.Columns[0].Values; len(got) != rows || got[rows-1] != c.want {
			t.Errorf("%q gives %v, want %v last", c.file, got, c.want)
		}
	}
}

func TestPlainRecordsAgreeWithTheLongWay(t *testing.T) {
	want := wantAll(mustRead(t, "n,at,day,sex\n1,1700000001,2024-01-01,f\n2,1700000005,2024-01-09,m\n", ReadOptions{}))
	rows := []map[string]any{
		{"n": 1.234, "at": json.Number("1700000003"), "day": "2024-02-01 06:00", "sex": "m"},
		{"n": json.Number("-2e3"), "at": nil, "day": nil, "sex": nil},
	}
	long, err := readRecords(rows, want)
	if err != nil {
		t.Fatal(err)
	}
	if short := plainRecords(rows, want); fmt.Sprint(short) != fmt.Sprint(long) {
		t.Errorf("got  %v\nwant %v", short, long)
	}
}

func TestFromRecords(t *testing.T) {
	for _, c := range []struct{ rows, want, err string }{
		{rows: `[{"size":1.234,"day":"01/02/2024","zip":7,"open":true}, {"SIZE":"lost","day":null,"zip":"8","open":false,"extra":[]}]`,
			want: "size number: 1.234 _; day date: 2024-02-01 _; zip category: 07 8; open category: TRUE FALSE"},
		{rows: `[{"size":"1,234","day":20240131,"zip":9,"open":null}]`, want: "size number: 1.234; day date: 2024-01-31; zip category: 9; open category: _"},
		{rows: `[{"size":1,"day":null,"zip":8,"open":true}, {"size":1,"day":null,"zip":8}]`, err: `rows[1]: there is no column "open"`},
		{rows: `[{}]`, err: `rows[0]: there is no column "size"`},
		{rows: `[{"size":true,"day":null,"zip":8,"open":true}]`, err: `rows[0], column "size": "true" is not a number`},
		{rows: `[{"size":1e300,"day":null,"zip":8,"open":true}]`, err: "3.4e38"},
		{rows: `[{"size":[1],"day":null,"zip":8,"open":true}]`, err: `"size" must be a number`},
	} {
		for _, useNumber := range []bool{false, true} {
			decoder := json.NewDecoder(strings.NewReader(c.rows))
			if useNumber {
				decoder.UseNumber()
			}
			var rows []map[string]any
			if err := decoder.Decode(&rows); err != nil {
				t.Fatal(err)
			}
			table, err := FromRecords(rows, trained(t))
			if c.err != "" {
				mentions(t, err, c.err)
			} else if err != nil {
				t.Error(err)
			} else if got := describe(table); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		}
	}
	_, err := FromRecords([]map[string]any{{"x": 1}}, []Wanted{{Name: "x", Type: Number}, {Name: "X", Type: Number}})
	mentions(t, err, `both "x" and "X"`)
}

func TestAColumnReadOnItsOwnIsMadeLikeAnother(t *testing.T) {
	table := mustRead(t, "zip,days,town\n98178,999,Ulm\n98125,3,Bonn\n", ReadOptions{})
	for i := range table.Columns {
		c := &table.Columns[i]
		*c = *c.Like(Wanted{Name: c.Name, Type: Number, Format: Format{Mark: 999}})
	}
	if got, want := describe(table), "zip number: 98178 98125; days number: _ 3; town category: Ulm Bonn"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
