package plot_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/netbreed/netbreed/engine/plot"
	"github.com/netbreed/netbreed/engine/random"
)

// texts renders f as SVG, checks that it is well-formed and holds only drawing, and returns its labels.
func texts(t *testing.T, f plot.Figure) []string {
	t.Helper()
	svg, err := plot.Render(f, plot.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(svg) > 500_000 {
		t.Errorf("%T takes %d bytes", f, len(svg))
	}
	var labels []string
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return labels
		} else if err != nil {
			t.Fatalf("%T: %v", f, err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "g", "path", "text"}, token.Name.Local) {
				t.Fatalf("%T has an element %s", f, token.Name.Local)
			}
			for _, attribute := range token.Attr {
				if strings.Contains(attribute.Value, "NaN") || strings.Contains(attribute.Value, "Inf") {
					t.Fatalf("%T has %s=%.80q", f, attribute.Name.Local, attribute.Value)
				}
			}
		case xml.CharData:
			if label := strings.TrimSpace(string(token)); label != "" {
				labels = append(labels, label)
			}
		}
	}
}

func TestAnyValuesCanBeDrawn(t *testing.T) {
	values := map[string]func(x, y float64) float64{
		"zero":     func(_, _ float64) float64 { return 0 },
		"constant": func(_, _ float64) float64 { return 0.1 },
		"flat":     func(x, _ float64) float64 { return 1e9 + x*1e-7 },
		"nan":      func(_, _ float64) float64 { return math.NaN() },
		"holes":    func(x, y float64) float64 { return math.Sqrt(x*x+y*y-1) / x },
		"vast":     func(x, y float64) float64 { return math.Exp(300*x) - math.Exp(400*y) },
		"tiny":     func(x, _ float64) float64 { return x * 1e-320 },
	}
	for name, value := range values {
		for _, n := range []int{0, 1, 2, 13} {
			for kind, f := range everyFigure(n, min(n, 3), "title", value) {
				if !slices.Contains(texts(t, f), "title") {
					t.Errorf("%s of %d %s values has no title", kind, n, name)
				}
			}
		}
	}
}

func TestMuchDataMakesModestFiles(t *testing.T) {
	rng := random.New(2)
	for _, f := range everyFigure(300, 40, "noise", func(_, _ float64) float64 { return rng.Float64() }) {
		texts(t, f)
	}
	steps := axis("", 0, 1e6, 1e6).Values
	texts(t, plot.Progress{Steps: steps, Series: []plot.Series{{Values: steps}}})
}

func TestLabelsStayText(t *testing.T) {
	const hostile = `</text><script>&"'`
	for kind, f := range everyFigure(5, 2, hostile, himmelblau) {
		if !slices.Contains(texts(t, f), hostile) {
			t.Errorf("%s lost its title", kind)
		}
	}
	for kind, f := range everyFigure(5, 2, strings.Repeat("\x00\xff\n\ufffe猫é", 2000), himmelblau) {
		if title := texts(t, f)[0]; !strings.Contains(title, "…") || len(title) > 600 {
			t.Errorf("%s has the title %.40q", kind, title)
		}
	}
}

func TestTicksSuitTheirAxis(t *testing.T) {
	days := axis("day", 0, 60, 3)
	days.Origin = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	for want, f := range map[string]plot.Figure{
		"1e-6":       plot.Progress{Steps: []float64{0, 1}, Series: []plot.Series{{Values: []float64{1, 1e-7}}}},
		"0.3":        plot.Response{X: axis("x", 0, 0.6, 2), Z: []float64{5, 6}},
		"2024-01-11": plot.Response{X: days, Z: []float64{1, 2, 3}},
		"15 others":  everyFigure(2, 40, "", himmelblau)["confusion"],
	} {
		if got := texts(t, f); !slices.Contains(got, want) {
			t.Errorf("no label %s among %q", want, got)
		}
	}
}

// A disc of one class inside another must show as a hole, in the right corner of the picture.
func TestRegionsAreWhereTheSharesPutThem(t *testing.T) {
	x, y := axis("x", -1, 1, 41), axis("y", -1, 1, 41)
	outside := func(x, y float64) float64 { return min(1, math.Hypot(x-0.5, y-0.5)/0.7) }
	f := plot.Regions{X: x, Y: y, Names: []string{"blue", "orange"}, Shares: [][]float64{
		over(x, y, func(x, y float64) float64 { return 1 - outside(x, y) }), over(x, y, outside),
	}}
	for _, theme := range []plot.Theme{plot.Light, plot.Dark} {
		file, err := plot.Render(f, plot.Options{Format: plot.PNG, Theme: theme})
		if err != nil {
			t.Fatal(err)
		}
		picture, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		size := picture.Bounds().Size()
		for _, percent := range [][2]int{{75, 33}, {30, 33}, {75, 70}, {30, 70}} {
			r, _, b, _ := picture.At(size.X*percent[0]/100, size.Y*percent[1]/100).RGBA()
			if want := percent == [2]int{75, 33}; (b > r) != want {
				t.Errorf("%s: at %v%%, blue is %t", theme, percent, !want)
			}
		}
	}
}

func TestUnknownOptionsAreNamed(t *testing.T) {
	for field, o := range map[string]plot.Options{"format": {Format: "gif"}, "theme": {Theme: "sepia"}} {
		if _, err := plot.Render(plot.Pareto{}, o); err == nil || !strings.HasPrefix(err.Error(), field) {
			t.Errorf("%+v: %v", o, err)
		}
	}
}

func BenchmarkRender(b *testing.B) {
	figures := everyFigure(201, 3, "label", himmelblau)
	rng := random.New(3)
	steps := axis("", 1, 2000, 2000)
	noisy := func() []float64 {
		return over(steps, plot.Axis{}, func(x, _ float64) float64 { return (1 + rng.Float64()) / x })
	}
	figures["progress"] = plot.Progress{Steps: steps.Values, Series: []plot.Series{{Values: noisy()}, {Values: noisy()}}}
	figures["noise"] = everyFigure(201, 1, "label", func(_, _ float64) float64 { return rng.Float64() })["map"]
	for _, kind := range []string{"progress", "regions", "map", "surface", "noise"} {
		for _, format := range []plot.Format{plot.SVG, plot.PNG} {
			b.Run(kind+"/"+string(format), func(b *testing.B) {
				var file []byte
				for b.Loop() {
					file, _ = plot.Render(figures[kind], plot.Options{Format: format})
				}
				b.ReportMetric(float64(len(file))/1000, "kB")
			})
		}
	}
}
