package store

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store/storetest"
)

func open(t *testing.T, db string) *Store {
	t.Helper()
	s, err := Open(t.Context(), db)
	check(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// each runs test on an empty store of each kind.
func each(t *testing.T, test func(t *testing.T, s *Store)) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) { test(t, open(t, db)) })
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantKind(t *testing.T, err error, kind apperr.Kind, mention string) {
	t.Helper()
	if apperr.KindOf(err) != kind || !strings.Contains(err.Error(), mention) {
		t.Fatalf("got error %v of kind %d, want one of kind %d that mentions %q", err, apperr.KindOf(err), kind, mention)
	}
}

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func upload(t *testing.T, s *Store, name string, data []byte) (*Dataset, error) {
	d := &Dataset{Name: name, Description: []byte("{}")}
	return d, s.CreateDataset(t.Context(), d, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func createJob(t *testing.T, s *Store, j Job) *Job {
	t.Helper()
	j.ID, j.Spec = NewID("job"), []byte("{}")
	check(t, s.CreateJob(t.Context(), &j, nil))
	return &j
}

func andGate(t *testing.T) *model.Model {
	t.Helper()
	m := new(model.Model)
	check(t, m.UnmarshalJSON([]byte(`{"layers":[{"activation":"sigmoid","weights":[[5,5]],"biases":[-7.5]}]}`)))
	return m
}

func count(t *testing.T, s *Store, table string) (n int64) {
	t.Helper()
	check(t, s.read(t.Context()).Table(table).Count(&n).Error)
	return n
}

func TestDatasetContentComesBackWhole(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		for _, size := range []int{1, chunkSize, 2*chunkSize + 1} {
			want := noise(size)
			created, err := upload(t, s, "homes", want)
			check(t, err)
			found, err := s.Dataset(t.Context(), "homes")
			check(t, err)
			if found.ID != created.ID || !found.CreatedAt.Equal(created.CreatedAt) {
				t.Errorf("the name gives %+v, want the newest upload %+v", found, created)
			}
			got, err := io.ReadAll(s.DatasetContent(t.Context(), found.ID))
			if err != nil || !bytes.Equal(got, want) {
				t.Errorf("stored %d bytes, read %d: %v", size, len(got), err)
			}
		}
	})
}

func TestBrokenUploadsLeaveNothing(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		broken := errors.New("broken")
		err := s.CreateDataset(t.Context(), &Dataset{Name: "half", Description: []byte("{}")}, func(w io.Writer) error {
			_, _ = w.Write(noise(chunkSize + 1))
			_, err := s.Dataset(t.Context(), "half")
			wantKind(t, err, apperr.NotFound, "half")
			return broken
		})
		if !errors.Is(err, broken) {
			t.Fatalf("got %v, want the writer's error", err)
		}

		crashed, err := upload(t, s, "crashed", noise(10))
		check(t, err)
		check(t, s.writer.Model(crashed).Update("ready", false).Error)
		check(t, s.EraseFragments(t.Context(), time.Now().Add(-time.Minute)))
		if n := count(t, s, "datasets"); n != 1 {
			t.Errorf("%d datasets, want the one that may still be uploading", n)
		}
		check(t, s.EraseFragments(t.Context(), time.Now().Add(time.Minute)))
		if n := count(t, s, "datasets") + count(t, s, "chunks"); n != 0 {
			t.Errorf("%d rows are left", n)
		}
	})
}

func TestListsGoNewestFirst(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		var ids []string
		for range 5 {
			ids = append(ids, createJob(t, s, Job{}).ID)
		}
		page, err := s.Jobs(t.Context(), ids[3], 2)
		if err != nil || len(page) != 2 || page[0].ID != ids[2] || page[1].ID != ids[1] {
			t.Errorf("got %v, %v; want the two jobs before the fourth of %v", page, err, ids)
		}
	})
}

func TestIdsThatAreNotTextAreNotFound(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		for _, id := range []string{"", "a\x00b", "\xff", "' OR 1=1 --"} {
			_, err := s.Job(t.Context(), id)
			wantKind(t, err, apperr.NotFound, "no job")
			_, err = s.Dataset(t.Context(), id)
			wantKind(t, err, apperr.NotFound, "no dataset")
			_, err = s.Model(t.Context(), id)
			wantKind(t, err, apperr.NotFound, "no network")
		}
	})
}

