package worker

import (
	"context"
	"errors"
	"time"

	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

const retryInterval = 250 * time.Millisecond

// retry calls try until the database has answered it, so that work outlasts an outage.
func retry(ctx context.Context, try func() error) error {
	// An error of no known kind may be transient too, as a timeout is.
	for unknownErrors := 8; ; {
		err := try()
		switch kind := apperr.KindOf(err); {
		case kind == apperr.Busy:
		case err == nil, kind != 0, errors.Is(err, store.ErrLeaseLost), unknownErrors == 0:
			return err
		default:
			unknownErrors--
		}
		if !pause(ctx, retryInterval) {
			return ctx.Err()
		}
	}
}

// retryValue is retry for a call that returns a value.
func retryValue[T any](ctx context.Context, try func() (T, error)) (value T, err error) {
	err = retry(ctx, func() error {
		value, err = try()
		return err
	})
	return value, err
}

// giveUpLease repeats a write that ends a lease until it succeeds or is refused.
// No other worker takes the work while this one lives, so it cannot be dropped.
func (w *Worker) giveUpLease(jobID string, write func() error) {
	for {
		err := write()
		if err == nil || errors.Is(err, store.ErrLeaseLost) {
			return
		}
		w.Logger.Warn("could not hand work back", "job", jobID, "error", err)
		if !pause(w.writing, time.Second) {
			return
		}
	}
}

// pause waits for d, and reports whether ctx lasted that long.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
