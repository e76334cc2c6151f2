package job

import "context"

// A Remote has other workers do tasks, and returns their results in order.
// After an error it returns those that it has, with nil for the rest.
// Tasks and results are opaque to all but the run, which versions and validates them.
//
// It returns nil results and no error if no other worker is free; the run then
// does the tasks itself. Tasks are dealt out in order, so the longest should
// come first. A run calls it under [compute.Idle], one call at a time, and only
// with work that is [WorthSending].
type Remote func(ctx context.Context, tasks [][]byte) (results [][]byte, err error)

// A Distributed run can do the tasks that an equal run hands to its [Remote].
type Distributed interface {
	Run
	// Do does one task, on a slot that the caller holds. Its result depends on
	// nothing but the task and what the run was made from, since the run may
	// have taken no step, or be in the middle of one. It is safe for concurrent use.
	Do(ctx context.Context, task []byte) ([]byte, error)
}

// WorthSending reports whether tasks of so many bytes, which would take so many
// seconds on this machine, are done sooner if as much is done elsewhere as here.
func WorthSending(seconds float64, bytes int) bool {
	const (
		roundTrip = 0.1  // seconds to issue tasks and collect their results
		perByte   = 4e-8 // seconds for a byte to go out and come back
	)
	return seconds/2 > roundTrip+perByte*float64(bytes)
}
