package worker

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/netbreed/netbreed/internal/memory"
	"github.com/netbreed/netbreed/store"
)

// ErrMemory refuses a job that needs more bytes than a worker has.
func ErrMemory(need, have int64) error {
	return store.Errorf(store.TooLarge, "the job needs about %d MB of memory, and a worker has %d MB for jobs; "+
		"use a smaller network, population or table, or a larger machine", need>>20, have>>20)
}

// admission lets jobs reserve memory in order of arrival. They may last for days,
// so they leave some to requests; and small ones never queue behind large ones.
type admission struct {
	pool         *memory.Pool
	most         int64 // for one job, and for the large ones together
	large, small *semaphore.Weighted
}

func newAdmission(pool *memory.Pool) *admission {
	most := pool.Size() / 8 * 7
	return &admission{pool, most, semaphore.NewWeighted(most), semaphore.NewWeighted(most / 16)}
}

// admit waits until need bytes are free, and returns a function that frees them.
func (a *admission) admit(ctx context.Context, need int64) (free func(), err error) {
	need, share := min(need, a.most), a.small
	if need > a.most/32 || !share.TryAcquire(need) {
		share = a.large
		if err := share.Acquire(ctx, need); err != nil {
			return nil, err
		}
	}
	if err := a.pool.Reserve(ctx, need); err != nil {
		share.Release(need)
		return nil, err
	}
	return func() { a.pool.Release(need); share.Release(need) }, nil
}
