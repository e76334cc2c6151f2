package service

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/store/storetest"
)

func TestSearchShrinksToFitAndSaysSo(t *testing.T) {
	t.Parallel()
	db, rng, table := storetest.SQLite(t), rand.New(rand.NewPCG(1, 2)), []byte("a,b,y\n")
	for range 10_000 {
		table = fmt.Appendf(table, "%.3f,%.3f,k%d\n", rng.Float64(), rng.Float64(), rng.IntN(100))
	}
	_, err := open(t, Config{DB: db}).CreateDataset(t.Context(), "classes", strings.NewReader(string(table)), dataset.ReadOptions{})
	noError(t, err)
	spec := specOf(t, `{"kind":"evolve","seed":1,"data":{"dataset":"classes","target":"y"}}`)
	for megabytes, shrinks := range map[int64]bool{100: true, 200: true, 4000: false} {
		s := open(t, Config{DB: db, Workers: 2, Memory: megabytes << 20})
		p, err := s.planToFit(t.Context(), spec)
		noError(t, err)
		if strings.Contains(fmt.Sprint(p.Warnings), "to fit") != shrinks {
			t.Errorf("with %d MB the warnings are %q", megabytes, p.Warnings)
		}
		again, err := s.plan(t.Context(), p.Spec, capacity{2, p.need()})
		if noError(t, err); again.Memory != p.Memory {
			t.Errorf("with %d MB the job plans %d bytes, and its worker %d", megabytes, p.Memory, again.Memory)
		}
		noError(t, s.Close())
	}
}
