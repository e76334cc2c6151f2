// Package plot draws what a job found: its progress, its front, how well a
// network fits, where it draws its boundaries, and error landscapes.
//
// A figure is plain data, and [Render] turns it into SVG or PNG. Any data will
// do: values that are not finite leave gaps, long labels are shortened, and
// more points than a picture can show are thinned.
package plot

import (
	"bytes"
	"fmt"
	"image/png"
	"strings"
	"time"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Figure is something that can be drawn.
type Figure interface {
	draw(s *sheet)
}

// A Point is a place on a figure's axes, and the value there.
type Point struct{ X, Y, Z float64 }

// An Axis is one side of a grid.
type Axis struct {
	Label string
	// Values are where the grid was sampled, in order.
	Values []float64
	// Categories, if any, name the values 0, 1, 2 and so on.
	Categories []string
	// Origin, if set, makes the values days since then.
	Origin time.Time
}

// A Format is a kind of image file.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PNG Format = "png"
)

// A Theme is a set of colours.
type Theme string

// The themes.
const (
	Light Theme = "light"
	Dark  Theme = "dark"
)

// Options say how to render. The zero value asks for a light SVG.
type Options struct {
	Format Format
	Theme  Theme
	Small  bool // narrow enough for its text to be read on a phone
}

func (o Options) validate() error {
	if o.Format != "" && o.Format != SVG && o.Format != PNG {
		return fmt.Errorf("format must be svg or png; got %q", o.Format)
	}
	if o.Theme != "" && o.Theme != Light && o.Theme != Dark {
		return fmt.Errorf("theme must be light or dark; got %q", o.Theme)
	}
	return nil
}

// dpi is a PNG's dots per inch.
const dpi = 168

// size returns the size of the figure in points.
func (o Options) size() (width, height vg.Length) {
	if o.Small {
		return 320, 300
	}
	return 450, 312
}

// Render returns f as an image file.
func Render(f Figure, o Options) ([]byte, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	var file bytes.Buffer
	width, height := o.size()
	if o.Format == PNG {
		canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dpi))
		f.draw(newSheet(draw.New(canvas), o.Theme))
		encoder := png.Encoder{CompressionLevel: png.BestSpeed}
		err := encoder.Encode(&file, canvas.Image())
		return file.Bytes(), err
	}
	canvas := vgsvg.New(width, height)
	f.draw(newSheet(draw.New(canvas), o.Theme))
	_, err := canvas.WriteTo(&file)
	return []byte(svgStyle.Replace(file.String())), err
}

// svgStyle sets once, at the root, what gonum repeats or cannot say: round
// joins, and fonts with the metrics of the one that the text was measured in.
// Labels cannot match, since their quotes and brackets are escaped.
var svgStyle = strings.NewReplacer(
	`<svg `, `<svg font-family="Liberation Sans,Arial,Helvetica,sans-serif" stroke-linejoin="round" `,
	`style="font-family:Liberation Sans;font-variant:normal;`, `style="`,
)
