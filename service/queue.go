package service

import (
	"context"
	"database/sql"
	"log/slog"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/netbreed/netbreed/store"
)

// On a shared database every job gets two tickets. The first goes to a worker
// with a free slot, and keeps that slot's place until the job ends. The second
// goes to any worker a moment later, so that when all are busy the job shares
// a slot instead of waiting for one. The lease lets only one of them run it.
const (
	idleQueue = "idle"
	anyQueue  = "any"

	headStart        = 200 * time.Millisecond
	longestHeadStart = 1500 * time.Millisecond
)

// A jobTicket asks a worker to run a job.
type jobTicket struct {
	Job string `json:"job"`
}

func (jobTicket) Kind() string { return "job" }

// A batchTicket asks a worker to try a batch of a job's members.
type batchTicket struct {
	Job   string `json:"job"`
	Batch string `json:"batch"`
}

func (batchTicket) Kind() string { return "batch" }

// batchQueue is served only by workers whose kernels give the same bits as this one's.
func (s *Service) batchQueue() string { return "batches_" + s.self.Platform }

func (s *Service) newQueue() (*river.Client[*sql.Tx], error) {
	config := &river.Config{
		ID:     s.self.ID,
		Logger: slog.New(warningsOnly{s.log.Handler()}),
		// PostgreSQL announces tickets. SQLite can only be polled, and seldom needs
		// to be, since a worker there starts on its own submissions at once.
		PollOnly:          !s.store.Shared(),
		FetchCooldown:     time.Millisecond,
		FetchPollInterval: 500 * time.Millisecond,
		// A job may run for days. Its lease, not a timeout, tells whether its worker lives.
		JobTimeout:           -1,
		RescueStuckJobsAfter: 15 * time.Second,
		// A spent ticket says nothing that the job does not.
		CompletedJobRetentionPeriod: time.Minute,
		CancelledJobRetentionPeriod: time.Minute,
	}
	if s.self.Slots > 0 {
		config.Workers = river.NewWorkers()
		river.AddWorker(config.Workers, river.WorkFunc(s.workJob))
		river.AddWorker(config.Workers, river.WorkFunc(s.workBatch))
		queues := []string{anyQueue}
		if s.store.Shared() {
			queues = append(queues, idleQueue, s.batchQueue())
		}
		config.Queues = map[string]river.QueueConfig{}
		for _, queue := range queues {
			config.Queues[queue] = river.QueueConfig{MaxWorkers: s.self.Slots}
		}
	}
	return river.NewClient(s.store.Queue(), config)
}

func (s *Service) enqueueJob(tx *sql.Tx, id string) error {
	tickets := []river.InsertManyParams{{Args: jobTicket{id}, InsertOpts: &river.InsertOpts{Queue: anyQueue}}}
	if s.store.Shared() {
		tickets = append(tickets, river.InsertManyParams{Args: jobTicket{id}, InsertOpts: &river.InsertOpts{Queue: idleQueue}})
	}
	_, err := s.queue.InsertManyTx(s.writing, tx, tickets)
	return err
}

func (s *Service) workJob(ctx context.Context, ticket *river.Job[jobTicket]) error {
	if s.store.Shared() {
		if ticket.Queue == anyQueue {
			_ = pause(ctx, min(headStart, headStart-time.Since(ticket.CreatedAt))) // begin sees if ctx has ended
		}
		s.giveWay(ctx, ticket.Args)
	}
	done := s.begin(ticket.Args.Job)
	if done == nil {
		return context.Canceled // River hands the ticket back, as this copy is closing
	}
	if ticket.Queue == idleQueue {
		<-done
	}
	return nil
}

// giveWay holds a busy worker back from a job for as long as an idle one might
// take it. Its first ticket may have been spent on a worker that only looked idle.
func (s *Service) giveWay(ctx context.Context, ticket jobTicket) {
	ctx, cancel := context.WithTimeout(ctx, longestHeadStart)
	defer cancel()
	for s.tasks.count() >= s.self.Slots {
		record, err := s.store.Job(ctx, ticket.Job)
		if err != nil || !record.OnOffer() {
			return
		}
		workers, _ := s.store.Workers(ctx)
		if !slices.ContainsFunc(workers, func(w store.Worker) bool { return w.ID != s.self.ID && w.Jobs < w.Slots && w.Suits(record) }) {
			return
		}
		if _, err := s.queue.Insert(ctx, ticket, &river.InsertOpts{Queue: idleQueue}); err != nil || pause(ctx, headStart) != nil {
			return
		}
	}
}

// voidTickets closes the tickets that lost workers were holding, which River
// would otherwise show as running for ever.
func (s *Service) voidTickets(ctx context.Context, lost []string) error {
	running, err := s.queue.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).First(MaxQueuedJobs))
	if err != nil {
		return err
	}
	for _, ticket := range running.Jobs {
		if slices.Contains(lost, ticket.AttemptedBy[len(ticket.AttemptedBy)-1]) {
			if _, err := s.queue.JobCancel(ctx, ticket.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

// warningsOnly keeps River's routine reports out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
