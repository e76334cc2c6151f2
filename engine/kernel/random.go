package kernel

// hash scrambles a counter, with the middle of Wellons's lowbias32. Its high bits
// are the well mixed ones. Value i of a buffer draws hash(seed+i), so random
// numbers need no state and agree on every set.
func hash(x uint32) uint32 {
	x *= 0x7feb352d
	return (x ^ x>>15) * 0x846ca68b
}

type dropout struct {
	values, slopes []float32
	seed           uint32
	threshold      float32 // a draw below this, as a signed number, drops its value
	scale          float32
}

// Dropout zeroes each value and its slope with probability rate, and scales up
// the rest so that their mean stays. The values are whole vectors.
func (s *Set) Dropout(values, slopes []float32, rate float32, seed uint32) {
	require(whole(values) && len(slopes) >= len(values))
	(&dropout{values, slopes, seed, (rate - 0.5) * (1 << 32), 1 / (1 - rate)}).run(s)
}

func (p *dropout) portable() {
	for i := range p.values {
		keep := p.scale * positive(float32(int32(hash(p.seed+uint32(i))))-p.threshold)
		p.values[i] *= keep
		p.slopes[i] *= keep
	}
}

// Two random bytes less two more are close to normal, with this deviation.
const byteSumDeviation = 147.80054

type noise struct {
	values []float32
	seed   uint32
	scale  float32
}

// Noise adds nearly normal noise of the given standard deviation to values,
// which are whole vectors.
func (s *Set) Noise(values []float32, deviation float32, seed uint32) {
	require(whole(values))
	(&noise{values, seed, deviation / byteSumDeviation}).run(s)
}

func (p *noise) portable() {
	for i := range p.values {
		h := hash(p.seed + uint32(i))
		h ^= h >> 16
		p.values[i] += p.scale * float32(int32(h&0xff+h>>8&0xff-h>>16&0xff-h>>24))
	}
}
