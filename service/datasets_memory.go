package service

import (
	"context"

	"github.com/netbreed/netbreed/engine/dataset"
)

// budgeted has a file's table charged, as it grows, to the memory for reading
// files. The caller must call free when it is done with the table.
func (s *Service) budgeted(ctx context.Context, o dataset.ReadOptions) (_ dataset.ReadOptions, free func()) {
	var held int64
	o.Grown = func(size int64) error {
		switch {
		case size <= held:
		case size > s.self.Memory:
			return Errorf(TooLarge, "the table needs more than the %d MB of memory that the service has for it; "+
				"send fewer rows or columns, or use a larger machine", s.self.Memory>>20)
		// Files that waited, each holding a part, could wait for each other for ever.
		case !s.reading.TryAcquire(size - held):
			return Errorf(Busy, "other files that are being read take up the memory; send this one again when they are done")
		default:
			held = size
		}
		return ctx.Err()
	}
	return o, func() { s.reading.Release(held) }
}
