package store

import (
	"bytes"
	"database/sql"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store/storetest"
)

// connect opens a database as another program would.
func connect(t *testing.T, location string) *sql.DB {
	t.Helper()
	driver := "sqlite3"
	if strings.HasPrefix(location, "postgres") {
		driver = "pgx"
	}
	db, err := sql.Open(driver, location)
	check(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func execute(t *testing.T, location, statement string) {
	t.Helper()
	db := connect(t, location)
	_, err := db.Exec(statement)
	check(t, err)
	check(t, db.Close())
}

func wantNotOpened(t *testing.T, location, mention string) {
	t.Helper()
	if _, err := Open(t.Context(), location); err == nil || !strings.Contains(err.Error(), mention) || strings.Contains(err.Error(), "secret") {
		t.Errorf("%s: got %v, want a refusal that mentions %q", location, err, mention)
	}
}

func TestAnotherProgramsFileIsLeftAlone(t *testing.T) {
	t.Parallel()
	db := storetest.SQLite(t)
	execute(t, db, "CREATE TABLE recipes (name TEXT)")
	before, _ := os.ReadFile(db)
	wantNotOpened(t, db, `another program, with a table "recipes"`)
	after, _ := os.ReadFile(db)
	if files, _ := os.ReadDir(filepath.Dir(db)); !bytes.Equal(before, after) || len(files) != 1 {
		t.Errorf("the file changed, or has company: %v", files)
	}
}

func TestAnotherProgramsMigrationsAreNotTakenForOurs(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) {
		execute(t, db, "CREATE TABLE goose_db_version (version_id BIGINT); INSERT INTO goose_db_version VALUES (1)")
		wantNotOpened(t, db, "another program")
		execute(t, db, "INSERT INTO goose_db_version VALUES (20240101120000)")
		wantNotOpened(t, db, "another program")
	})
}

func TestPostgresMayHoldOtherTables(t *testing.T) {
	t.Parallel()
	db := storetest.Postgres(t)
	execute(t, db, "CREATE TABLE recipes (name TEXT)")
	createJob(t, open(t, db), Job{})
}

func TestMemoryIsNoPlaceForTheDatabase(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, db := range []string{":memory:", "file::memory:?cache=shared", "file:a?mode=memory"} {
		wantNotOpened(t, db, "cannot be kept in memory")
	}
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("%v are left", files)
	}
}

func TestMissingCertificateIsNamed(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "root.crt")
	wantNotOpened(t, "postgres://me:secret@127.0.0.1/netbreed?sslmode=verify-full&sslrootcert="+missing, missing)
}

func TestSQLiteAsksForAFullSync(t *testing.T) {
	var on bool
	if err := open(t, storetest.SQLite(t)).writes.QueryRow("PRAGMA fullfsync").Scan(&on); !on {
		t.Errorf("fullfsync is off: %v", err)
	}
}

func TestDeletingDuringABackupHoldsUpNoWriter(t *testing.T) {
	t.Parallel()
	db := storetest.SQLite(t)
	s := open(t, db)
	d, err := upload(t, s, "homes", noise(1000))
	check(t, err)
	backup, err := connect(t, db).Begin()
	check(t, err)
	defer backup.Rollback() //nolint:errcheck // it only reads
	check(t, backup.QueryRow("SELECT id FROM datasets").Scan(new(string)))

	// A delete that waited for the backup would now wait for an hour, and the test would time out.
	check(t, s.writer.Exec("PRAGMA busy_timeout = 3600000").Error)
	check(t, s.DeleteDataset(t.Context(), d.ID))
	createJob(t, s, Job{})
	var timeout string
	if err := s.writes.QueryRow("PRAGMA busy_timeout").Scan(&timeout); timeout != busyTimeout {
		t.Errorf("later writes wait %s ms for a lock: %v", timeout, err)
	}
}

func TestDamagedChunksAreNoticed(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		data := noise(2*chunkSize + 100)
		flipped := slices.Clone(data[chunkSize : 2*chunkSize])
		flipped[12345] ^= 1
		for _, damage := range []func(id string) error{
			func(id string) error {
				return chunksOf(s.writer, id, content).Where("piece = 1").Update("data", flipped).Error
			},
			func(id string) error {
				return execAll(s.writer, id, "DELETE FROM chunks WHERE holder_id = ? AND piece = 1", "UPDATE chunks SET piece = 1 WHERE holder_id = ? AND piece = 2")
			},
		} {
			d, err := upload(t, s, "homes", data)
			check(t, err)
			check(t, damage(d.ID))
			_, err = io.ReadAll(s.DatasetContent(t.Context(), d.ID))
			wantKind(t, err, apperr.Damaged, d.ID)
			_, err = s.Blob(t.Context(), d.ID, content)
			wantKind(t, err, apperr.Damaged, d.ID)
		}
	})
}

func TestIdsSortTheSameInEveryCollation(t *testing.T) {
	t.Parallel()
	// Danish sorts "aa" after "z".
	s := open(t, storetest.PostgresWith(t, "TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C' LOCALE_PROVIDER icu ICU_LOCALE 'da'"))
	for _, id := range []string{"ds_0aa", "ds_0ab"} {
		check(t, s.writer.Create(&Dataset{ID: id, Name: "homes", Description: []byte("{}"), Ready: true}).Error)
		check(t, s.writer.Create(&Network{ID: id, Kept: true}).Error)
		check(t, s.CreateJob(t.Context(), &Job{ID: id, Spec: []byte("{}")}, nil))
	}
	d, err := s.Dataset(t.Context(), "homes")
	check(t, err)
	networks, err := s.Networks(t.Context(), "", 1)
	check(t, err)
	jobs, err := s.Jobs(t.Context(), "", 1)
	check(t, err)
	if got := []string{d.ID, networks[0].ID, jobs[0].ID}; !slices.Equal(got, slices.Repeat([]string{"ds_0ab"}, 3)) {
		t.Errorf("the newest are %v", got)
	}
}

func TestPostgresFreesTheLocksOfAFrozenCopy(t *testing.T) {
	t.Parallel()
	var timeout string
	if err := open(t, storetest.Postgres(t)).writes.QueryRow("SHOW idle_in_transaction_session_timeout").Scan(&timeout); timeout != "5s" {
		t.Errorf("an idle transaction may last %q: %v", timeout, err)
	}
}

func TestOneKeyMakesOneJobUnderRepeatableRead(t *testing.T) {
	t.Parallel()
	db := storetest.Postgres(t)
	execute(t, db, `DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_isolation = ''repeatable read''', current_database()); END $$`)
	s := open(t, db)
	const keys = 20
	var retries sync.WaitGroup
	for i := range 4 * keys {
		retries.Go(func() {
			err := s.CreateJob(t.Context(), &Job{ID: NewID("job"), Spec: []byte("{}"), RequestKey: []byte{byte(i / 4)}}, nil)
			if err != nil && apperr.KindOf(err) != apperr.Conflict {
				t.Error(err)
			}
		})
		if i%4 == 3 {
			retries.Wait()
		}
	}
	if jobs, tickets := count(t, s, "jobs"), count(t, s, "river_job"); jobs != keys || tickets != keys {
		t.Errorf("%d keys made %d jobs and %d tickets", keys, jobs, tickets)
	}
}
