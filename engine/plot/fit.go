package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"
)

// Parity shows predicted values against actual ones.
type Parity struct {
	Title, Note string
	Target      string
	// Rows have the actual value as X and the predicted one as Y.
	Rows []Point
}

func (f Parity) draw(s *sheet) {
	s.heading(f.Title, f.Note)
	rows := Sample(f.Rows, MaxMarks)
	actual, predicted, _ := coordinates(rows)
	if spanOf(actual).empty() || spanOf(predicted).empty() {
		s.blank("No rows to show")
		return
	}
	dot, exact := s.classMark(0, radiusFor(len(rows))), pen(s.muted, 1, 4, 3)
	s.legend(key{name: "rows", mark: dot}, key{name: "exact", pen: exact})
	x, y := linear("actual "+f.Target, actual, predicted), linear("predicted "+f.Target, actual, predicted)
	a := s.axes(x, y).rules()
	a.curve(exact, []Point{{X: x.low, Y: x.low}, {X: x.high, Y: x.high}})
	a.scatter(dot, rows...)
}

// Confusion shows how often each class is taken for each other.
type Confusion struct {
	Title, Note string
	Classes     []string
	// Counts is indexed by actual class, then by predicted class.
	Counts [][]int
}

// maxClasses is the most rows of a confusion matrix that can be read.
const maxClasses = 26

func (f Confusion) draw(s *sheet) {
	s.heading(f.Title, f.Note)
	f = f.condensed()
	n := len(f.Classes)
	if n == 0 {
		s.blank("No rows to show")
		return
	}
	whole, topDown := span{-0.5, float64(n) - 0.5}, slices.Clone(f.Classes)
	slices.Reverse(topDown)
	a := s.axes(
		scale{Axis: Axis{Label: "predicted", Categories: f.Classes}, span: whole},
		scale{Axis: Axis{Label: "actual", Categories: topDown}, span: whole})
	a.fill(mix(s.paper, s.rule, 0.35), a.Rectangle.Path())
	cell := a.Size().Scale(1 / vg.Length(n))
	for actual, counts := range f.Counts {
		rows := total(counts)
		for predicted, count := range counts {
			if count == 0 {
				continue
			}
			hue := s.colour(0)
			if predicted != actual {
				hue = s.colour(1)
			}
			strength := 0.1 + 0.9*math.Sqrt(float64(count)/float64(rows))
			x, y := float64(predicted), float64(n-1-actual)
			a.fill(mix(s.paper, hue, strength), a.box(x-0.485, y-0.48, x+0.485, y+0.48))

			style, label := centred(s.style(min(titleSize, 0.8*cell.Y), s.ink)), strconv.Itoa(count)
			style.Font.Size *= min(1, 0.85*cell.X/style.Width(label))
			style.Color = legibleOn(mix(s.paper, hue, strength))
			a.write(style, a.at(x, y), label)
		}
	}
}

// condensed returns f with its rarest classes taken as one, if it has too many.
func (f Confusion) condensed() Confusion {
	n := len(f.Classes)
	if n <= maxClasses {
		return f
	}
	order, rows := picks(n, n), make([]int, n)
	for class, counts := range f.Counts {
		rows[class] = total(counts)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rows[b], rows[a]) })
	place, classes, counts := make([]int, n), make([]string, maxClasses), make([][]int, maxClasses)
	for rank, class := range order {
		place[class] = min(rank, maxClasses-1)
	}
	for rank := range maxClasses {
		classes[rank], counts[rank] = f.Classes[order[rank]], make([]int, maxClasses)
	}
	classes[maxClasses-1] = fmt.Sprintf("%d others", n-maxClasses+1)
	for actual, row := range f.Counts {
		for predicted, count := range row {
			counts[place[actual]][place[predicted]] += count
		}
	}
	f.Classes, f.Counts = classes, counts
	return f
}

func total(counts []int) (sum int) {
	for _, count := range counts {
		sum += count
	}
	return sum
}
