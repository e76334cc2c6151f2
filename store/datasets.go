package store

import (
	"bufio"
	"context"
	"errors"
	"io"
	"time"

	"gorm.io/gorm"

	"github.com/netbreed/netbreed/internal/apperr"
)

// A Dataset is an uploaded table. Its rows are read with [Store.DatasetContent].
type Dataset struct {
	ID          string
	Name        string
	Description []byte // JSON: what is known of the table without reading it
	Ready       bool   // whether its content is whole; no other dataset is ever shown
	CreatedAt   time.Time
}

// CreateDataset stores d, giving it an id, with whatever table writes as its
// content. The content goes in piece by piece, so other writers are not held up.
func (s *Store) CreateDataset(ctx context.Context, d *Dataset, table func(io.Writer) error) error {
	d.ID, d.Ready = NewID("ds"), false
	if err := s.write(ctx, func(tx *gorm.DB) error { return tx.Create(d).Error }); err != nil {
		return err
	}
	w := bufio.NewWriterSize(&chunkWriter{s, ctx, chunk{HolderID: d.ID, Name: content}}, chunkSize)
	err := table(w)
	if err == nil {
		err = w.Flush()
	}
	if err == nil {
		err = s.write(ctx, func(tx *gorm.DB) error { return tx.Model(d).Update("ready", true).Error })
	}
	if err != nil {
		return errors.Join(err, s.eraseDataset(context.WithoutCancel(ctx), d.ID))
	}
	return nil
}

// Dataset returns the dataset with the given id, or else the newest of that name.
func (s *Store) Dataset(ctx context.Context, ref string) (*Dataset, error) {
	d, err := take[Dataset](s.read(ctx).Where("ready"), "dataset", ref)
	if apperr.KindOf(err) != apperr.NotFound || !isText(ref) {
		return d, err
	}
	named, err := newest[Dataset](s.read(ctx).Where("ready AND name = ?", ref), "", 1)
	if err != nil {
		return nil, err
	}
	if len(named) == 0 {
		return nil, notFound("dataset", ref)
	}
	return &named[0], nil
}

// Datasets returns up to limit datasets older than the id before, newest first.
func (s *Store) Datasets(ctx context.Context, before string, limit int) ([]Dataset, error) {
	return newest[Dataset](s.read(ctx).Where("ready"), before, limit)
}

// DatasetContent streams the content of the dataset with the given id.
func (s *Store) DatasetContent(ctx context.Context, id string) io.Reader {
	return &chunkReader{query: chunksOf(s.read(ctx), id, content).Session(&gorm.Session{})}
}

// DeleteDataset deletes the dataset with the given id, unless a job uses it.
func (s *Store) DeleteDataset(ctx context.Context, id string) error {
	err := s.write(ctx, func(tx *gorm.DB) error {
		d, err := take[Dataset](tx.Clauses(forUpdate).Where("ready"), "dataset", id)
		if err != nil {
			return err
		}
		if err := refuseIfNeeded(tx.Where("dataset_id = ?", id), "dataset", id); err != nil {
			return err
		}
		if err := refuseIfAncestor(tx, "dataset", id); err != nil {
			return err
		}
		return tx.Model(d).Update("ready", false).Error
	})
	if err != nil {
		return err
	}
	return s.eraseDataset(context.WithoutCancel(ctx), id)
}

// EraseFragments removes what crashes have left of uploads and deletions of
// datasets created before the given time.
func (s *Store) EraseFragments(ctx context.Context, before time.Time) error {
	var ids []string
	err := s.read(ctx).Model(&Dataset{}).Where("NOT ready AND created_at < ?", before.UTC()).Pluck("id", &ids).Error
	for _, id := range ids {
		err = errors.Join(err, s.eraseDataset(ctx, id))
	}
	return err
}

// eraseDataset removes a dataset that is not ready, a few chunks at a time.
func (s *Store) eraseDataset(ctx context.Context, id string) error {
	for gone := false; !gone; {
		err := s.write(ctx, func(tx *gorm.DB) error {
			some := chunksOf(tx, id, content).Select("piece").Limit(8)
			deleted := chunksOf(tx, id, content).Where("piece IN (?)", some).Delete(&chunk{})
			if deleted.Error != nil || deleted.RowsAffected > 0 {
				return deleted.Error
			}
			gone = true
			return tx.Delete(&Dataset{ID: id}).Error
		})
		if err != nil {
			return err
		}
	}
	return userError(s.shrink(ctx))
}
