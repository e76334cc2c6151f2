package problem

import (
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/indices"
)

// mostAdded bounds the features that one column gains.
const mostAdded = 256

// Extend returns m with room for what p's training rows have and m's had not:
// a feature for each new category, and an output for each new class. Their
// weights are 0, so that m's predictions stay the same. If m does not fit p, [Problem.Adopt] will say so.
func (p *Problem) Extend(m *model.Model) *model.Model {
	if !p.Tabular() || !m.Tabular() || len(m.Outputs) != len(p.Outputs) {
		return m
	}
	extended := &model.Model{Network: m.Network.Clone(), Inputs: slices.Clone(m.Inputs), Outputs: slices.Clone(m.Outputs)}
	for _, now := range p.inputs {
		if now.Type == dataset.Category {
			addCategories(extended, now, p.past[now.Name])
		}
	}
	for i, now := range p.Outputs {
		o := &extended.Outputs[i]
		if o.Numeric() && o.Sign != now.Sign {
			o.Sign = 0
		}
		for _, class := range now.Classes {
			if len(o.Classes) > 0 && !slices.Contains(o.Classes, class) {
				o.Classes, o.Positive, o.Threshold = append(slices.Clip(o.Classes), class), "", 0
				addOutput(extended.Network)
			}
		}
		if len(o.Classes) == 2 && now.Positive != "" && now.Positive != o.Positive {
			o.Positive, o.Threshold = now.Positive, 0
		}
	}
	return extended
}

// Extend returns m with room for the categories that are frequent in s's rows, and
// in none of before's. It takes a split by time or by group to have any.
func (s *Sample) Extend(m *model.Model, before *Sample) *model.Model {
	const leastRows, leastShare = 3, 0.002
	extended := &model.Model{Network: m.Network.Clone(), Inputs: slices.Clone(m.Inputs), Outputs: m.Outputs}
	for _, column := range s.Table.Columns {
		if column.Type == dataset.Category {
			now := frequent(&column, s.Rows, max(int(leastShare*float64(s.Len())), leastRows))
			addCategories(extended, dataset.Input{Name: column.Name, Type: column.Type, Format: column.Format, Categories: now}, frequent(&column, before.Rows, 1))
		}
	}
	return extended
}

// frequent returns the categories that at least so many of rows have.
func frequent(column *dataset.Column, rows []int32, least int) (labels []string) {
	counts := make([]int, len(column.Categories))
	for _, row := range rows {
		if level := column.Values[row]; level >= 0 {
			if counts[int(level)]++; counts[int(level)] == least {
				labels = append(labels, column.Categories[int(level)])
			}
		}
	}
	return labels
}

// addCategories makes room in m for each category of now that neither it nor past has: a
// row of the column's embedding if it has one, and a feature of its own.
func addCategories(m *model.Model, now dataset.Input, past []string) {
	// A column that m does not read was constant or was pruned, which its new categories need not be.
	at := slices.IndexFunc(m.Inputs, func(in dataset.Input) bool { return in.Name == now.Name })
	in := dataset.Input{Name: now.Name, Type: now.Type, Format: now.Format, Categories: past}
	if at >= 0 {
		in = m.Inputs[at]
	}
	known := map[string]bool{}
	for _, label := range slices.Concat(in.Categories, past) {
		known[label] = true
	}
	added := slices.DeleteFunc(slices.Clone(now.Categories), func(label string) bool { return known[label] })
	if in.Type != dataset.Category || len(known) == 0 || len(added) == 0 {
		return
	}
	width := in.Width()
	in.Features = slices.Clone(in.Features)
	for i, f := range in.Features {
		if len(f.Levels) > 0 {
			in.Features[i].Levels = slices.Concat(f.Levels, make([]float32, len(added)))
		}
	}
	for i := range min(len(added), mostAdded) {
		in.Features = append(in.Features, dataset.Feature{Kind: dataset.Equals, Index: len(in.Categories) + i})
	}
	in.Categories = slices.Concat(in.Categories, added)
	if at < 0 {
		at, m.Inputs = len(m.Inputs), append(m.Inputs, in)
	}
	m.Inputs[at] = in
	for _, l := range m.Network.FirstLayers() {
		addInputs(l, dataset.Width(m.Inputs[:at])+width, in.Width()-width)
	}
}

// addInputs inserts so many inputs, connected at weight 0.
func addInputs(l *nn.Layer, at, count int) {
	l.KeepInputs(slices.Insert(indices.UpTo(l.Inputs), at, make([]int, count)...))
	for node := range l.Nodes() {
		for input := at; input < at+count; input++ {
			l.SetConnection(node, input, true)
			l.Row(node)[input] = 0
		}
	}
}

// addOutput appends an output that starts all but switched off.
func addOutput(n *nn.Network) {
	const rare = 5 // how far its bias lies below the others
	for _, expert := range n.Experts {
		l := &expert[len(expert)-1]
		node, bias := l.Nodes(), slices.Min(l.Biases)-rare
		l.KeepNodes(append(indices.UpTo(node), 0))
		l.SetConnectivity(node, slices.Repeat([]bool{true}, l.Inputs))
		clear(l.Row(node))
		l.Biases[node] = bias
	}
}
