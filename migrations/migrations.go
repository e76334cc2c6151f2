// Package migrations holds the database schema as numbered SQL files. Each is
// written in the SQL that SQLite and PostgreSQL share, and runs on both.
package migrations

import "embed"

// Files are the migrations, in goose's format.
//
//go:embed *.sql
var Files embed.FS