func TestDeletingWhatAJobNeedsNamesTheJob(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		table, err := upload(t, s, "homes", noise(10))
		check(t, err)
		network, err := NewNetwork(andGate(t))
		check(t, err)
		check(t, s.CreateNetwork(ctx, network))
		parent := createJob(t, s, Job{})
		_, err = s.Finish(ctx, parent, Ending{Status: Succeeded})
		check(t, err)
		j := createJob(t, s, Job{DatasetID: table.ID, NetworkID: network.ID, ParentID: parent.ID})

		wantKind(t, s.DeleteDataset(ctx, table.ID), apperr.Conflict, j.ID)
		wantKind(t, s.DeleteNetwork(ctx, network.ID), apperr.Conflict, j.ID)
		wantKind(t, s.DeleteJob(ctx, parent.ID), apperr.Conflict, j.ID)
		wantKind(t, s.DeleteJob(ctx, j.ID), apperr.Conflict, "cancel it")

		_, err = s.Finish(ctx, j, Ending{Status: Failed})
		check(t, err)
		check(t, errors.Join(s.DeleteJob(ctx, parent.ID), s.DeleteJob(ctx, j.ID), s.DeleteDataset(ctx, table.ID), s.DeleteNetwork(ctx, network.ID)))
		if n := count(t, s, "chunks"); n != 0 {
			t.Errorf("%d chunks are left", n)
		}
		late := &Job{ID: NewID("job"), Spec: []byte("{}"), DatasetID: table.ID}
		wantKind(t, s.CreateJob(ctx, late, nil), apperr.NotFound, table.ID)
	})
}

func TestCopiesThatStartTogetherMigrateOnce(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) {
		var copies sync.WaitGroup
		for range 4 {
			copies.Go(func() {
				s, err := Open(t.Context(), db)
				if err != nil {
					t.Error(err)
					return
				}
				s.Close()
			})
		}
		copies.Wait()
		var repeats int
		check(t, open(t, db).reads.QueryRow("SELECT count(*) - count(DISTINCT version_id) FROM goose_db_version").Scan(&repeats))
		if repeats != 0 {
			t.Errorf("%d migrations were applied twice", repeats)
		}
	})
}

func TestNewerDatabaseIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db string) {
		s := open(t, db)
		check(t, s.writer.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)").Error)
		check(t, s.Close())
		before, _ := os.ReadFile(db)
		if _, err := Open(t.Context(), db); err == nil || !strings.Contains(err.Error(), "newer") {
			t.Errorf("got %v, want a refusal", err)
		}
		if after, _ := os.ReadFile(db); !bytes.Equal(before, after) {
			t.Error("the file changed")
		}
	})
}

func TestFilesArePrivateAndShrink(t *testing.T) {
	t.Parallel()
	db := filepath.Join(t.TempDir(), "odd name?#%41.db")
	s := open(t, db)
	size := func() (total int64) {
		for _, suffix := range []string{"", "-wal", "-shm"} {
			info, err := os.Stat(db + suffix)
			check(t, err)
			if info.Mode().Perm() != 0o600 {
				t.Errorf("%s has mode %v", info.Name(), info.Mode())
			}
			total += info.Size()
		}
		return total
	}
	d, err := upload(t, s, "big", noise(20<<20))
	check(t, err)
	full := size()
	check(t, s.DeleteDataset(t.Context(), d.ID))
	if empty := size(); full < 20<<20 || empty > 1<<20 {
		t.Errorf("the files hold %d bytes with the dataset and %d without", full, empty)
	}
}

func TestFullDiskIsExplainedAndDamagesNothing(t *testing.T) {
	t.Parallel()
	s := open(t, storetest.SQLite(t))
	kept, err := upload(t, s, "kept", noise(1000))
	check(t, err)
	check(t, s.writer.Exec("PRAGMA max_page_count = 1000").Error)
	_, err = upload(t, s, "big", noise(8<<20))
	wantKind(t, err, apperr.Full, "disk is full")

	list, err := s.Datasets(t.Context(), "", 10)
	if err != nil || len(list) != 1 || list[0].ID != kept.ID {
		t.Errorf("got %v, %v; want the first dataset alone", list, err)
	}
	_, err = upload(t, s, "small", noise(2<<20))
	check(t, err)
}

func TestReadsDoNotWaitForTheWriter(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		first := createJob(t, s, Job{})
		check(t, s.write(t.Context(), func(*gorm.DB) error {
			_, err := s.Job(t.Context(), first.ID)
			return err
		}))
	})
}

func TestBadLocationDoesNotShowItsPassword(t *testing.T) {
	for _, db := range []string{"postgress://me:secret@db/netbreed", "host=db password=secret", "postgres://me:secret@db:port/netbreed"} {
		if _, err := Open(t.Context(), db); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", db, err)
		}
	}
}
