package nn

// KeepNodes makes l consist of the listed nodes, in that order and repeats
// included. For a hidden layer, [Stack.KeepNodes] mends the one above as well.
func (l *Layer) KeepNodes(nodes []int) {
	width := l.Nodes()
	l.Weights = gather(l.Weights, width, l.Inputs, nodes)
	l.Mask = gather(l.Mask, width, l.Inputs, nodes)
	l.Biases = gather(l.Biases, width, 1, nodes)
	l.Functions = gather(l.Functions, width, 1, nodes)
	l.Active = gather(l.Active, width, 1, nodes)
}
