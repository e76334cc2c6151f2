package export

import (
	"fmt"
	"html"
	"io"
	"math"
	"strings"

	"github.com/netbreed/netbreed/engine/model"
)

const svgStyle = `text{font:13px system-ui,-apple-system,"Segoe UI",Helvetica,Arial,sans-serif;fill:#1f2328;dominant-baseline:central}
.title{font-size:17px;font-weight:600}.note{font-size:12px;fill:#59636e}.band{font-size:12px;font-weight:600;fill:#59636e}
.figure{font-size:11px}
path{fill:none;stroke-linecap:round}.join{stroke:#8c959f;stroke-width:1.5}.gather{stroke:#b7bfc7}.off{stroke-dasharray:3 4}
circle{fill:#fff;stroke:#424a53;stroke-width:1.5}.named{fill:#dde7f0}circle.off{stroke:#8c959f}`

func writeSVG(w io.Writer, m *model.Model) {
	const maxNodes, experts = 16, 4
	l := newLayout(newDiagram(m, maxNodes, experts))
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f">`+"\n", l.width, l.height)
	fmt.Fprintf(w, "<title>%s</title>\n<desc>%s</desc>\n<style>%s</style>\n",
		html.EscapeString(title(m)), html.EscapeString(strings.Join(usage(m, "in", "out"), "\n")), svgStyle)
	fmt.Fprintln(w, `<rect width="100%" height="100%" rx="8" fill="#fff"/>`)
	text(w, point{margin, margin + 6}, "title", "start", title(m))
	text(w, point{margin, margin + 29}, "note", "start", summary(m))
	for _, b := range l.boxes {
		fmt.Fprintf(w, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="10" fill="#f6f8fa" stroke="#d8dee4"/>`+"\n", b.x, b.y, b.width, b.height)
	}
	for _, t := range l.tiers {
		l.drawEdges(w, t)
	}
	if l.outputs != nil {
		l.drawMixture(w)
	}
	for _, t := range l.tiers {
		l.drawNodes(w, t)
	}
	l.drawLegend(w)
	fmt.Fprintln(w, "</svg>")
}

func title(m *model.Model) string {
	switch {
	case len(m.Outputs) == 1:
		return "Network for " + shortened(printable(m.Outputs[0].Name))
	case m.Network.Gate != nil:
		return "Modular network"
	}
	return "Network"
}

func text(w io.Writer, at point, class, anchor, words string) {
	fmt.Fprintf(w, `<text x="%.1f" y="%.1f" class="%s" text-anchor="%s">%s</text>`+"\n", at.x, at.y, class, anchor, html.EscapeString(words))
}

// figure prints v in the few characters that fit in a node.
func figure(v float32) string {
	if size := math.Abs(float64(v)); size < 10 {
		return fmt.Sprintf("%.2f", v)
	} else if size >= 1000 {
		return fmt.Sprintf("%.0e", v)
	}
	return fmt.Sprintf("%.3g", v)
}

// curve returns a path that leaves a and reaches b level.
func curve(a, b point) string {
	return fmt.Sprintf("M%.1f %.1fC%.1f %.1[2]f %.1[3]f %.1[5]f %.1[4]f %.1[5]f", a.x, a.y, (a.x+b.x)/2, b.x, b.y)
}

// along returns the point at share t of the way along the curve from a to b.
func along(a, b point, t float64) point {
	return point{a.x + (b.x-a.x)*(1.5*t*(1-t)+t*t*t), a.y + (b.y-a.y)*t*t*(3-2*t)}
}

func (l *layout) drawEdges(w io.Writer, t *tier) {
	// The more lines there are, the further the weak ones fade.
	space := min(math.Sqrt(16/float64(len(t.edges)*len(l.bands))), 1)
	for _, e := range t.edges {
		emphasis := math.Pow(e.strength, 3-2*space)
		fmt.Fprintf(w, `<path d="%s" stroke="%s" stroke-width="%.2f" opacity="%.2f"><title>%.4g</title></path>`+"\n",
			curve(l.node(t.from, e.from), l.node(t, e.to)), e.colour(), 0.5+0.5*space+(0.8+1.4*space)*emphasis, 0.45*space+0.55*emphasis, e.weight)
	}
	if !l.small() {
		return
	}
	for _, e := range t.edges {
		share := 0.7 // near the end where the lines are fewer, and so further apart
		if len(t.from.nodes) > len(t.nodes) {
			share = 0.3
		}
		at := along(l.node(t.from, e.from), l.node(t, e.to), share)
		fmt.Fprintf(w, `<rect x="%.1f" y="%.1f" width="40" height="15" rx="7" fill="#fff" stroke="%s" stroke-width=".6"/>`+"\n", at.x-20, at.y-7.5, e.colour())
		text(w, at, "figure", "middle", figure(e.weight))
	}
}

func (l *layout) drawNodes(w io.Writer, t *tier) {
	for i, n := range t.nodes {
		at, class, tip, radius := l.node(t, i), "", n.label, l.radius
		if n.function != "" {
			tip = strings.TrimSpace(fmt.Sprintf("%s node %d: %s, bias %.4g", n.label, n.start, n.function, n.bias))
		} else {
			radius = plainRadius
		}
		if n.inactive {
			class = "off"
		} else if n.label != "" {
			class = "named"
		}
		fmt.Fprintf(w, `<circle cx="%.1f" cy="%.1f" r="%g" class="%s"><title>%s</title></circle>`+"\n", at.x, at.y, radius, class, html.EscapeString(tip))
		if l.small() && n.function != "" && !n.inactive {
			text(w, at, "figure", "middle", figure(n.bias))
		}
		if t == l.inputs {
			text(w, point{at.x - radius - 8, at.y}, "", "end", shortened(n.label))
		} else if n.label != "" {
			text(w, point{at.x + radius + 8, at.y}, "", "start", shortened(n.label))
		}
	}
	first := l.node(t, 0)
	text(w, point{first.x, first.y - l.radius - 14}, "note", "middle", t.caption)
	if t.more > 0 {
		text(w, l.node(t, len(t.nodes)), "note", "middle", fmt.Sprintf("+%d more", t.more))
	}
}

// drawMixture names the bands, and joins them through the sum to the outputs.
func (l *layout) drawMixture(w io.Writer) {
	for i, b := range l.boxes {
		name, class := l.bands[i].name, "join"
		if i == len(l.boxes)-1 {
			class = "join off"
		} else if i == len(l.boxes)-2 && l.moreExperts > 0 {
			name += fmt.Sprintf(" (+%d more)", l.moreExperts)
		}
		text(w, point{b.x + b.width - 12, b.y + 15}, "band", "end", name)
		last := l.bands[i].tiers[len(l.bands[i].tiers)-1]
		exit := point{b.x + b.width, l.middles[last].y}
		for j := range last.nodes {
			fmt.Fprintf(w, `<path d="%s" class="gather"/>`+"\n", curve(l.node(last, j), exit))
		}
		fmt.Fprintf(w, `<path d="%s" class="%s"/>`+"\n", curve(exit, l.sum), class)
	}
	for i := range l.outputs.nodes {
		fmt.Fprintf(w, `<path d="%s" class="join"/>`+"\n", curve(l.sum, l.node(l.outputs, i)))
	}
	fmt.Fprintf(w, `<circle cx="%.1f" cy="%.1f" r="17"><title>the experts' outputs, weighted by the gate</title></circle>`+"\n", l.sum.x, l.sum.y)
	text(w, l.sum, "title", "middle", "Σ")
}

func (l *layout) drawLegend(w io.Writer) {
	at := point{margin, l.height - margin}
	for _, key := range [][2]string{{positiveColour, "positive weight"}, {negativeColour, "negative weight"}} {
		fmt.Fprintf(w, `<path d="M%.1f %.1fh20" stroke="%s" stroke-width="3"/>`+"\n", at.x, at.y, key[0])
		text(w, point{at.x + 28, at.y}, "note", "start", key[1])
		at.x += 140
	}
	note := "thicker lines are stronger"
	if l.small() {
		note = "nodes show their bias"
	}
	text(w, at, "note", "start", note)
}
