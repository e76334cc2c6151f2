package plot

import "slices"

// Pareto shows the least error that each size of network reached.
type Pareto struct {
	Title, Note    string
	XLabel, YLabel string
	// Front has sizes as X and errors as Y, smallest first.
	Front []Point
	// Chosen, if set, is the job's result.
	Chosen *Point
}

func (f Pareto) draw(s *sheet) {
	s.heading(f.Title, f.Note)
	undefined := func(p Point) bool { return !finite(p.X) || !finite(p.Y) }
	front := slices.DeleteFunc(Sample(f.Front, MaxMarks), undefined)
	if len(front) == 0 {
		s.blank("No networks to show")
		return
	}
	stair, dot := pen(s.colour(0), 1.4), s.classMark(0, min(radiusFor(len(front)), 3.5))
	best := mark{star(), s.colour(1), s.paper, 4}
	keys := []key{{"best of its size", stair, dot}}
	var chosen []Point
	if f.Chosen != nil && !undefined(*f.Chosen) {
		keys = append(keys, key{name: "chosen", mark: best})
		chosen = []Point{*f.Chosen}
	}
	s.legend(keys...)

	sizes, errs, _ := coordinates(slices.Concat(front, chosen))
	x := fitting(f.XLabel, sizes)
	x.whole = true
	a := s.axes(x, fitting(f.YLabel, errs)).rules()
	stairs := []Point{front[0]}
	for i, p := range front[1:] {
		stairs = append(stairs, Point{X: p.X, Y: front[i].Y}, p)
	}
	a.curve(stair, stairs)
	a.scatter(dot, front...)
	a.scatter(best, chosen...)
}
