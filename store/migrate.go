package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/netbreed/netbreed/migrations"
)

// migrate applies the migrations that the database lacks: River's, then ours.
func (s *Store) migrate(ctx context.Context) error {
	ours, err := migrations.NewProvider(s.dialect, s.writes)
	if err != nil {
		return err
	}
	unlock, err := s.lockSchema(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	sources := ours.ListSources()
	if err := s.refuseUnknown(ctx, sources[len(sources)-1].Version); err != nil {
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

// refuseUnknown refuses the database of a newer Netbreed or of another program.
// It only reads, so a database that it refuses is left untouched.
func (s *Store) refuseUnknown(ctx context.Context, known int64) error {
	tables, err := s.read(ctx).Migrator().GetTables()
	if err != nil {
		return err
	}
	var version int64
	if slices.Contains(tables, goose.DefaultTablename) {
		if err := s.read(ctx).Table(goose.DefaultTablename).Select("coalesce(max(version_id), 0)").Scan(&version).Error; err != nil {
			return err
		}
	}
	// A first start that was cut short leaves nothing but the tables of River and goose.
	foreign := slices.IndexFunc(tables, func(name string) bool {
		return name != goose.DefaultTablename && !strings.HasPrefix(name, "river_") && !strings.HasPrefix(name, "sqlite_")
	})
	switch ours := slices.Contains(tables, "front_points"); {
	case ours && version > known:
		return fmt.Errorf("it has schema %d, from a newer Netbreed; this one knows schemas up to %d, so upgrade it", version, known)
	case ours:
	case !s.Shared() && foreign >= 0:
		return fmt.Errorf("it belongs to another program, with a table %q; name a new file", tables[foreign])
	case version > 0:
		return errors.New("another program keeps its migrations in goose_db_version; give Netbreed a database of its own")
	}
	return nil
}
