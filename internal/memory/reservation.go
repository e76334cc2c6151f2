package memory

import (
	"context"
	"time"

	"github.com/netbreed/netbreed/internal/apperr"
)

const (
	// loadWait is how long a request waits for the memory to load a table or a network.
	loadWait = 10 * time.Second
	// smallLoad is the bytes that a load may take without reserving, so that large work cannot starve it.
	smallLoad = 256 << 10
)

var errTaken = apperr.Errorf(apperr.Busy, "jobs and other requests take up the memory; send this one again when they are done")

// A Reservation is the memory that one request holds in a pool.
type Reservation struct {
	pool *Pool
	held int64
}

// NewReservation returns an empty reservation, which the caller must free.
func (p *Pool) NewReservation() *Reservation { return &Reservation{pool: p} }

// Grow raises the reservation to size bytes. It never waits, since requests that each held a part could deadlock.
func (r *Reservation) Grow(size int64) error {
	switch {
	case size <= r.held:
	case size > r.pool.size:
		return apperr.Errorf(apperr.TooLarge, "the body needs more than the %d MB of memory that the service has for it; "+
			"send fewer rows or columns, or use a larger machine", r.pool.size>>20)
	case !r.pool.TryReserve(size - r.held):
		return errTaken
	default:
		r.held = size
	}
	return nil
}

// Add waits a while for the bytes that a load from the database will take, and adds them.
func (r *Reservation) Add(ctx context.Context, bytes int64) error {
	if bytes <= smallLoad {
		return nil
	}
	if total := r.pool.size; r.held+bytes > total {
		return apperr.Errorf(apperr.TooLarge, "this needs about %d MB of memory, and the service has %d MB; use a larger machine", (r.held+bytes)>>20, total>>20)
	}
	// Other requests may be waiting for the same load, so cancelling this one must not fail it.
	waiting, stop := context.WithTimeout(context.WithoutCancel(ctx), loadWait)
	defer stop()
	if r.pool.Reserve(waiting, bytes) != nil {
		return errTaken
	}
	r.held += bytes
	return nil
}

// Free gives the memory back.
func (r *Reservation) Free() {
	r.pool.Release(r.held)
	r.held = 0
}

type contextKey struct{}

// NewContext returns a context in which loads from the database are added to r.
func NewContext(ctx context.Context, r *Reservation) context.Context {
	return context.WithValue(ctx, contextKey{}, r)
}

// FromContext returns the reservation of ctx, or nil. A job's has none, as it reserves all its memory first.
func FromContext(ctx context.Context) *Reservation {
	r, _ := ctx.Value(contextKey{}).(*Reservation)
	return r
}
