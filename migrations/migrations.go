// Package migrations holds the database schema as numbered SQL files. Those at
// the top are written in the SQL that SQLite and PostgreSQL share, and run on both.
package migrations

import (
	"context"
	"database/sql"
	"embed"

	"github.com/pressly/goose/v3"
)

var (
	//go:embed *.sql
	shared embed.FS
	//go:embed postgres/00003_collation.sql
	collation string
)

// NewProvider returns what applies the migrations to db.
func NewProvider(dialect goose.Dialect, db *sql.DB) (*goose.Provider, error) {
	onPostgres := func(version int64, statements string) *goose.Migration {
		return goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) (err error) {
			if dialect == goose.DialectPostgres {
				_, err = tx.ExecContext(ctx, statements)
			}
			return err
		}}, nil)
	}
	return goose.NewProvider(dialect, db, shared, goose.WithGoMigrations(onPostgres(3, collation)))
}
