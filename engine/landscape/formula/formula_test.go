package formula_test

import (
	"fmt"
	"math"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/landscape/formula"
)

func Example() {
	e, err := formula.Parse("e^(-x^2) + y/2")
	if err != nil {
		panic(err)
	}
	text, _ := e.Format(formula.Gnuplot, 80)
	fmt.Println(text)
	fmt.Println(formula.Compile(e).At(0, 3))
	// Output:
	// exp(-x**2) + y*1.0/2
	// 2.5
}

// samples are formulas with their values at x = 3 and y = 2.
var samples = map[string]float64{
	"1/2 + x/y":                        2,
	"-x^2":                             -9,
	"(-x)**2":                          9,
	"y^x^y":                            512,
	"(y^x)^y":                          64,
	"y^-x":                             0.125,
	"x^7 - y^0.5":                      2187 - math.Sqrt2,
	"x - (y - 1) - -1":                 3,
	"x/(y*4)/+2":                       3.0 / 16,
	"x/y*3":                            4.5,
	"e^x^y / e":                        math.Exp(8),
	"exp(y)^2":                         math.Exp(4),
	"sin(pi/y) + cos(0)":               2,
	"max(x, y)/min(x, y)":              1.5,
	"floor(x/y)/ceil(1.5) + abs(-x)/y": 2,
	"(x>y)/2 + (x<=y)":                 0.5,
	"x>y && y>=2 ? 1e-3 : 2":           0.001,
	"(x==y || 0.5) * (x != y)":         1,
	"(x-y ? 1 : 2.5)/2":                0.5,
	"log(e) + log10(100) + sqrt(x+1)":  5,
	"atan2(y, x) + tanh(1) + erf(0)":   math.Atan2(2, 3) + math.Tanh(1),
	"1000000*x/7000000":                3.0 / 7,
}

func parse(t testing.TB, text string) *formula.Expr {
	t.Helper()
	e, err := formula.Parse(text)
	if err != nil {
		t.Fatalf("%s %v", text, err)
	}
	return e
}

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-12*math.Abs(want) }

func TestValuesSurviveBothNotations(t *testing.T) {
	for text, want := range samples {
		plain, _ := parse(t, text).Format(formula.Plain, 200)
		gnuplot, _ := parse(t, text).Format(formula.Gnuplot, 200)
		for _, text := range []string{text, plain, gnuplot} {
			if got := formula.Compile(parse(t, text)).At(3, 2); !near(got, want) {
				t.Errorf("%s = %g, want %g", text, got, want)
			}
		}
	}
}

func TestGnuplotAgreesAtWholeNumbers(t *testing.T) {
	if _, err := exec.LookPath("gnuplot"); err != nil {
		t.Skip("gnuplot is not installed")
	}
	for text, want := range samples {
		text, _ = parse(t, text).Format(formula.Gnuplot, 200)
		out, err := exec.Command("gnuplot", "-e", "f(x,y) = "+text+"; print f(3,2)").CombinedOutput()
		if got, _ := strconv.ParseFloat(strings.TrimSpace(string(out)), 64); err != nil || !near(got, want) {
			t.Errorf("gnuplot says that %s is %s (%v), want %g", text, out, err, want)
		}
	}
}

func TestGridSharesWorkWithoutChangingValues(t *testing.T) {
	xs, ys := make([]float64, 300), []float64{-1, 0.5, 2}
	for i := range xs {
		xs[i] = float64(i) / 50
	}
	for text, f := range map[string]func(x, y float64) float64{
		"sin(x)*exp(y) + (x+y)^3 + sin(x) + 2^3": func(x, y float64) float64 {
			return math.Sin(x)*math.Exp(y) + (x+y)*(x+y)*(x+y) + math.Sin(x) + 8
		},
		"x": func(x, _ float64) float64 { return x },
		"y": func(_, y float64) float64 { return y },
		"7": func(_, _ float64) float64 { return 7 },
	} {
		values := make([]float64, len(xs)*len(ys))
		formula.Compile(parse(t, text)).Grid(values, xs, ys)
		for k, got := range values {
			if x, y := xs[k%len(xs)], ys[k/len(xs)]; !near(got, f(x, y)) {
				t.Fatalf("%s at (%g, %g) = %g, want %g", text, x, y, got, f(x, y))
			}
		}
	}
}

func TestSumMergesLikeTerms(t *testing.T) {
	x, y, n := formula.Variable("x"), formula.Variable("y"), formula.Number
	bump := func() *formula.Expr { return formula.Apply("/", n(1), formula.Sum(n(1), formula.Square(x))) }
	for want, e := range map[string]*formula.Expr{
		"2*y + x":    formula.Sum(y, x, y),
		"0.3 - x":    formula.Sum(n(0.1), formula.Negative(x), n(0.2)),
		"0":          formula.Sum(x, formula.Product(x, n(-1)), formula.Product(n(0), y)),
		"3*x + 2":    formula.Sum(x, formula.Product(n(2), formula.Sum(x, n(1)))),
		"-3/(1+x^2)": formula.Sum(bump(), formula.Product(n(-4), bump())),
	} {
		if got, _ := e.Format(formula.Plain, 80); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		" ":         "is empty",
		"x +":       "cannot be read",
		"2x":        "cannot be read at character",
		"x // 2":    "divide with /",
		"z":         `names "z"`,
		"foo(x)":    "the functions are abs, acos",
		"len(x)":    `calls "len"`,
		"sin(x, y)": "it takes 1",
		"x % 2":     "operator %",
		"1 < x < 2": "chains comparisons",
		"x ?: y":    "not arithmetic",
		`x + "a"`:   "not arithmetic at character 5",
		strings.Repeat("x+", formula.MaxLength/2) + "x": "at most 65536 bytes",
		strings.Repeat("-", formula.MaxDepth) + "x":     "at most 100 levels",
		strings.Repeat("(", formula.MaxLength):          "nesting depth",
	} {
		if _, err := formula.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: got %v, want %q", text, err, want)
		}
	}
}

func TestLongestSumIsNotDeep(t *testing.T) {
	const terms = formula.MaxLength / 2
	if got := formula.Compile(parse(t, strings.Repeat("x+", terms-1)+"x")).At(1, 0); got != terms {
		t.Errorf("got %g, want %d", got, terms)
	}
}

func TestFormatGivesUpOnWhatDoublesWithEachLevel(t *testing.T) {
	e := parse(t, strings.Repeat("max(y,", 90)+"x"+strings.Repeat(")", 90))
	if _, ok := e.Format(formula.Gnuplot, formula.MaxLength); ok {
		t.Error("2^90 terms fitted")
	}
}

func FuzzParse(f *testing.F) {
	for text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := formula.Parse(text)
		if err != nil {
			return
		}
		e.Format(formula.Gnuplot, formula.MaxLength)
		plain, ok := e.Format(formula.Plain, formula.MaxLength)
		again, err := formula.Parse(plain)
		if !ok || err != nil && strings.Contains(err.Error(), "levels deep") {
			return
		}
		if err != nil {
			t.Fatalf("%s, written as %s, %v", text, plain, err)
		}
		want, got := formula.Compile(e).At(0.7, -1.3), formula.Compile(again).At(0.7, -1.3)
		if got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
			t.Fatalf("%s = %g, but %s = %g", text, want, plain, got)
		}
	})
}
