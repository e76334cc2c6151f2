package store

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// A Batch is a share of one round of a job's work, which any worker of the
// job's platform may do. It is leased as a job is.
type Batch struct {
	ID       string
	JobID    string
	Queue    string
	Ticket   int64
	Owner    string
	Attempts int
	Tasks    []byte
	Results  []byte // nil until it is done
}

func dropBatches(tx *gorm.DB, jobID string) error {
	return tx.Delete(&Batch{}, "job_id = ?", jobID).Error
}

// IssueBatches replaces a job's batches, and enqueues the new ones in order.
func (s *Store) IssueBatches(ctx context.Context, held *Job, batches []Batch) error {
	_, err := s.changeOwnJob(ctx, held, func(tx *gorm.DB, j *Job) (err error) {
		if err := dropBatches(tx, j.ID); err != nil {
			return err
		}
		for _, batch := range batches {
			batch.JobID = j.ID
			if batch.Ticket, err = s.enqueue(tx, Ticket{Job: j.ID, Batch: batch.ID}, batch.Queue, backOfQueue); err != nil {
				return err
			}
			if err := tx.Create(&batch).Error; err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

// ClaimBatch gives a worker the lease on a batch that is not done and that no
// other worker holds. Otherwise it returns [ErrLeaseLost].
func (s *Store) ClaimBatch(ctx context.Context, id, worker string) (*Batch, error) {
	batch := new(Batch)
	return batch, s.write(ctx, func(tx *gorm.DB) error {
		return leased(tx.Model(batch).Clauses(clause.Returning{}).
			Where("id = ? AND owner IN ('', ?) AND results IS NULL", id, worker).
			Updates(map[string]any{"owner": worker, "attempts": gorm.Expr("attempts + 1")}))
	})
}

// SettleBatch gives up the lease on a batch. With nil results it is left for another worker.
func (s *Store) SettleBatch(ctx context.Context, held *Batch, results []byte) error {
	defer s.changes.announce(held.JobID)
	return s.write(ctx, func(tx *gorm.DB) error {
		return leased(tx.Model(&Batch{}).Where("id = ? AND owner = ?", held.ID, held.Owner).
			Updates(map[string]any{"owner": "", "attempts": 0, "results": results}))
	})
}

func leased(update *gorm.DB) error {
	if update.Error == nil && update.RowsAffected == 0 {
		return ErrLeaseLost
	}
	return update.Error
}

// DoneBatches returns the ids and results of those of the given batches that are done.
func (s *Store) DoneBatches(ctx context.Context, ids []string) (done []Batch, err error) {
	err = s.read(ctx).Select("id", "results").Where("id IN ? AND results IS NOT NULL", ids).Find(&done).Error
	return done, userError(err)
}
