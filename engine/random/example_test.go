package random_test

import (
	"fmt"

	"github.com/netbreed/netbreed/engine/random"
)

// A stream depends on its address, and not on what was drawn before.
func Example() {
	const seed, generation = 1, 7
	first := random.New(seed, generation, 0).Uint64()
	other := random.New(seed, generation, 1).Uint64()
	again := random.New(seed, generation, 0).Uint64()
	fmt.Println(first == other, first == again)
	// Output: false true
}
