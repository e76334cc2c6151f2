package store

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/netbreed/netbreed/migrations"
)

// migrate applies the migrations that the database lacks: River's, then ours.
func (s *Store) migrate(ctx context.Context) error {
	ours, err := goose.NewProvider(s.dialect, s.writes, migrations.Files)
	if err != nil {
		return err
	}
	unlock, err := s.lockSchema(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	sources := ours.ListSources()
	if err := s.refuseNewer(ctx, sources[len(sources)-1].Version); err != nil {
		return err
	}
	rivers, err := rivermigrate.New(s.queue, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := rivers.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	_, err = ours.Up(ctx)
	return err
}

// refuseNewer only reads, so a database that it refuses is left untouched.
func (s *Store) refuseNewer(ctx context.Context, known int64) error {
	if !s.read(ctx).Migrator().HasTable(goose.DefaultTablename) {
		return nil
	}
	var version int64
	err := s.read(ctx).Table(goose.DefaultTablename).Select("coalesce(max(version_id), 0)").Scan(&version).Error
	if err == nil && version > known {
		return fmt.Errorf("it has schema %d, from a newer Netbreed; this one knows schemas up to %d, so upgrade it", version, known)
	}
	return err
}
