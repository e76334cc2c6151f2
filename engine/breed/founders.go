package breed

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

// earlier returns the run that c goes on from, with its last generation fittest first.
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
		if n := g.Network; n.Outputs() != p.OutputWidth() || !p.Tabular() && n.Inputs() != p.InputWidth("") {
			return nil, fmt.Errorf("evolution.from has networks of %d inputs and %d outputs, which do not fit this data; give the same data", n.Inputs(), n.Outputs())
		}
		networks = append(networks, g.Network)
	}
	return networks, err
}

// found settles what the first generation descends from, if not from chance.
func (r *Run) found() error {
	r.Split = r.fingerprint()
	split, genomes, err := r.config.earlier()
	if r.config.Start != nil {
		split, genomes = r.Split, []Genome{{Network: r.config.Start.Network, Recipe: r.recipe(), Seed: 1}}
	}
	// Weights that were learnt on another split have seen what are now test rows.
	leaks := r.problem.Tabular() && len(genomes) > 0 && split != r.Split
	if leaks && len(r.folds) == 1 {
		r.Warnings = append(r.Warnings, "the rows are not divided as in evolution.from, so its shapes and recipes go on but not its weights; give the same data, seed and budget to keep them")
	}
	r.founders = nil
	for i, old := range genomes[:min(len(genomes), *r.config.Evolution.Population)] {
		g, rng := old.Clone(), random.New(r.config.Seed, forFounders, uint64(i))
		g.Recipe = r.recipe()
		for _, gene := range r.space.genes {
			gene.take(&g.Recipe, old.Recipe)
		}
		if v := r.view(g.Recipe.Encoding, 0); leaks || g.Reads != g.Recipe.Encoding || g.Network.Inputs() != v.width {
			g.Network, g.Reads, old.Seed = (&lesson{Run: r, view: v, rng: rng}).redraw(g.Network), g.Recipe.Encoding, 0
		}
		for _, expert := range g.Network.Experts {
			if outputs := expert[len(expert)-1].Functions; r.config.Start == nil {
				copy(outputs, slices.Repeat([]nn.Function{nn.NewFunction(*r.base.Network.Output, *r.base.Network.Temperature)}, len(outputs)))
			}
		}
		r.space.confine(rng, &g)
		g.Seed = old.Seed
		r.founders = append(r.founders, g)
	}
	return err
}

// fingerprint identifies which rows members learn from and are judged on, and what those rows hold.
func (r *Run) fingerprint() uint64 {
	if !r.problem.Tabular() {
		return 0
	}
	hash, first := fnv.New64a(), r.problem.Patterns(r.problem.Fit(dataset.Standard, r.rows[:min(len(r.rows), 64)]), r.rows[:min(len(r.rows), 64)])
	for _, part := range []any{r.rows, r.folds[0].Validation, r.problem.Test, first.X, first.Y} {
		_ = binary.Write(hash, binary.LittleEndian, part) // slices of numbers always fit a hash
	}
	return hash.Sum64()
}
