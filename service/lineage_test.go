package service

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/internal/apperr"
)

func TestWhatASplitFollowsFromStaysUntilTheJobEnds(t *testing.T) {
	onBoth(t, func(t *testing.T, db string) {
		s, ctx := open(t, Config{DB: db, Workers: 1}), t.Context()
		var tables, networks []string
		spec := func(epochs int) string {
			text := "x,y\n"
			for i := range 100 + 20*len(tables) {
				text += fmt.Sprintf("%d.5,%d.25\n", i*37%211, i*53%89)
			}
			table, err := s.CreateDataset(ctx, "", strings.NewReader(text), dataset.ReadOptions{})
			noError(t, err)
			tables = append(tables, table.ID)
			network := "{}"
			if len(networks) > 0 {
				network = fmt.Sprintf(`{"from":%q}`, networks[len(networks)-1])
			}
			return fmt.Sprintf(`{"kind":"backprop","seed":1,"data":{"dataset":%q,"target":"y"},"network":%s,"training":{"epochs":%d}}`, table.ID, network, epochs)
		}
		for range 2 {
			j := finish(t, s, submit(t, s, spec(1)))
			networks = append(networks, j.Result.Network)
			noError(t, s.DeleteJob(ctx, j.ID))
		}
		endless := spec(100_000_000)
		id := submit(t, s, endless)
		refusedAs(t, s.DeleteDataset(ctx, tables[0]), apperr.Conflict, id)
		refusedAs(t, s.DeleteDataset(ctx, tables[1]), apperr.Conflict, id)
		refusedAs(t, s.DeleteNetwork(ctx, networks[0]), apperr.Conflict, id)
		_, err := s.Cancel(ctx, id)
		noError(t, err)
		noError(t, s.DeleteDataset(ctx, tables[0]))

		// The second table is still there, but its split followed from the first.
		dry, err := s.Resolve(ctx, specOf(t, endless))
		noError(t, err)
		if !strings.Contains(strings.Join(dry.Warnings, "\n"), "may have learnt from rows that are now held out") {
			t.Errorf("warned %q", dry.Warnings)
		}
	})
}
