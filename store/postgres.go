package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

const (
	// postgresConnections is the size of each of the two pools. With River's
	// listener, ten instances fit a server's default of 100 connections.
	postgresConnections = 4

	schemaLock = 0x6e65746272656564 // "netbreed"
)

// sessionSettings are set after connecting, since poolers refuse them as start-up
// parameters. A process that freezes inside a transaction must not keep its locks,
// whether the server is waiting for a statement or sending a long answer. And the
// queries here lock the rows that they depend on, which a stricter isolation turns into errors.
const sessionSettings = `SET idle_in_transaction_session_timeout = '5s'; SET tcp_user_timeout = '5s';
	SET default_transaction_isolation = 'read committed'`

func connectPostgres(url string) (backend, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return backend{}, urlError(err)
	}
	config.ConnConfig.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		return conn.Exec(ctx, sessionSettings).Close()
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 5 * time.Second
	}
	reads := postgresPool(*config.ConnConfig)
	// A session that begins read-only may stay so, and of several hosts only one takes writes.
	config.ConnConfig.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	writes := postgresPool(*config.ConnConfig)
	listener, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		return backend{}, err
	}
	return backend{
		dialect:         goose.DialectPostgres,
		reads:           reads,
		writes:          writes,
		dialector:       func(db *sql.DB) gorm.Dialector { return postgres.New(postgres.Config{Conn: db}) },
		queue:           riverdatabasesql.NewWithPgxListener(writes, listener),
		enqueued:        func() {}, // the server announces it
		clock:           "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)",
		lockSchema:      func(ctx context.Context) (func(), error) { return lockPostgres(ctx, config.ConnConfig) },
		alone:           func(context.Context) bool { return false },
		hasRoom:         func() bool { return true },                // the disk is the server's
		shrink:          func(context.Context) error { return nil }, // autovacuum's work
		releaseListener: listener.Close,
	}, nil
}

func postgresPool(config pgx.ConnConfig) *sql.DB {
	db := stdlib.OpenDB(config)
	db.SetMaxOpenConns(postgresConnections)
	db.SetMaxIdleConns(postgresConnections)
	return db
}

// urlError says what is wrong with a URL. The parser's own message may quote the password.
func urlError(err error) error {
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("a file that the URL or a PG variable names cannot be read: %w", unread)
	}
	return errors.New("the URL is not of the form postgres://user:password@host:port/database, " +
		"or one of its options, such as sslmode or a certificate, is not valid")
}

// lockPostgres makes instances that start together migrate one after another.
// The lock lasts as long as its connection.
func lockPostgres(ctx context.Context, config *pgx.ConnConfig) (unlock func(), err error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	unlock = func() { conn.Close(ctx) }
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock($1)", int64(schemaLock)); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}
