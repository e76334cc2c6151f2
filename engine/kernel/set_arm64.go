package kernel

func accelerated() []*Set { return []*Set{{"neon", neon}} }

func (s *Set) sumTile(t *tile, p *product) {
	if s.isa == neon {
		sumTileNEON(t, p)
	} else {
		t.sum(p)
	}
}

//go:noescape
func sumTileNEON(t *tile, p *product)
