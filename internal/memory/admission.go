package memory

import (
	"context"
	"errors"

	"golang.org/x/sync/semaphore"
)

// ErrNoRoom says that other jobs have the memory, or are waiting for it.
var ErrNoRoom = errors.New("other jobs have the memory")

// An Admission lets jobs reserve from a pool in order of arrival. They may last for
// days, so they leave some of it to requests; and small ones never queue behind large ones.
type Admission struct {
	pool         *Pool
	large, small *semaphore.Weighted
}

// NewAdmission returns the admission of jobs to a pool.
func NewAdmission(pool *Pool) *Admission {
	a := &Admission{pool: pool}
	a.large, a.small = semaphore.NewWeighted(a.Most()), semaphore.NewWeighted(a.Most()/16)
	return a
}

// Most returns the bytes that one job may have, and the large ones together.
func (a *Admission) Most() int64 { return a.pool.Size() / 8 * 7 }

// Admit reserves need bytes, and returns a function that frees them. It waits for
// requests to end, and with wait for jobs too; otherwise it returns [ErrNoRoom].
func (a *Admission) Admit(ctx context.Context, need int64, wait bool) (free func(), err error) {
	need, share := min(need, a.Most()), a.large
	switch {
	case need <= a.Most()/32 && a.small.TryAcquire(need):
		share = a.small
	case wait:
		err = share.Acquire(ctx, need)
	case !share.TryAcquire(need):
		err = ErrNoRoom
	}
	if err != nil {
		return nil, err
	}
	if err := a.pool.Claim(ctx, need); err != nil {
		share.Release(need)
		return nil, err
	}
	return func() { a.pool.Release(need); share.Release(need) }, nil
}
