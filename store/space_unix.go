//go:build linux || darwin

package store

import (
	"math"

	"golang.org/x/sys/unix"
)

// freeSpace returns the bytes left on the disk that holds path. One that does not tell has no limit.
func freeSpace(path string) int64 {
	var disk unix.Statfs_t
	if unix.Statfs(path, &disk) != nil || disk.Blocks == 0 {
		return math.MaxInt64
	}
	return int64(disk.Bavail * uint64(disk.Bsize))
}
