package worker

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

// Each queue is first in, first out, for jobs of a similar expected length, so a short job
// never waits behind long ones. Short jobs run one to a slot, as they gain little by time-sharing.
var queues = []struct {
	name    string
	seconds float64 // the longest that its jobs should take
	perSlot int     // how many of them a worker runs at once
}{{"up_to_1s", 1, 1}, {"up_to_10s", 10, 1}, {"up_to_100s", 100, 4}, {"long", math.Inf(1), 4}, {name: memoryQueue, perSlot: 4}}

// memoryQueue takes the jobs that must wait for memory, so that they hold up none that need not.
const memoryQueue = "short_of_memory"

// A busy worker passes a job on while another is idle, but not for ever: the other may be dead.
const (
	maxPasses = 16
	passPause = 100 * time.Millisecond
)

// QueueFor returns the queue for a job that should take so many seconds.
func QueueFor(seconds float64) string {
	i := 0
	for seconds > queues[i].seconds {
		i++
	}
	return queues[i].name
}

// batchQueue is served only by workers whose kernels give the same bits as this one's.
func (w *Worker) batchQueue() string { return "batches_" + w.self.Platform }

func (w *Worker) startQueue() (err error) {
	config := &river.Config{
		ID:                w.self.ID,
		Logger:            slog.New(warningsOnly{w.Logger.Handler()}),
		Workers:           river.NewWorkers(),
		Queues:            map[string]river.QueueConfig{},
		FetchCooldown:     river.FetchCooldownMin,
		FetchPollInterval: 500 * time.Millisecond,
		// A job may run for days. Its lease, not a timeout, tells whether its worker lives.
		JobTimeout: -1,
		// The jobs table is the record, so completed tickets need not be kept.
		CompletedJobRetentionPeriod: time.Minute,
	}
	river.AddWorker(config.Workers, river.WorkFunc(w.work))
	for _, q := range queues {
		config.Queues[q.name] = river.QueueConfig{MaxWorkers: min(q.perSlot*w.Slots, river.QueueNumWorkersMax)}
	}
	if w.Store.Shared() {
		config.Queues[w.batchQueue()] = river.QueueConfig{MaxWorkers: w.Slots}
	}
	if w.queue, err = river.NewClient(w.Store.Queue(), config); err != nil {
		return err
	}
	return w.queue.Start(w.working)
}

// work occupies one of River's workers for as long as the ticket's work takes.
// It leaves no failure to River: [store.Store.Recover] reissues work that was not done.
func (w *Worker) work(_ context.Context, ticket *river.Job[store.Ticket]) error {
	take := w.takeJob
	if ticket.Args.Batch != "" {
		take = w.takeBatch
	}
	err := take(ticket.Args)
	if _, snoozed := errors.AsType[*river.JobSnoozeError](err); snoozed {
		return err
	}
	stale := apperr.KindOf(err) == apperr.NotFound || errors.Is(err, store.ErrLeaseLost)
	if err != nil && !stale && !errors.Is(err, context.Canceled) {
		w.Logger.Warn("could not start work", "job", ticket.Args.Job, "error", err)
	}
	return nil
}

// handOff leaves a job to another worker, if one is of the platform that the job
// began on, has the memory that this one lacks, or is idle while this one is not.
func (w *Worker) handOff(ticket store.Ticket, record *store.Job) (handed bool, err error) {
	suited := w.self.Suits(record)
	if suited && (len(w.tasks.all()) < w.Slots || ticket.Passes >= maxPasses) {
		return false, nil
	}
	workers, err := w.Store.Workers(w.working)
	better := slices.ContainsFunc(workers, func(other store.Worker) bool {
		if suited {
			return other.ID != w.self.ID && other.Suits(record) && other.Jobs < other.Slots
		}
		return other.Suits(record) || w.self.Memory < record.Memory && record.Memory <= other.Memory
	})
	switch {
	case !better:
		return false, err
	case !suited:
		return true, river.JobSnooze(retryInterval) // the other may be busy for long, so the jobs behind go ahead
	}
	defer pause(w.working, passPause) // keeping the place, so that the ticket does not come straight back
	return true, w.Store.PassOn(w.working, ticket, record.Queue)
}

// warningsOnly keeps River's routine reports out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
