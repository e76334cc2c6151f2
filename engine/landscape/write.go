package landscape

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/v1"
)

// A writer streams a grid's text. Like its buffer, it keeps the first error for Flush.
type writer struct{ *bufio.Writer }

func newWriter(w io.Writer) writer { return writer{bufio.NewWriterSize(w, 64<<10)} }

func (w writer) text(s string) { _, _ = w.WriteString(s) }

// number writes v, or undefined in place of NaN.
func (w writer) number(v float64, undefined string) {
	if math.IsNaN(v) {
		w.text(undefined)
		return
	}
	_, _ = w.Write(strconv.AppendFloat(w.AvailableBuffer(), v, 'g', -1, 64))
}

// join writes values with separator between them.
func (w writer) join(values []float64, separator, undefined string) {
	for i, v := range values {
		if i > 0 {
			w.text(separator)
		}
		w.number(v, undefined)
	}
}

func (w writer) jsonList(before string, values []float64) {
	w.text(before + "[")
	w.join(values, ",", "null")
	w.text("]")
}

// WriteJSON writes the grid and its notes as one JSON object.
func (g *Grid) WriteJSON(to io.Writer) error {
	notes, err := json.Marshal(g.Notes)
	if err != nil {
		return err
	}
	w := newWriter(to)
	w.jsonList(`{"x":`, g.X)
	if g.Curve() {
		w.jsonList(`,"error":`, g.Errors)
	} else {
		w.jsonList(`,"y":`, g.Y)
		before := `,"error":[`
		for row := range slices.Chunk(g.Errors, len(g.X)) {
			w.jsonList(before, row)
			before = ","
		}
		w.text("]")
	}
	fmt.Fprintf(w, ",%s\n", notes[1:])
	return w.Flush()
}

// WriteCSV writes one line for each point: x, y unless it is a curve, and the
// error, which is empty where it is undefined.
func (g *Grid) WriteCSV(to io.Writer) error {
	w := newWriter(to)
	if g.Curve() {
		w.text("x,error\n")
	} else {
		w.text("x,y,error\n")
	}
	g.writePoints(w, ",", "", "")
	return w.Flush()
}

// writePoints writes a line for each point, and afterRow after each value of y.
func (g *Grid) writePoints(w writer, separator, undefined, afterRow string) {
	for j := range max(len(g.Y), 1) {
		for i, x := range g.X {
			if g.Curve() {
				w.join([]float64{x, g.At(i, j)}, separator, undefined)
			} else {
				w.join([]float64{x, g.Y[j], g.At(i, j)}, separator, undefined)
			}
			w.text("\n")
		}
		w.text(afterRow)
	}
}

// WriteGnuplot writes a script that holds all its data and draws the landscape
// on whichever terminal is set. It defines the closed form, if any, as f.
func (g *Grid) WriteGnuplot(to io.Writer) error {
	w := newWriter(to)
	w.text("# An error landscape. Draw it with: gnuplot -persist FILE\n")
	plot, variables, style, errorAxis := "splot", "x,y", "pm3d", "z"
	if g.Curve() {
		plot, variables, style, errorAxis = "plot", "x", "lines linewidth 2", "y"
	}
	if g.Expression != nil {
		fmt.Fprintf(w, "f(%s) = %s\n", variables, g.Expression.Gnuplot)
	}
	fmt.Fprintf(w, "set xlabel %s noenhanced\n", quote(g.XLabel))
	if !g.Curve() {
		fmt.Fprintf(w, "set ylabel %s noenhanced\n", quote(g.YLabel))
		w.text("set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725')\n")
	}
	fmt.Fprintf(w, "set %slabel 'error' rotate by 90\n", errorAxis)

	w.text("$grid << END\n")
	g.writePoints(w, " ", "NaN", "\n")
	w.text("END\n")
	parts := []string{"$grid with " + style + " notitle"}
	path := func(name, title, style string, points ...Point) {
		if len(points) == 0 {
			return
		}
		fmt.Fprintf(w, "$%s << END\n", name)
		for _, p := range points {
			if g.Curve() {
				fmt.Fprintln(w, p.X, p.Error)
			} else {
				fmt.Fprintln(w, p.X, p.Y, p.Error)
			}
		}
		w.text("END\n")
		parts = append(parts, fmt.Sprintf("$%s with %s title '%s'", name, style, title))
	}
	path("descent", "gradient descent", "linespoints pointtype 7 pointsize 0.5 linecolor '#56b4e9'", g.Descent...)
	path("search", "genetic algorithm", "linespoints pointtype 6 linecolor '#e69f00'", g.Search...)
	if g.Minimum != nil {
		path("minimum", "minimum", "points pointtype 7 pointsize 1.5 linecolor '#d55e00'", *g.Minimum)
	}
	fmt.Fprintf(w, "%s %s\n", plot, strings.Join(parts, ", \\\n    "))
	return w.Flush()
}

// quote makes text a gnuplot string. In single quotes nothing is substituted,
// and only a quote or a line break could end the string.
func quote(text string) string {
	text = strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
