package landscape

import (
	"fmt"
	"io"
	"math"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

func text(write func(io.Writer) error) string {
	var b strings.Builder
	must(0, write(&b))
	return b.String()
}

func TestJSONAndCSV(t *testing.T) {
	errs := []float64{1, math.NaN(), 1e-7, 4}
	surface := &Grid{X: []float64{0, 0.5}, Y: []float64{-1, 1}, Errors: errs, Notes: Notes{XLabel: "b1", Minimum: &Point{0, 1, 1e-7}}}
	curve := &Grid{X: surface.X, Errors: errs[:2]}
	for want, got := range map[string]string{
		`{"x":[0,0.5],"y":[-1,1],"error":[[1,null],[1e-07,4]],"x_label":"b1","minimum":{"x":0,"y":1,"error":1e-7}}` + "\n": text(surface.WriteJSON),
		`{"x":[0,0.5],"error":[1,null],"x_label":"","minimum":null}` + "\n":                                                text(curve.WriteJSON),
		"x,y,error\n0,-1,1\n0.5,-1,\n0,1,1e-07\n0.5,1,4\n":                                                                 text(surface.WriteCSV),
		"x,error\n0,1\n0.5,\n": text(curve.WriteCSV),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestADamagedGridIsRefused(t *testing.T) {
	stored := must((&Grid{X: []float64{0, 1}, Errors: []float64{2, 3}}).MarshalBinary())
	for n := range stored {
		if new(Grid).UnmarshalBinary(stored[:n]) == nil {
			t.Errorf("read the first %d of %d bytes", n, len(stored))
		}
	}
}

// gnuplot draws g's script as text, runs more commands, and returns the words that they print.
func gnuplot(t *testing.T, g *Grid, more string) []string {
	t.Helper()
	if _, err := exec.LookPath("gnuplot"); err != nil {
		t.Skip("gnuplot is not installed")
	}
	cmd := exec.Command("gnuplot")
	cmd.Dir = t.TempDir()
	cmd.Stdin = strings.NewReader("set terminal svg; set output 'plot.svg'\n" + text(g.WriteGnuplot) + more)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return strings.Fields(string(out))
}

func TestGnuplotDrawsTheScriptAndAgreesWithIt(t *testing.T) {
	for _, section := range []string{andCurve, andSurface} {
		g := mapped(t, gate("and"), config(node(), section))
		var prints strings.Builder
		var want []float64
		for k := 0; k < len(g.Errors); k += 5 { // whole numbers among them
			if want = append(want, g.Errors[k]); g.Curve() {
				fmt.Fprintf(&prints, "print f(%v)\n", g.X[k])
			} else {
				fmt.Fprintf(&prints, "print f(%v,%v)\n", g.X[k%len(g.X)], g.Y[k/len(g.X)])
			}
		}
		words := gnuplot(t, g, prints.String())
		if len(words) != len(want) {
			t.Fatalf("gnuplot printed %q", words)
		}
		for i, word := range words {
			if got := must(strconv.ParseFloat(word, 64)); !near(got, want[i]) {
				t.Fatalf("gnuplot gives %g, want %g", got, want[i])
			}
		}
	}
}

func TestLabelsStayTextInGnuplot(t *testing.T) {
	g := mapped(t, nil, config(nil, `{"expression":"log(x*y)","x":{"steps":5},"y":{"steps":5}}`))
	g.XLabel, g.YLabel = "it's'; print 1; #\nprint 2", "`echo 3` @x \\"
	if words := gnuplot(t, g, ""); len(words) > 0 {
		t.Errorf("gnuplot printed %q", words)
	}
}
