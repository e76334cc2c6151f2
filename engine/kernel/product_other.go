//go:build !arm64

package kernel

func (*Set) sumTile(t *tile, p *product) { t.sum(p) }
