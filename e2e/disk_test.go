package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/service"
)

// smallDisk returns a directory with 32 MiB of room.
func smallDisk(t *testing.T) string {
	skipIfShort(t)
	dir := t.TempDir()
	if output, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", dir).CombinedOutput(); err != nil {
		t.Skipf("cannot mount a tmpfs: %s", output)
	}
	t.Cleanup(func() { must(t, exec.Command("umount", dir).Run()) })
	return dir
}

// noise returns a table that takes about so many bytes to store.
func noise(bytes int) string {
	rng := rand.New(rand.NewPCG(1, 2))
	table := []byte("a,b\n")
	for range bytes / 8 {
		table = fmt.Appendf(table, "%.7f,%.7f\n", rng.NormFloat64(), rng.NormFloat64())
	}
	return string(table)
}

// fill uploads a table until the disk is full, and returns the ids of the copies that fitted.
func (s *server) fill(table string) (ids []string) {
	s.t.Helper()
	for {
		status, answer, err := s.try(http.MethodPost, "/v1/datasets", strings.NewReader(table))
		if status == http.StatusInsufficientStorage && strings.Contains(answer, "disk is full") {
			return ids
		}
		if status != http.StatusCreated {
			s.t.Fatalf("got %d %s %v", status, answer, err)
		}
		ids = append(ids, decode[service.Dataset](s.t, answer).ID)
	}
}

func TestAFullDiskDamagesNothingAndCanBeEmptied(t *testing.T) {
	t.Parallel()
	db := filepath.Join(smallDisk(t), "netbreed.db")
	s := start(t, db, 1)
	id := s.finish(s.submit(smallJob)).ID
	earlier := s.record(id)

	tooLarge := s.submit(`{"kind":"backprop",` + xor + `,"network":{"hidden":[1500,1500]},"training":{"epochs":1000000,"target_error":0}}`)
	if j := s.endsAs(tooLarge, service.Failed); !strings.Contains(*j.Error, "disk is full") {
		t.Errorf("the error is %q", *j.Error)
	}
	s.finish(s.submit(smallJob))

	uploads := append(s.fill(noise(1<<20)), s.fill(noise(1<<14))...)
	s.kill()
	s = start(t, db, 1)
	s.matches(id, earlier)
	for _, id := range uploads {
		s.call(http.MethodDelete, "/v1/datasets/"+id, "")
	}
	s.post("/v1/datasets", noise(4<<20))
	s.matches(s.submit(smallJob), earlier)
}

func TestADiskThatAnotherProgramFillsIsRiddenOut(t *testing.T) {
	t.Parallel()
	dir := smallDisk(t)
	s := start(t, filepath.Join(dir, "netbreed.db"), 1)
	id := s.submit(endlessJob)
	s.underWay(id)

	hog := filepath.Join(dir, "hog")
	if os.WriteFile(hog, make([]byte, 32<<20), 0o600) == nil {
		t.Fatal("the disk did not fill")
	}
	s.fill(noise(1 << 14))
	until(t, "the job meets the full disk", func() bool {
		return s.job(id).Status.Final() || strings.Contains(s.log(), "could not hand work back")
	})
	must(t, os.Remove(hog))
	if j := s.endsAs(id, service.Failed); !strings.Contains(*j.Error, "disk is full") {
		t.Errorf("the error is %q", *j.Error)
	}
	s.get("/v1/jobs/" + id + "/best")
	s.finish(s.submit(smallJob))
}
