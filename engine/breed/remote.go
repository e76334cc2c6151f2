package breed

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/internal/indices"
)

// taskVersion is the first byte of a task and of its result.
const taskVersion = 1

// Do carries out one task of an equal run. See [job.Distributed].
func (r *Run) Do(ctx context.Context, task []byte) ([]byte, error) {
	var trial Trial
	if err := decodeTask(task, &trial); err != nil {
		return nil, err
	}
	result, err := r.Try(ctx, trial)
	if err != nil {
		return nil, err
	}
	return encodeTask(result)
}

// tryElsewhere offers trials to other workers. It returns nil if they are left to this one.
func (r *Run) tryElsewhere(ctx context.Context, trials []Trial, work []float64) (_ []Result, err error) {
	var seconds float64
	for _, w := range work {
		seconds += w / float64(r.machine.Slots())
	}
	if r.config.Remote == nil || !job.WorthSending(seconds, 0) {
		return nil, nil
	}
	order, tasks, size := indices.Falling(work), make([][]byte, len(trials)), 0
	for i, place := range order {
		if tasks[i], err = encodeTask(trials[place]); err != nil {
			return nil, err
		}
		size += len(tasks[i])
	}
	if !job.WorthSending(seconds, size) {
		return nil, nil
	}
	var done [][]byte
	err = compute.Idle(ctx, func() (err error) {
		done, err = r.config.Remote(ctx, tasks)
		return err
	})
	if done == nil || err != nil {
		return nil, err
	}
	results := make([]Result, len(trials))
	for i, place := range order {
		if err := decodeTask(done[i], &results[place]); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func encodeTask(v any) ([]byte, error) {
	buffer := bytes.NewBuffer([]byte{taskVersion})
	err := gob.NewEncoder(buffer).Encode(v)
	return buffer.Bytes(), err
}

func decodeTask(data []byte, v any) error {
	if len(data) == 0 || data[0] != taskVersion {
		return fmt.Errorf("a task or its result is not of version %d", taskVersion)
	}
	return gob.NewDecoder(bytes.NewReader(data[1:])).Decode(v)
}
