package store

import (
	"context"
	"database/sql"

	"github.com/riverqueue/river"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// A Ticket is an entry in River's queue, which asks a worker to take a job or
// one of its batches. It may come twice, or late: only the lease gives the right to work.
type Ticket struct {
	Job    string `json:"job"`
	Batch  string `json:"batch,omitempty"`
	Passes int    `json:"passes,omitempty"` // how many busy workers have passed it on
}

// Kind is River's name for tickets.
func (Ticket) Kind() string { return "ticket" }

// River's priorities. Work that is reissued goes ahead of new work.
const (
	frontOfQueue = 1
	backOfQueue  = 2
)

// enqueue adds a ticket, inside the transaction that records its work, and returns its id.
func (s *Store) enqueue(tx *gorm.DB, t Ticket, queue string, priority int) (int64, error) {
	inserted, err := s.tickets.InsertTx(tx.Statement.Context, tx.Statement.ConnPool.(*sql.Tx), t, &river.InsertOpts{Queue: queue, Priority: priority})
	if err != nil {
		return 0, err
	}
	s.enqueued()
	return inserted.Job.ID, nil
}

// dropTicket is plain SQL, since River will not delete a ticket that it shows
// as running, as it does for ever if the ticket's worker has died.
func dropTicket(tx *gorm.DB, id int64) error {
	return tx.Exec("DELETE FROM river_job WHERE id = ?", id).Error
}

// reissue replaces a ticket with one at the front of its queue.
func (s *Store) reissue(tx *gorm.DB, old int64, t Ticket, queue string) (int64, error) {
	if err := dropTicket(tx, old); err != nil {
		return 0, err
	}
	return s.enqueue(tx, t, queue, frontOfQueue)
}

// PassOn offers a job that no worker holds to all of them again, in the given queue.
func (s *Store) PassOn(ctx context.Context, t Ticket, queue string) error {
	t.Passes++
	_, err := s.changeOwnJob(ctx, &Job{ID: t.Job}, func(tx *gorm.DB, j *Job) (err error) {
		j.Queue = queue
		j.Ticket, err = s.reissue(tx, j.Ticket, t, j.Queue)
		return err
	})
	return err
}

// reissueLost gives a new ticket to all work that has no worker and no ticket in
// the queue, whatever became of them.
func (s *Store) reissueLost(tx *gorm.DB) error {
	const most = 500 // in one transaction; the rest follow, in order
	for table, work := range map[string]*gorm.DB{
		"jobs":    unfinished(tx).Select("id, id AS job, queue, ticket"),
		"batches": tx.Model(&Batch{}).Select("id, id AS batch, job_id AS job, queue, ticket").Where("results IS NULL"),
	} {
		var lost []struct {
			ID, Job, Batch, Queue string
			Ticket                int64
		}
		err := work.Where("owner = '' AND NOT EXISTS (SELECT 1 FROM river_job r WHERE r.id = ticket AND r.state = 'available')").
			Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate, Options: clause.LockingOptionsSkipLocked}).
			Order("id").Limit(most).Find(&lost).Error
		if err != nil {
			return err
		}
		for _, w := range lost {
			ticket, err := s.reissue(tx, w.Ticket, Ticket{Job: w.Job, Batch: w.Batch}, w.Queue)
			if err != nil {
				return err
			}
			if err := tx.Table(table).Where("id = ?", w.ID).Update("ticket", ticket).Error; err != nil {
				return err
			}
		}
	}
	return nil
}
