package plot

import (
	"image/color"
	"sort"
	"strings"
	"unicode"

	imagefont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sizes of type, and the blank border of a figure, in points.
const (
	titleSize = 13
	labelSize = 11
	smallSize = 10
	margin    = 12
)

// A sheet is the part of a figure that is still free. The heading, legend and
// colour bar each take a strip of it, and the axes get the rest.
type sheet struct {
	draw.Canvas
	colours
}

func newSheet(c draw.Canvas, t Theme) *sheet {
	s := &sheet{c, t.colours()}
	s.fill(s.paper, s.Path())
	s.Canvas = draw.Crop(c, margin, -margin, margin, -margin)
	return s
}

// heading writes a title, and a line of explanation if there is one.
func (s *sheet) heading(title, note string) {
	bold := s.style(titleSize, s.ink)
	bold.Font.Weight = imagefont.WeightBold
	s.line(bold, title)
	if note != "" {
		s.line(s.style(smallSize, s.muted), note)
	}
	s.Max.Y -= 4
}

func (s *sheet) line(style text.Style, line string) {
	size := style.Font.Size
	s.write(style, vg.Point{X: s.Min.X, Y: s.Max.Y - size/2}, shorten(style, line, s.Size().X))
	s.Max.Y -= size + 4
}

// blank says why there is nothing to see.
func (s *sheet) blank(reason string) {
	s.write(centred(s.style(labelSize, s.muted)), s.Center(), reason)
}

// style returns left-aligned sans-serif text.
func (s *sheet) style(size vg.Length, c color.Color) text.Style {
	return text.Style{
		Color:   c,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: plot.DefaultTextHandler,
	}
}

func centred(style text.Style) text.Style {
	style.XAlign = draw.XCenter
	return style
}

// write draws one line with the middle of its capitals at the height of at.
func (s *sheet) write(style text.Style, at vg.Point, line string) {
	at.Y -= 0.45 * style.Font.Size
	s.FillText(style, at, line)
}

func (s *sheet) fill(c color.Color, path vg.Path) {
	if len(path) > 0 {
		s.SetColor(c)
		s.Fill(path)
	}
}

func pen(c color.Color, thickness vg.Length, dashes ...vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: thickness, Dashes: dashes}
}

// polygon adds a closed shape to path.
func polygon(path vg.Path, corners ...vg.Point) vg.Path {
	path.Move(corners[0])
	for _, corner := range corners[1:] {
		path.Line(corner)
	}
	path.Close()
	return path
}

// shorten makes label one printable line that fits in room. It cuts from the
// middle, since long names often differ only at their ends.
func shorten(style text.Style, label string, room vg.Length) string {
	const longest = 200 // runes; more than a figure is wide
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, label))
	keeping := func(n int) string {
		if n >= len(runes) {
			return string(runes)
		}
		return string(runes[:n-n/3]) + "…" + string(runes[len(runes)-n/3:])
	}
	return keeping(sort.Search(min(len(runes), longest), func(n int) bool { return style.Width(keeping(n+1)) > room }))
}
