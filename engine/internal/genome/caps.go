package genome

import (
	"errors"
	"math"

	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/model"
)

// ErrTooBig is the failure of a network that cannot meet the caps.
var ErrTooBig = errors.New("pruning cannot bring the network within evolution.max_parameters and evolution.max_bytes; raise them")

// Caps are hard limits on a network's size. Zero is no limit.
type Caps struct{ Parameters, Bytes int }

// Allow reports whether m is within the caps.
func (c Caps) Allow(m *model.Model) bool { return m.Parameters() <= c.Target(m) }

// Target returns how many parameters a model like m may have.
func (c Caps) Target(m *model.Model) int {
	target := math.MaxInt
	if c.Parameters > 0 {
		target = c.Parameters
	}
	if c.Bytes > 0 {
		if bytes := export.Bytes(m); bytes > c.Bytes {
			const aim = 0.9 // a little low, since bytes fall more slowly than parameters
			target = min(target, int(aim*float64(m.Parameters())*float64(c.Bytes)/float64(bytes)))
		}
	}
	return target
}

// About returns about how many parameters the caps allow.
func (c Caps) About() int {
	const parameterBytes = 5 // a float, and its index in a pruned layer
	most := math.MaxInt
	if c.Parameters > 0 {
		most = c.Parameters
	}
	if c.Bytes > 0 {
		most = min(most, 1+c.Bytes/parameterBytes)
	}
	return most
}

// Rounds returns how many rounds of pruning, each by at most a factor, take a size to a target.
func Rounds(size, target int, factor float64) int {
	return int(max(math.Ceil(math.Log(float64(size)/float64(max(target, 1)))/math.Log(factor)), 0))
}

// Towards returns the size after the first of those rounds, if they all prune by the same factor.
func Towards(size, target int, factor float64) int {
	share := math.Pow(float64(target)/float64(size), 1/float64(max(Rounds(size, target, factor), 1)))
	return max(target, int(share*float64(size)))
}
