package export

import (
	"fmt"
	"io"
	"strings"

	"github.com/netbreed/netbreed/engine/model"
)

func writeDot(w io.Writer, m *model.Model) {
	const maxNodes, experts = 32, 8 // Graphviz takes minutes over much more
	for _, line := range usage(m, "in", "out", "Draw it with: dot -Tsvg network.dot") {
		fmt.Fprintln(w, comment(line))
	}
	d := newDiagram(m, maxNodes, experts)
	fmt.Fprint(w, `digraph network {
	graph [rankdir=LR, splines=line, outputorder=edgesfirst, ranksep=1.4, nodesep=0.15, fontname=Helvetica, color="#c9d1d9", style=rounded];
	node [shape=box, style="rounded,filled", color="#57606a", fillcolor=white, fontname=Helvetica, fontsize=11, height=0.3];
	edge [arrowhead=none, fontname=Helvetica, fontsize=10, tailport=e, headport=w];
`)
	d.dotNodes(w, d.inputs)
	for i, b := range d.bands {
		if b.name != "" {
			fmt.Fprintf(w, "\tsubgraph cluster_%d {\n\tlabel=%s;\n", i, dotString(b.name))
		}
		for _, t := range b.tiers {
			d.dotNodes(w, t)
		}
		if b.name != "" {
			fmt.Fprintln(w, "\t}")
		}
		for _, t := range b.tiers {
			d.dotEdges(w, t)
		}
	}
	if d.outputs != nil {
		d.dotMixture(w)
	}
	fmt.Fprintln(w, "}")
}

func (d *diagram) dotNodes(w io.Writer, t *tier) {
	fmt.Fprintln(w, "\t{ rank=same;")
	for i, n := range t.nodes {
		var lines []string
		if n.label != "" {
			lines = append(lines, shortened(n.label))
		}
		if n.function != "" {
			lines = append(lines, fmt.Sprintf("%s %+.3g", n.function, n.bias))
		}
		var style string
		if n.inactive {
			style = `, style="rounded,dashed", fontcolor="#8c959f"`
		}
		fmt.Fprintf(w, "\t\t%s_%d [label=%s%s];\n", t.id, i, dotString(strings.Join(lines, "\n")), style)
	}
	if t.more > 0 {
		fmt.Fprintf(w, "\t\t%s_more [label=\"+%d more\", shape=plaintext, style=\"\"];\n", t.id, t.more)
	}
	fmt.Fprintln(w, "\t}")
}

func (d *diagram) dotEdges(w io.Writer, t *tier) {
	if len(t.edges) == 0 { // a layer that is cut off still keeps its place
		fmt.Fprintf(w, "\t%s_0 -> %s_0 [style=invis];\n", t.from.id, t.id)
	}
	for _, e := range t.edges {
		label := "tooltip"
		if d.small() {
			label = "label"
		}
		fmt.Fprintf(w, "\t%s_%d -> %s_%d [color=\"%s%02x\", penwidth=%.2f, %s=\"%.4g\"];\n",
			t.from.id, e.from, t.id, e.to, e.colour(), int(64+191*e.strength), 0.4+2*e.strength, label, e.weight)
	}
}

func (d *diagram) dotMixture(w io.Writer) {
	label := "weighted sum"
	if d.moreExperts > 0 {
		label += "\nwith " + count(d.moreExperts, "more expert")
	}
	fmt.Fprintf(w, "\tsum [label=%s];\n", dotString(label))
	d.dotNodes(w, d.outputs)
	for i, b := range d.bands {
		last, style := b.tiers[len(b.tiers)-1], "solid"
		if i == len(d.bands)-1 {
			style = "dashed"
		}
		for j := range last.nodes {
			fmt.Fprintf(w, "\t%s_%d -> sum [color=\"#8c959f\", style=%s];\n", last.id, j, style)
		}
	}
	for j := range d.outputs.nodes {
		fmt.Fprintf(w, "\tsum -> %s_%d [color=\"#8c959f\"];\n", d.outputs.id, j)
	}
}

// dotString quotes text so that Graphviz finds no escape or entity in it.
func dotString(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace(text) + `"`
}
