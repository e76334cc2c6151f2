//go:build !linux && !darwin

package service

import "math"

// systemMemory sets no limit here, which leaves GOMEMLIMIT as the only one.
func systemMemory() int64 { return math.MaxInt64 }
