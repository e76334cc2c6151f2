// Package storetest gives tests a fresh, real database.
//
// SQLite needs no set-up. For PostgreSQL, NETBREED_TEST_POSTGRES must hold the
// URL of a server whose user may create databases.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

const serverVariable = "NETBREED_TEST_POSTGRES"

// Each runs test once for each kind of database, with the location of an empty one.
func Each(t *testing.T, test func(t *testing.T, db string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// Either returns an empty database: on PostgreSQL if there is a server, or else
// on SQLite. A suite that uses it covers both by running twice.
func Either(t testing.TB) string {
	if os.Getenv(serverVariable) == "" {
		return SQLite(t)
	}
	return Postgres(t)
}

// SQLite returns the path of a database file that does not exist yet.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "netbreed.db") }

// Postgres returns the URL of an empty database that is dropped when the test
// ends. It skips the test if there is no server.
func Postgres(t testing.TB) string { return PostgresWith(t, "") }

// PostgresWith is [Postgres] with options of CREATE DATABASE.
func PostgresWith(t testing.TB, options string) string {
	t.Helper()
	server := os.Getenv(serverVariable)
	if server == "" {
		t.Skip(serverVariable + " is not set")
	}
	location, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	location.Path = "netbreed_test_" + strings.ToLower(rand.Text())
	execute(t, server, "CREATE DATABASE "+location.Path+" "+options)
	t.Cleanup(func() { execute(t, server, "DROP DATABASE "+location.Path+" WITH (FORCE)") })
	return location.String()
}

func execute(t testing.TB, server, statement string) {
	t.Helper()
	ctx := context.Background() // the test's own context is over by clean-up
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, statement); err != nil {
		t.Fatal(err)
	}
}
