package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/service"
	"github.com/netbreed/netbreed/store/storetest"
)

// Each folder of testdata holds what one version wrote, and every later version must read.
const (
	databaseFile = "netbreed.db.gz"
	answersFile  = "answers.json.gz"
)

// A transcript is what the version that wrote a folder said of it.
type transcript struct {
	Answers     map[string]string     // by path
	Predictions map[string]prediction // by the name of a network file
}

type prediction struct{ Request, Answer string }

func eachVersion(t *testing.T, test func(t *testing.T, dir string, said transcript)) {
	t.Parallel()
	dirs, _ := filepath.Glob("testdata/v*")
	if len(dirs) == 0 {
		t.Fatal("testdata has no version")
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			test(t, dir, decode[transcript](t, string(unzip(t, filepath.Join(dir, answersFile)))))
		})
	}
}

func unzip(t *testing.T, path string) []byte {
	r, err := gzip.NewReader(bytes.NewReader(readFile(t, path)))
	must(t, err)
	data, err := io.ReadAll(r)
	must(t, err)
	return data
}

// restore returns a copy of a folder's database.
func restore(t *testing.T, dir string) string {
	db := storetest.SQLite(t)
	must(t, os.WriteFile(db, unzip(t, filepath.Join(dir, databaseFile)), 0o600))
	return db
}

// holds reports whether a JSON value has all of another, its numbers within a
// tolerance. A later version may add fields.
func holds(got, want any, tolerance float64) bool {
	switch want := want.(type) {
	case map[string]any:
		got, ok := got.(map[string]any)
		for key := range want {
			ok = ok && holds(got[key], want[key], tolerance)
		}
		return ok
	case []any:
		got, ok := got.([]any)
		ok = ok && len(got) == len(want)
		for i := range want {
			ok = ok && holds(got[i], want[i], tolerance)
		}
		return ok
	case float64:
		got, ok := got.(float64)
		return ok && math.Abs(got-want) <= tolerance*max(math.Abs(want), 1)
	}
	return got == want
}

func wantAnswer(t *testing.T, what, got, want string, tolerance float64) {
	t.Helper()
	if got != want && (!strings.HasPrefix(want, "{") || !holds(decode[any](t, got), decode[any](t, want), tolerance)) {
		t.Errorf("%s:\ngot  %.1000s\nwant %.1000s", what, got, want)
	}
}

func TestStoredNetworksImportWholeAndPredictAlike(t *testing.T) {
	eachVersion(t, func(t *testing.T, dir string, said transcript) {
		s := start(t, storetest.SQLite(t), 0)
		if files, _ := os.ReadDir(dir); len(files) != len(said.Predictions)+len([]string{databaseFile, answersFile}) {
			t.Errorf("%s has %d files, of which %d are networks with a prediction", dir, len(files), len(said.Predictions))
		}
		for name, p := range said.Predictions {
			file := string(readFile(t, filepath.Join(dir, name)))
			network := "/v1/networks/" + networkID.FindString(s.post("/v1/networks", file))
			wantAnswer(t, name, networkID.ReplaceAllString(s.get(network), ""), networkID.ReplaceAllString(file, ""), 0)
			wantAnswer(t, name, countWarnings(t, s.post(network+"/predict", p.Request)), countWarnings(t, p.Answer), 1e-4) // kernels round differently
		}
	})
}

// countWarnings replaces a prediction's warnings with their number, since a later version may reword them.
func countWarnings(t *testing.T, answer string) string {
	fields := decode[map[string]any](t, answer)
	if warnings, ok := fields["warnings"].([]any); ok {
		fields["warnings"] = len(warnings)
	}
	return encode(t, fields)
}

func TestStoredDatabasesOpenWhole(t *testing.T) {
	eachVersion(t, func(t *testing.T, dir string, said transcript) {
		s := start(t, restore(t, dir), 0)
		for path, want := range said.Answers {
			wantAnswer(t, path, s.get(path), want, 0)
		}
		// A dry run loads the rows of a job's table, which no answer shows.
		for _, j := range decode[service.Page[service.Job]](t, said.Answers["/v1/jobs"]).Items {
			s.post("/v1/jobs?dry_run=true", encode(t, j.Spec))
		}
	})
}

func TestStoredJobsGoOn(t *testing.T) {
	eachVersion(t, func(t *testing.T, dir string, said transcript) {
		s := start(t, restore(t, dir), 2)
		jobs := decode[service.Page[service.Job]](t, said.Answers["/v1/jobs"]).Items
		var rows float64 // of the jobs that resume, and of those that start again
		resumed := false
		for _, j := range jobs {
			stats := "/v1/jobs/" + j.ID + "/stats?format=csv"
			restarted := strings.Contains(fmt.Sprint(s.finish(j.ID).Warnings), "started again")
			if !restarted && !strings.HasPrefix(s.get(stats), said.Answers[stats]) {
				t.Errorf("%s lost its statistics", j.Name)
			}
			if s.record(j.ID); !j.Status.Final() {
				trained := s.job(j.ID).Result.RowsTrained
				rows, resumed = rows+float64(trained), resumed || !restarted && trained > 0
			}
		}
		if trained := s.metric("netbreed_rows_trained_total"); trained == 0 || resumed != (trained < rows) {
			t.Errorf("the unfinished jobs trained %g of their %g rows; resumed: %t", trained, rows, resumed)
		}

		for _, j := range jobs {
			if j.Kind != service.KindEvolve || !j.Status.Final() {
				continue
			}
			j.Spec.Evolution.From = &j.ID
			heir := s.finish(s.submit(encode(t, j.Spec)))
			members := func(id string, n int) []service.Member {
				return decode[service.Page[service.Member]](t, s.get(fmt.Sprintf("/v1/jobs/%s/generations/%d", id, n))).Items
			}
			capped := j.Spec.Evolution.MaxParameters != nil
			if got, want := shapes(members(heir.ID, 0), capped), shapes(members(j.ID, j.Progress.Step), capped); got != want {
				t.Errorf("%s goes on from the shapes %s, want %s", j.Name, got, want)
			}
		}
	})
}

// shapes counts members by their hidden layers. Under a cap, a stored generation
// shows the widths after pruning and passes on those before, so depth and hyperparameters stand in.
func shapes(members []service.Member, capped bool) string {
	count := map[string]int{}
	for _, m := range members {
		if capped {
			count[fmt.Sprint(len(m.Hidden), m.Hyperparameters.LearningRate, m.Hyperparameters.Dropout, m.Hyperparameters.Epochs)]++
		} else {
			count[fmt.Sprint(m.Hidden)]++
		}
	}
	return fmt.Sprint(count)
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	eachVersion(t, func(t *testing.T, dir string, _ transcript) {
		db := restore(t, dir)
		execute(t, db, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)")
		before := readFile(t, db)
		s := launch(t, db, 1)
		if until(t, "the server gives up", s.dead); !strings.Contains(s.log(), "from a newer Netbreed") {
			t.Errorf("the server said %s", s.log())
		}
		if !bytes.Equal(readFile(t, db), before) {
			t.Error("the file changed")
		}
	})
}
