package breed

import (
	"context"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// assemble spends spare time on training the leader again from other random
// numbers, on each fold and on all rows. Their errors partly cancel, so their
// average may earn its size. First is the refit of start that is already made.
func (r *Run) assemble(ctx context.Context, start Genome, keep bool, first ladder) error {
	seats := r.seats(ctx, start)
	if seats < 2 {
		return nil
	}
	// Row 0 learns from all rows, and each row after it from a fold.
	members := [][]*nn.Network{{first.rungs[0]}}
	for _, n := range r.Leader.Networks {
		members = append(members, []*nn.Network{n})
	}
	lessons := make([]*lesson, len(members)*(seats-1))
	trained := make([]*nn.Network, len(lessons))
	learn := func(ctx context.Context, i int) (err error) {
		g, row, warm := start, i/(seats-1), keep
		if row == 0 {
			lessons[i] = new(*first.lesson)
		} else {
			g, warm = r.Leader.Start, r.inherits(r.Leader.Start)
			lessons[i] = r.lesson(g, row-1, forCommittee)
		}
		lessons[i].rng, lessons[i].spent = random.New(g.Seed, forCommittee, uint64(i)), spent{}
		if g, err = lessons[i].develop(ctx, g, warm); err == nil {
			trained[i] = g.Scored()
		}
		return fatal(err)
	}
	err := r.leaving(ctx, 0, func(ctx context.Context) error { return r.machine.For(ctx, len(lessons), learn) })
	if err != nil || slices.Contains(trained, nil) {
		return err
	}

	committees := make([]*nn.Network, len(members))
	for row := range members {
		committees[row] = average(append(members[row], trained[row*(seats-1):][:seats-1]...))
	}
	for _, l := range lessons {
		r.Spent.add(l.spent)
	}
	return r.admitCommittee(ctx, first.lesson, committees[0], committees[1:])
}

// admitCommittee puts the committee of l on the front if it beats the answer, and
// makes it the answer if it earns its size. Witnesses are those of the folds.
func (r *Run) admitCommittee(ctx context.Context, l *lesson, whole *nn.Network, witnesses []*nn.Network) (err error) {
	const price = 0.015 // four times the parameters must lower the error by 2%
	squares := make([]float64, len(witnesses))
	for fold, n := range witnesses {
		if squares[fold], err = r.view(l.recipe.Encoding, fold).judge(ctx, fold, n); err != nil {
			return err
		}
	}
	p := point{Network: whole, Sight: l.view.sight, Parameters: l.view.parameters(whole), Error: r.meanError(squares)}
	single := r.Answer.Point
	if !(p.Error < single.Error) || l.allowance(whole) < whole.Parameters() {
		return nil
	}
	r.Front = r.Front.with(p)
	earned := p.Error*math.Pow(float64(p.Parameters)/float64(single.Parameters), price) < single.Error
	if earned && r.pointFitness(p, l.recipe) > r.pointFitness(single, l.recipe) {
		r.Answer = &answer{Point: p, Recipe: l.recipe, Witnesses: witnesses}
	}
	return nil
}

// seats returns how many members a committee can have, within the time, the ranges and the caps.
func (r *Run) seats(ctx context.Context, start Genome) int {
	const most = 4
	n := r.Leader.Tried.Scored()
	if r.Answer == nil || r.holdsOut || n.Gate != nil || len(n.Experts[0]) == 1 || !r.completed(&r.Leader) {
		return 1
	}
	seats := min(most, r.mostParameters()/n.Parameters())
	for layer, nodes := range r.Leader.Start.Network.Experts[0].Hidden() {
		seats = min(seats, r.space.width(layer).Max()/nodes)
	}
	if seats < 2 {
		return 1
	}
	each := r.cost(start, len(r.learnable)) + r.foldCost(r.Leader.Start)*float64(len(r.folds))
	return int(min(float64(seats), 1+r.workLeft(ctx)/each))
}

// average returns one plain network whose output nodes get the mean of the net
// inputs of members, which must be equally deep. Its hidden layers hold theirs
// side by side, with no connection from one member to another.
func average(members []*nn.Network) *nn.Network {
	depth := len(members[0].Experts[0])
	stack := make(nn.Stack, depth)
	for at := range stack {
		parts := make([]nn.Layer, len(members))
		for i, member := range members {
			parts[i] = member.Experts[0][at]
		}
		stack[at] = abreast(parts, at == 0, at == depth-1)
	}
	return nn.Plain(stack...)
}

// abreast joins layers side by side. They may share their inputs, or their nodes, which then take the mean.
func abreast(parts []nn.Layer, sharedInputs, sharedNodes bool) nn.Layer {
	var inputs, nodes int
	firstInput, firstNode := make([]int, len(parts)), make([]int, len(parts))
	for i, part := range parts {
		if !sharedInputs {
			firstInput[i] = inputs
		}
		if !sharedNodes {
			firstNode[i] = nodes
		}
		inputs, nodes = firstInput[i]+part.Inputs, firstNode[i]+part.Nodes()
	}
	share := float32(1)
	if sharedNodes {
		share /= float32(len(parts))
	}

	joined := nn.NewLayer(nil, inputs, nodes, nn.Function{}, 0)
	joined.Mask = make([]bool, inputs*nodes)
	for i, part := range parts {
		for node := range part.Nodes() {
			to := firstNode[i] + node
			joined.SetFunction(to, part.Functions[node])
			joined.SetActive(to, part.IsActive(node))
			joined.Biases[to] += share * part.Biases[node]
			for input, w := range part.Row(node) {
				at := to*inputs + firstInput[i] + input
				joined.Weights[at], joined.Mask[at] = share*w, part.Connected(node, input)
			}
		}
	}
	return joined
}
