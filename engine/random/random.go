// Package random hands out streams of random numbers by address.
//
// A stream follows from a seed and an address such as (generation, member,
// purpose), and from nothing else. Work can therefore run in any order, on
// any machine or after a restart, and still draw the same numbers.
package random

import "math/rand/v2"

// New returns the stream at address under seed.
func New(seed uint64, address ...uint64) *rand.Rand {
	state := Derive(seed, address...)
	stream := new(struct { // one allocation, since a generation takes a stream for every member
		rand   rand.Rand
		source rand.PCG
	})
	stream.source.Seed(state, mix(state))
	stream.rand = *rand.New(&stream.source)
	return &stream.rand
}

// Derive returns a seed of its own for the work at address under seed.
func Derive(seed uint64, address ...uint64) uint64 {
	state := mix(seed)
	for _, part := range address {
		state = mix(state ^ part)
	}
	return state
}

// mix is one step of SplitMix64 (Steele, Lea and Flood, 2014).
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
