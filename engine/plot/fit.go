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
	// Rows have the index of the actual class as X and of the predicted one as Y.
	Rows []Point
}

// maxClasses is the most rows of a confusion matrix that can be read.
const maxClasses = 26

func (f Confusion) draw(s *sheet) {
	s.heading(f.Title, f.Note)
	classes, matrix := f.matrix()
	n := len(classes)
	if n == 0 || len(f.Rows) == 0 {
		s.blank("No rows to show")
		return
	}
	whole, topDown := span{-0.5, float64(n) - 0.5}, slices.Clone(classes)
	slices.Reverse(topDown)
	a := s.axes(
		scale{Axis: Axis{Label: "predicted", Categories: classes}, span: whole},
		scale{Axis: Axis{Label: "actual", Categories: topDown}, span: whole})
	a.fill(mix(s.paper, s.rule, 0.35), a.Path())
	cell := a.Size().Scale(1 / vg.Length(n))
	for actual, counts := range matrix {
		rows := 0
		for _, count := range counts {
			rows += count
		}
		for predicted, count := range counts {
			if count == 0 {
				continue
			}
			hue := s.colour(0)
			if predicted != actual {
				hue = s.colour(1)
			}
			shade := mix(s.paper, hue, 0.1+0.9*math.Sqrt(float64(count)/float64(rows)))
			x, y := float64(predicted), float64(n-1-actual)
			a.fill(shade, a.box(x-0.485, y-0.48, x+0.485, y+0.48))

			style, label := centred(s.style(min(titleSize, 0.8*cell.Y), legibleOn(shade))), strconv.Itoa(count)
			style.Font.Size *= min(1, 0.85*cell.X/style.Width(label))
			a.write(style, a.at(x, y), label)
		}
	}
}

// matrix counts the rows by actual class, then by predicted class. If there are
// too many classes, the rarest are taken as one.
func (f Confusion) matrix() (classes []string, counts [][]int) {
	n := len(f.Classes)
	rows := slices.DeleteFunc(slices.Clone(f.Rows), func(p Point) bool { return !(min(p.X, p.Y) >= 0 && max(p.X, p.Y) < float64(n)) })
	order := picks(n, n)
	if n > maxClasses {
		sizes := make([]int, n)
		for _, row := range rows {
			sizes[int(row.X)]++
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	}
	place := make([]int, n)
	for rank, class := range order {
		place[class] = min(rank, maxClasses-1)
		if rank < maxClasses {
			classes = append(classes, f.Classes[class])
			counts = append(counts, make([]int, min(n, maxClasses)))
		}
	}
	if n > maxClasses {
		classes[maxClasses-1] = fmt.Sprintf("%d others", n-maxClasses+1)
	}
	for _, row := range rows {
		counts[place[int(row.X)]][place[int(row.Y)]]++
	}
	return classes, counts
}
