//go:build !linux && !darwin

package store

import "math"

func freeSpace(string) int64 { return math.MaxInt64 }
