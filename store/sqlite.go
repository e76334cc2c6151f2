package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"github.com/mattn/go-sqlite3"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
)

const (
	// With synchronous=FULL an acknowledged job outlives a power cut. Immediate
	// transactions take the write lock first, so they wait instead of failing.
	sqliteWriter = "_auto_vacuum=incremental&_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_foreign_keys=on&_busy_timeout=" + busyTimeout
	sqliteReader = "mode=ro&_busy_timeout=" + busyTimeout
	busyTimeout  = "10000" // milliseconds

	readConnections = 8

	// spareRoom is enough of the disk to fail jobs, restart, delete and shrink.
	spareRoom = 16 << 20
)

// sqliteDriver sets what a DSN cannot. On macOS only fullfsync reaches the disk,
// and the limit cuts back a log that a backup has made long.
const sqliteDriver = "netbreed-sqlite"

func init() {
	sql.Register(sqliteDriver, &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		_, err := conn.Exec("PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 67108864", nil)
		return err
	}})
}

func connectSQLite(path string) (backend, error) {
	if path == ":memory:" || strings.HasPrefix(path, "file::memory:") || strings.Contains(path, "mode=memory") {
		return backend{}, errors.New("it cannot be kept in memory; give the path of a file, in a temporary folder if it need not last")
	}
	// SQLite gives its log files the permissions of the database, so making
	// that one private covers all three.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return backend{}, err
	}
	writes, err := openSQLite(path, sqliteWriter, 1)
	if err != nil {
		return backend{}, err
	}
	reads, err := openSQLite(path, sqliteReader, readConnections)
	if err != nil {
		return backend{}, err
	}
	poll := newSignal()
	return backend{
		dialect:         goose.DialectSQLite3,
		reads:           reads,
		writes:          writes,
		dialector:       func(db *sql.DB) gorm.Dialector { return sqlite.New(sqlite.Config{Conn: db}) },
		queue:           wakingDriver{riversqlite.New(writes), poll},
		enqueued:        poll.send,
		clock:           "CAST(unixepoch('subsec') * 1000 AS BIGINT)",
		lockSchema:      func(ctx context.Context) (func(), error) { return lockSQLite(ctx, path+"-lock") },
		alone:           func(ctx context.Context) bool { return aloneOnSQLite(ctx, path, reads, writes) },
		hasRoom:         func() bool { return roomOnSQLite(path) },
		shrink:          func(ctx context.Context) error { return shrinkSQLite(ctx, writes) },
		releaseListener: func() {},
	}, nil
}

func openSQLite(path, options string, connections int) (*sql.DB, error) {
	db, err := sql.Open(sqliteDriver, "file:"+url.PathEscape(path)+"?"+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// lockSQLite makes instances that start together migrate one after another, by
// holding the write lock of an empty database. Once the first instance is done the
// rest have nothing to migrate, so the file can go.
func lockSQLite(ctx context.Context, path string) (unlock func(), err error) {
	db, err := openSQLite(path, "_journal_mode=MEMORY&_busy_timeout=60000", 1)
	if err != nil {
		return nil, err
	}
	if _, err := db.ExecContext(ctx, "BEGIN IMMEDIATE"); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return func() {
		db.Close()
		os.Remove(path)
	}, nil
}

// aloneOnSQLite asks for the exclusive lock on the file. Every open connection
// blocks that, this process's too, while the system drops the locks of a dead process.
func aloneOnSQLite(ctx context.Context, path string, own ...*sql.DB) bool {
	for _, pool := range own {
		closeIdle(pool)
	}
	db, err := openSQLite(path, "_locking_mode=EXCLUSIVE&_busy_timeout=0", 1)
	if err != nil {
		return false
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, "BEGIN EXCLUSIVE; ROLLBACK")
	return err == nil
}

// roomOnSQLite counts the log as spent twice, since its pages have yet to be copied into the file.
func roomOnSQLite(path string) bool {
	free := freeSpace(path)
	if log, err := os.Stat(path + "-wal"); err == nil {
		free -= log.Size()
	}
	return free > spareRoom
}

// shrinkSQLite cuts the free pages off the file, a few megabytes at a time so
// that other writers get their turn.
func shrinkSQLite(ctx context.Context, db *sql.DB) error {
	for {
		rows, err := db.QueryContext(ctx, "PRAGMA incremental_vacuum(2048)")
		if err != nil {
			return err
		}
		freed := 0
		for rows.Next() { // each step frees one page
			freed++
		}
		if err := rows.Err(); err != nil {
			return err
		}
		if freed == 0 {
			return truncateLog(context.WithoutCancel(ctx), db)
		}
	}
}

// truncateLog holds the write lock while it waits for readers, so it gives up on a slow one, such as a backup.
func truncateLog(ctx context.Context, db *sql.DB) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.ExecContext(ctx, "PRAGMA busy_timeout = 50; PRAGMA wal_checkpoint(TRUNCATE)")
	_, restoring := conn.ExecContext(ctx, "PRAGMA busy_timeout = "+busyTimeout)
	return errors.Join(err, restoring)
}
