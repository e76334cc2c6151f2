// Package kernel holds the vector code that networks run on.
//
// Values are kept as [unit][batch] in a [Matrix], with the batch in the vector
// lanes, so that one strided [Product] serves the forward pass, the input
// gradient and the weight gradient. Each kernel exists in Go, and in assembly
// that the program in gen writes for each instruction set.
//
// Kernels panic if a buffer is too short, and allocate nothing but to grow [Pairs].
package kernel

//go:generate go run -C gen .

import (
	"fmt"
	"strings"
)

// A Set is the kernels of one instruction set. It is safe for concurrent use.
// Different sets may round differently.
type Set struct {
	Name     string
	isa      isa
	bfloat16 *bfloat16Kernels // nil if it has none
}

type isa int

const (
	portable isa = iota
	neon
	avx2
	avx512
)

// Available returns the sets that this processor runs, fastest first.
func Available() []*Set { return append(accelerated(), &Set{Name: "go", isa: portable}) }

// Best returns the fastest set that this processor runs.
func Best() *Set { return Available()[0] }

// Named returns the set called name, or the best one for "auto".
func Named(name string) (*Set, error) {
	var names []string
	for _, s := range Available() {
		if name == s.Name || name == "auto" {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return nil, fmt.Errorf("kernel %q does not run on this processor; use auto, %s", name, strings.Join(names, ", "))
}

// require guards the assembly, which checks no bounds of its own.
func require(fits bool) {
	if !fits {
		panic("kernel: buffers do not fit the operation")
	}
}
