// Package store keeps datasets, networks and jobs in SQLite or PostgreSQL,
// through one set of queries. It also holds the tables of River, the job
// queue, so that a job and its place in the queue are written together.
//
// Reads and writes use separate connections: a reader never waits for a writer.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/netbreed/netbreed/internal/apperr"
)

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	backend
	reader, writer *gorm.DB
	tickets        *river.Client[*sql.Tx] // only inserts
	changes        changes
}

// A backend is all that differs between SQLite and PostgreSQL.
type backend struct {
	dialect         goose.Dialect
	reads, writes   *sql.DB
	dialector       func(*sql.DB) gorm.Dialector
	queue           riverdriver.Driver[*sql.Tx]
	enqueued        func() // called for each new ticket
	clock           string // SQL for the milliseconds since 1970
	lockSchema      func(context.Context) (unlock func(), err error)
	alone           func(context.Context) bool  // whether it is certain that no other process uses the database
	hasRoom         func() bool                 // whether the disk can spare another chunk
	shrink          func(context.Context) error // hands free space back to the system
	releaseListener func()
}

// Open opens the database at location, a postgres:// URL or the path of an
// SQLite file, and brings its schema up to date.
func Open(ctx context.Context, location string) (*Store, error) {
	connect := connectSQLite
	if strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://") {
		connect = connectPostgres
	} else if strings.Contains(location, "://") || strings.Contains(location, "password=") {
		// Taken for a path, it would show its password in an error or a file name.
		return nil, errors.New("the database must be the path of a file, or a URL that begins with postgres://")
	}
	b, err := connect(location)
	if err != nil {
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	s := &Store{backend: b}
	if err := s.prepare(ctx); err != nil {
		s.Close()
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	return s, nil
}

func (s *Store) prepare(ctx context.Context) (err error) {
	if s.reader, err = s.orm(s.reads); err != nil {
		return err
	}
	if err := s.migrate(ctx); err != nil {
		return err
	}
	if s.writer, err = s.orm(s.writes); err != nil {
		return err
	}
	if err := s.writer.Callback().Create().Before("gorm:create").Register("netbreed:room", s.checkRoom); err != nil {
		return err
	}
	// River announces one ticket in each cooldown, and leaves the others to be polled for.
	if s.tickets, err = river.NewClient(s.queue, &river.Config{FetchCooldown: river.FetchCooldownMin}); err != nil {
		return err
	}
	return s.expireDead(ctx)
}

func (s *Store) orm(db *sql.DB) (*gorm.DB, error) {
	return gorm.Open(s.dialector(db), &gorm.Config{
		Logger:                 logger.Discard,
		NowFunc:                now,
		SkipDefaultTransaction: true,
		CreateBatchSize:        1000, // statements take a limited number of variables
	})
}

// Close closes every connection.
func (s *Store) Close() error {
	s.releaseListener()
	// The writer goes last, so that SQLite folds its log back into the file.
	return errors.Join(s.reads.Close(), s.writes.Close())
}

// Ping checks that the database answers, and takes writes.
func (s *Store) Ping(ctx context.Context) error {
	if !s.Shared() { // a file does not turn read-only, and its one writer may be busy
		return userError(s.read(ctx).Exec("SELECT 1 FROM workers LIMIT 1").Error)
	}
	return s.write(ctx, func(tx *gorm.DB) error { return tx.Exec("DELETE FROM workers WHERE false").Error })
}

// Queue returns the driver through which River uses this database.
func (s *Store) Queue() riverdriver.Driver[*sql.Tx] { return s.queue }

// Shared reports whether processes on other machines can use this database.
func (s *Store) Shared() bool { return s.dialect == goose.DialectPostgres }

func (s *Store) read(ctx context.Context) *gorm.DB { return s.reader.WithContext(ctx) }

// write runs change in a transaction.
func (s *Store) write(ctx context.Context, change func(tx *gorm.DB) error) error {
	err := userError(s.writer.WithContext(ctx).Transaction(change))
	switch {
	case apperr.KindOf(err) == apperr.Full:
		_ = s.shrink(ctx) // what was undone still takes room in the log
	case errors.Is(err, errReadOnly):
		closeIdle(s.writes) // after a failover, only new connections reach the new primary
	}
	return err
}

func closeIdle(pool *sql.DB) {
	pool.SetMaxIdleConns(0)
	pool.SetMaxIdleConns(pool.Stats().MaxOpenConnections)
}

// now returns the time as both databases store it.
func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

// erase runs a transaction that deletes, then gives the space back.
func (s *Store) erase(ctx context.Context, change func(tx *gorm.DB) error) error {
	if err := s.write(ctx, change); err != nil {
		return err
	}
	return userError(s.shrink(context.WithoutCancel(ctx)))
}
