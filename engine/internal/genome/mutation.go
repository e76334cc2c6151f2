package genome

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/nn"
)

// A change mutates a genome in place, or reports that it does not apply.
type change func(site) bool

// changes names the mutations. All but the first four are the network's edits.
func changes() map[string]change {
	return map[string]change{
		"weights":                   site.perturbWeights,
		"recipe":                    site.changeHyperparameters,
		"add_expert":                site.addExpert,
		"remove_expert":             site.removeExpert,
		string(nn.AddLayer):         site.addLayer,
		string(nn.RemoveLayer):      site.removeLayer,
		string(nn.AddNode):          site.addNodes,
		string(nn.RemoveNode):       site.removeNodes,
		string(nn.AddConnection):    func(s site) bool { return s.connect(true) },
		string(nn.RemoveConnection): func(s site) bool { return s.connect(false) },
		string(nn.SetWeights):       site.setWeights,
		string(nn.SetFunction):      site.setFunction,
		string(nn.SetConnectivity):  site.setConnectivity,
		string(nn.SetThreshold):     site.setThreshold,
		string(nn.Activate):         func(s site) bool { return s.activate(true) },
		string(nn.Deactivate):       func(s site) bool { return s.activate(false) },
	}
}

// Mutations returns the names of the mutations.
func Mutations() []string { return slices.Sorted(maps.Keys(changes())) }

// Mutation returns the operator that makes one of the named mutations, in place.
// A name that is listed twice is drawn twice as often.
func (s *Space) Mutation(names []string) evolve.Mutation[Genome] {
	return mutation{named(names, changes()), s}
}

func named[T any](names []string, all map[string]T) []T {
	picked := make([]T, len(names))
	for i, name := range names {
		picked[i] = all[name]
	}
	return picked
}

type mutation struct {
	changes []change
	space   *Space
}

func (m mutation) Mutate(rng *rand.Rand, g Genome) Genome {
	const tries = 16
	for range tries {
		s := site{rng: rng, space: m.space, genome: &g, stack: &g.Network.Experts[rng.IntN(len(g.Network.Experts))]}
		s.at = rng.IntN(len(*s.stack))
		s.layer = &(*s.stack)[s.at]
		s.node = rng.IntN(s.layer.Nodes())
		if choose(rng, m.changes)(s) {
			break
		}
	}
	return g
}

// A site is a node drawn at random, for a change to work on.
type site struct {
	rng      *rand.Rand
	space    *Space
	genome   *Genome
	stack    *nn.Stack
	layer    *nn.Layer
	at, node int
}

func (s site) hidden() bool { return s.at < len(*s.stack)-1 }

// sigma draws a step size from 0.03 to 3, so that both polishing and leaps happen.
func (s site) sigma() float32 { return float32(0.03 * math.Pow(100, s.rng.Float64())) }

func (s site) noise(sigma float32) float32 { return sigma * float32(s.rng.NormFloat64()) }

// perturbWeights adds Gaussian noise to about a dozen live weights and biases.
func (s site) perturbWeights() bool {
	const moved = 12
	sigma, gap := s.sigma(), max(1, 2*s.genome.Network.Size()/moved)
	next := s.rng.IntN(gap)
	for l := range s.genome.Network.Layers() {
		for ; next < len(l.Weights)+l.Nodes(); next += 1 + s.rng.IntN(gap) {
			switch node, input := next/(l.Inputs+1), next%(l.Inputs+1); {
			case !l.IsActive(node):
			case input == l.Inputs:
				l.Biases[node] += s.noise(sigma)
			case l.Connected(node, input):
				l.Row(node)[input] += s.noise(sigma)
			}
		}
		next -= len(l.Weights) + l.Nodes()
	}
	return true
}

func (s site) changeHyperparameters() bool {
	genes := s.space.Genes
	for again := len(genes) > 0; again; again = s.rng.IntN(3) == 0 {
		choose(s.rng, genes).Mutate(s.rng, &s.genome.Hyperparameters)
	}
	return len(genes) > 0
}

func (s site) addLayer() bool {
	if len(*s.stack)-1 >= s.space.Layers.Max() {
		return false
	}
	s.space.addLayer(s.rng, s.genome, s.stack)
	return true
}

func (s site) removeLayer() bool {
	if !s.hidden() || len(*s.stack)-1 <= s.space.Layers.Min() {
		return false
	}
	s.stack.RemoveLayer(s.at)
	return true
}

// addNodes adds up to half as many again, since one more does little for a wide layer.
func (s site) addNodes() bool {
	if !s.hidden() || s.layer.Nodes() >= s.space.Width(s.at).Max() {
		return false
	}
	room := min(s.space.Width(s.at).Max()-s.layer.Nodes(), 1+s.layer.Nodes()/2)
	s.stack.AddNodes(s.rng, s.at, 1+s.rng.IntN(room), s.layer.Functions[s.node])
	return true
}

func (s site) removeNodes() bool {
	if !s.hidden() || s.layer.Nodes() <= s.space.Width(s.at).Min() {
		return false
	}
	room := min(s.layer.Nodes()-s.space.Width(s.at).Min(), 1+s.layer.Nodes()/3)
	narrow(s.rng, *s.stack, s.at, s.layer.Nodes()-1-s.rng.IntN(room))
	return true
}

// connect adds or removes one of the node's connections.
func (s site) connect(connected bool) bool {
	for _, input := range s.rng.Perm(s.layer.Inputs) {
		if s.layer.Connected(s.node, input) != connected {
			s.layer.SetConnection(s.node, input, connected)
			return true
		}
	}
	return false
}

func (s site) setWeights() bool {
	weights, sigma := make([]float32, s.layer.Inputs), s.sigma()
	for input := range weights {
		if s.layer.Connected(s.node, input) {
			weights[input] = s.noise(sigma)
		}
	}
	s.layer.SetWeights(s.node, weights)
	return true
}

func (s site) setFunction() bool {
	f := choose(s.rng, s.space.Functions)
	if !s.hidden() || f == s.layer.Functions[s.node] {
		return false
	}
	s.layer.SetFunction(s.node, f)
	return true
}

func (s site) setConnectivity() bool {
	mask := make([]bool, s.layer.Inputs)
	for input := range mask {
		mask[input] = s.rng.IntN(4) > 0
	}
	s.layer.SetConnectivity(s.node, mask)
	return true
}

func (s site) setThreshold() bool {
	s.layer.SetThreshold(s.node, s.layer.Threshold(s.node)+s.noise(s.sigma()))
	return true
}

// activate switches one of a hidden layer's nodes on or off.
func (s site) activate(active bool) bool {
	if !s.hidden() {
		return false
	}
	for _, node := range s.rng.Perm(s.layer.Nodes()) {
		if s.layer.IsActive(node) != active {
			s.layer.SetActive(node, active)
			return true
		}
	}
	return false
}
