package store

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// LeaseTime is how long a worker keeps its work after its last heartbeat.
const LeaseTime = 7 * time.Second

// A Worker is a process that computes.
type Worker struct {
	ID       string
	Platform string // its kernel and architecture; one platform gives one set of bits
	Slots    int
	Memory   int64 // the most that one job may need
	Jobs     int   `gorm:"->"` // how many it holds
}

// Heartbeat renews w's lease on all the work that it holds.
func (s *Store) Heartbeat(ctx context.Context, w Worker) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		return tx.Table("workers").
			Clauses(clause.OnConflict{Columns: []clause.Column{{Name: "id"}}, DoUpdates: clause.AssignmentColumns([]string{"heartbeat"})}).
			Create(map[string]any{"id": w.ID, "platform": w.Platform, "slots": w.Slots, "memory": w.Memory, "heartbeat": gorm.Expr(s.clock)}).
			Error
	})
}

// Retire removes a worker at once, without waiting for its lease to run out.
func (s *Store) Retire(ctx context.Context, id string) error {
	return s.write(ctx, func(tx *gorm.DB) error { return tx.Delete(&Worker{ID: id}).Error })
}

func (s *Store) alive(db *gorm.DB) *gorm.DB {
	return db.Model(&Worker{}).Where("heartbeat > "+s.clock+" - ?", LeaseTime.Milliseconds())
}

// Workers returns the workers that are alive.
func (s *Store) Workers(ctx context.Context) (workers []Worker, err error) {
	jobs := unfinished(s.read(ctx)).Select("count(*)").Where("owner = workers.id")
	err = s.alive(s.read(ctx)).Select("workers.*, (?) AS jobs", jobs).Find(&workers).Error
	return workers, explain(err)
}

// A Holding is a job or batch on which a worker has the lease.
type Holding struct {
	ID         string
	Cancelling bool
}

// Holdings returns all that a worker holds.
func (s *Store) Holdings(ctx context.Context, worker string) (held []Holding, err error) {
	jobs := unfinished(s.read(ctx)).Select("id, cancelling").Where("owner = ?", worker)
	err = s.read(ctx).Raw("? UNION ALL SELECT id, false FROM batches WHERE owner = ?", jobs, worker).Scan(&held).Error
	return held, explain(err)
}

// Recover takes back the work of workers whose lease has run out. It enqueues
// their jobs again and returns the ids; batches are left for their jobs to reissue.
func (s *Store) Recover(ctx context.Context, enqueue Enqueue) (ids []string, err error) {
	err = s.write(ctx, func(tx *gorm.DB) error {
		if err := tx.Where("id NOT IN (?)", s.alive(tx).Select("id")).Delete(&Worker{}).Error; err != nil {
			return err
		}
		const orphaned = "owner <> '' AND owner NOT IN (SELECT id FROM workers)"
		if err := unfinished(tx).Clauses(forUpdate).Where(orphaned).Order("id").Pluck("id", &ids).Error; err != nil {
			return err
		}
		for _, id := range ids {
			if err := tx.Model(&Job{ID: id}).Update("owner", "").Error; err != nil {
				return err
			}
			if err := enqueue.in(tx, id); err != nil {
				return err
			}
		}
		return tx.Model(&Batch{}).Where(orphaned).Update("owner", "").Error
	})
	return ids, err
}

// Unclaimed returns the ids of unfinished jobs, created before the given time, that no worker holds.
func (s *Store) Unclaimed(ctx context.Context, before time.Time) (ids []string, err error) {
	err = unfinished(s.read(ctx)).Where("owner = '' AND created_at < ?", before.UTC()).Order("id").Pluck("id", &ids).Error
	return ids, explain(err)
}
