//go:build !amd64

package kernel

// EmulatedBFloat16 is for tests, and is nil without AVX-512.
func EmulatedBFloat16() *Set { return nil }
