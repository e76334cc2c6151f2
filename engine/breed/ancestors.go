package breed

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"

	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

// earlier returns the last generation, fittest first, and the split of the run that c goes on from.
func (c *Config) earlier() (genomes []Genome, split uint64, err error) {
	if c.Population == nil {
		return nil, 0, nil
	}
	if genomes, split, err = genome.LastGeneration(c.Population); err == nil && genomes == nil {
		err = errors.New("evolution.from names a job that did not finish a generation; name another, or leave it out")
	}
	return genomes, split, err
}

// ancestors returns the networks that c goes on from, if they suit p.
func (c *Config) ancestors(p *problem.Problem) ([]*nn.Network, error) {
	if c.Start != nil {
		return []*nn.Network{c.Start.Network}, nil
	}
	genomes, _, err := c.earlier()
	var networks []*nn.Network
	for _, g := range genomes {
		n := g.Network
		const mismatch = "evolution.from has networks of %d %s, and this data has %d; give the same data"
		switch {
		case n.Outputs() != p.OutputWidth():
			return nil, fmt.Errorf(mismatch, n.Outputs(), "outputs", p.OutputWidth())
		case !p.Tabular() && n.Inputs() != p.InputWidth(""): // on a table, inputs can be drawn anew
			return nil, fmt.Errorf(mismatch, n.Inputs(), "inputs", p.InputWidth(""))
		}
		networks = append(networks, n)
	}
	return networks, err
}

// inherit sets the ancestors of the first generation, if the run goes on from a network or a job.
// A genome's seed marks it as trained, so that it is first scored as it is.
func (r *textbook) inherit() error {
	r.split = r.fingerprint()
	genomes, split, err := r.config.earlier()
	if r.config.Start != nil {
		genomes, split = []Genome{{Network: r.config.Start.Network, Seed: 1}}, r.split
	}
	// Weights that were learnt on another split have seen what are now test rows.
	leaks := r.problem.Tabular() && len(genomes) > 0 && split != r.split
	if leaks && split != 0 { // a search on a table stores no weights, and so no split
		r.Warnings = append(r.Warnings, "the rows are not divided as in evolution.from, so its shapes go on but not its weights; "+
			"give the same data and seed to keep them")
	}
	for i, old := range genomes[:min(len(genomes), r.cycle.Size)] {
		rng, g := random.New(r.config.Seed, forAncestors, uint64(i)), Genome{Network: old.Network.Clone(), Seed: old.Seed}
		if leaks || g.Network.Inputs() != r.data().Inputs {
			var shapes [][]int
			for _, expert := range g.Network.Experts {
				shapes = append(shapes, expert.Hidden())
			}
			g = Genome{Network: r.build(rng, shapes)}
		}
		for i := 0; r.config.Start == nil && i < len(g.Network.Experts); i++ {
			expert := g.Network.Experts[i]
			expert[len(expert)-1].SetFunctions(nn.NewFunction(*r.base.Network.Output, *r.base.Network.Temperature))
		}
		r.space.Confine(rng, &g)
		r.ancestors = append(r.ancestors, g)
	}
	return err
}

// fingerprint identifies which rows members learn from, and what those rows hold.
func (r *textbook) fingerprint() uint64 {
	if !r.problem.Tabular() {
		return 0
	}
	const hashedRows = 64 // whose cells stand for the rest
	data, hash := r.data(), fnv.New64a()
	rows := min(data.Len(), hashedRows)
	for _, part := range []any{r.problem.Train, r.problem.Test, data.X[:rows*data.Inputs], data.Y[:rows*data.Outputs]} {
		_ = binary.Write(hash, binary.LittleEndian, part) // slices of numbers always fit a hash
	}
	return hash.Sum64()
}
