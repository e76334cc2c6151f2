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
	Owner    string
	Attempts int
	Trials   []byte
	Results  []byte // nil until it is done
}

func dropBatches(tx *gorm.DB, jobID string) error {
	return tx.Delete(&Batch{}, "job_id = ?", jobID).Error
}

// IssueBatches replaces a job's batches, and enqueues the new ones in order.
func (s *Store) IssueBatches(ctx context.Context, held *Job, batches []Batch, enqueue Enqueue) error {
	_, err := s.changeOwnJob(ctx, held, func(tx *gorm.DB, j *Job) error {
		if err := dropBatches(tx, j.ID); err != nil {
			return err
		}
		for _, batch := range batches {
			if err := tx.Create(&batch).Error; err != nil {
				return err
			}
			if err := enqueue.in(tx, batch.ID); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

// ReissueBatches enqueues again the batches of a job that are neither held nor done.
func (s *Store) ReissueBatches(ctx context.Context, jobID string, enqueue Enqueue) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		var ids []string
		err := tx.Model(&Batch{}).Where("job_id = ? AND owner = '' AND results IS NULL", jobID).Order("id").Pluck("id", &ids).Error
		for i := 0; err == nil && i < len(ids); i++ {
			err = enqueue.in(tx, ids[i])
		}
		return err
	})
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
	return done, explain(err)
}
