package breed

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

// earlier returns the split and the last generation, fittest first, of the run that c goes on from.
func (c *Config) earlier() (split uint64, genomes []Genome, err error) {
	if c.Population == nil {
		return 0, nil, nil
	}
	s, err := decode(c.Population)
	if err != nil {
		return 0, nil, err
	}
	if s.Population == nil {
		return 0, nil, errors.New("evolution.from names a job that did not finish a generation; name another, or leave it out")
	}
	for _, i := range s.Population.Ranking() {
		genomes = append(genomes, s.Population.Members[i].Genome)
	}
	return s.Split, genomes, nil
}

// ancestors returns the networks that c goes on from, if they suit p.
func (c *Config) ancestors(p *problem.Problem) ([]*nn.Network, error) {
	if c.Start != nil {
		return []*nn.Network{c.Start.Network}, nil
	}
	_, genomes, err := c.earlier()
	var networks []*nn.Network
	for _, g := range genomes {
		n := g.Network
		reads := p.Tabular() || n.Inputs() == p.InputWidth("") // on a table, inputs can be drawn anew
		if !reads || n.Outputs() != p.OutputWidth() {
			return nil, fmt.Errorf("evolution.from has networks of %d inputs and %d outputs, which do not fit this data; give the same data", n.Inputs(), n.Outputs())
		}
		networks = append(networks, n)
	}
	return networks, err
}

// found settles what the first generation descends from, if not from chance.
func (r *Run) found() error {
	r.Split = r.fingerprint()
	split, genomes, err := r.config.earlier()
	if err != nil {
		return err
	}
	if r.config.Start != nil {
		split, genomes = r.Split, []Genome{{Network: r.config.Start.Network, Recipe: r.recipe(), Seed: 1}}
	}
	// Weights that were learnt on another split have seen what are now test rows.
	leaks := r.problem.Tabular() && len(genomes) > 0 && split != r.Split
	if leaks && len(r.folds) == 1 {
		r.Warnings = append(r.Warnings, "the rows are not divided as in evolution.from, so its shapes and recipes go on but not its weights; "+
			"give the same data, seed and budget to keep them")
	}
	r.founders = make([]Genome, min(len(genomes), *r.config.Evolution.Population))
	for i := range r.founders {
		r.founders[i] = r.founder(random.New(r.config.Seed, forFounders, uint64(i)), genomes[i], leaks)
	}
	return nil
}

// founder brings a genome of an earlier run into this one's space. It keeps its
// weights, and the seed that marks it as trained, only if they are of use here.
func (r *Run) founder(rng *rand.Rand, old Genome, leaks bool) Genome {
	g := old.Clone()
	g.Recipe, g.Seed = r.recipe(), old.Seed
	for _, gene := range r.space.genes {
		gene.take(&g.Recipe, old.Recipe)
	}
	v := r.view(g.Recipe.Encoding, 0)
	if leaks || g.Reads != g.Recipe.Encoding || g.Network.Inputs() != v.width {
		g = Genome{Network: r.redraw(rng, v, g.Network), Recipe: g.Recipe, Reads: g.Recipe.Encoding}
	}
	if r.config.Start == nil {
		output := nn.NewFunction(*r.base.Network.Output, *r.base.Network.Temperature)
		for _, expert := range g.Network.Experts {
			setFunctions(&expert[len(expert)-1], output)
		}
	}
	r.space.confine(rng, &g)
	return g
}

// fingerprint identifies which rows members learn from and are judged on, and what those rows hold.
func (r *Run) fingerprint() uint64 {
	if !r.problem.Tabular() {
		return 0
	}
	const hashedRows = 64 // whose cells stand for the rest
	head := r.rows[:min(len(r.rows), hashedRows)]
	first := r.problem.Patterns(r.problem.Fit(dataset.Standard, head), head)
	hash := fnv.New64a()
	for _, part := range []any{r.rows, r.folds[0].Validation, r.problem.Test, first.X, first.Y} {
		_ = binary.Write(hash, binary.LittleEndian, part) // slices of numbers always fit a hash
	}
	return hash.Sum64()
}
