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

// Suits reports whether w has the memory for j, and the platform that j began on.
func (w Worker) Suits(j *Job) bool {
	return j.Memory <= w.Memory && (j.Platform == "" || j.Platform == w.Platform)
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

// expireDead ends the leases of the workers that cannot be alive, because no
// other process has the database open. It spares a restart the wait for them.
func (s *Store) expireDead(ctx context.Context) error {
	var ids []string
	if err := s.read(ctx).Model(&Worker{}).Pluck("id", &ids).Error; err != nil || len(ids) == 0 || !s.alone(ctx) {
		return userError(err)
	}
	return s.write(ctx, func(tx *gorm.DB) error { return tx.Table("workers").Where("id IN ?", ids).Update("heartbeat", 0).Error })
}

// expiry is the time of the newest heartbeat that is too old.
func (s *Store) expiry() clause.Expr { return gorm.Expr(s.clock+" - ?", LeaseTime.Milliseconds()) }

// Workers returns the workers that are alive.
func (s *Store) Workers(ctx context.Context) (workers []Worker, err error) {
	jobs := unfinished(s.read(ctx)).Select("count(*)").Where("owner = workers.id")
	err = s.read(ctx).Select("workers.*, (?) AS jobs", jobs).Where("heartbeat > ?", s.expiry()).Find(&workers).Error
	return workers, userError(err)
}

// A Lease says who holds a job or a batch, and whether it has been told to stop.
type Lease struct {
	ID, Owner  string
	Cancelling bool
}

// Leases returns, by id, those of the given jobs and batches that have yet to end.
func (s *Store) Leases(ctx context.Context, ids []string) (map[string]Lease, error) {
	var found []Lease
	jobs := unfinished(s.read(ctx)).Select("id, owner, cancelling").Where("id IN ?", ids)
	err := s.read(ctx).Raw("? UNION ALL SELECT id, owner, false FROM batches WHERE id IN ? AND results IS NULL", jobs, ids).Scan(&found).Error
	leases := make(map[string]Lease, len(found))
	for _, lease := range found {
		leases[lease.ID] = lease
	}
	return leases, userError(err)
}

// Recover gives up on the workers whose lease has run out, and returns their
// ids. It enqueues their work again, with any other whose ticket is lost.
func (s *Store) Recover(ctx context.Context) (lost []string, err error) {
	err = s.write(ctx, func(tx *gorm.DB) error {
		if err := tx.Raw("DELETE FROM workers WHERE heartbeat <= ? RETURNING id", s.expiry()).Scan(&lost).Error; err != nil {
			return err
		}
		for _, work := range []*gorm.DB{unfinished(tx), tx.Model(&Batch{})} {
			if err := work.Where("owner <> '' AND owner NOT IN (SELECT id FROM workers)").Update("owner", "").Error; err != nil {
				return err
			}
		}
		return s.reissueLost(tx)
	})
	return lost, err
}
