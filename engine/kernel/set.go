// Package kernel holds the vector code.
package kernel

// A Set is the kernels of one instruction set.
type Set struct {
	Name string
}

// Best returns the fastest set that this processor runs.
func Best() *Set { return &Set{Name: "go"} }
