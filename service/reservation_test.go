package service

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/internal/memory"
	"github.com/netbreed/netbreed/store/storetest"
)

func TestFilesShareTheMemoryForReading(t *testing.T) {
	t.Parallel()
	s := open(t, Config{Memory: 4 << 20})
	csv := func(megabytes int) string { return "a,b\n" + strings.Repeat("1,2\n3,4\n", megabytes<<16) } // as a table
	upload := func(file io.Reader) error {
		_, err := s.CreateDataset(t.Context(), "", file, dataset.ReadOptions{})
		return err
	}
	refusedAs(t, upload(strings.NewReader(csv(5))), apperr.TooLarge, "4 MB of memory")

	slow, sender := io.Pipe()
	done := make(chan error)
	go func() { done <- upload(slow) }()
	// By the time it has taken in the empty lines, the reader has reserved for the rows before them.
	_, err := io.WriteString(sender, csv(3)+strings.Repeat("\n", 4<<20))
	noError(t, err)
	refusedAs(t, upload(strings.NewReader(csv(3))), apperr.Busy, "again")
	noError(t, sender.Close())
	noError(t, <-done)
	noError(t, upload(strings.NewReader(csv(3))))
}

func TestLoadsReserveMemoryUntilTheRequestEnds(t *testing.T) {
	t.Parallel()
	db := storetest.SQLite(t)
	roomy := open(t, Config{DB: db, Workers: 1})
	_, err := roomy.CreateDataset(t.Context(), "large", strings.NewReader("a,b\n"+strings.Repeat("1.5,2.5\n3.5,4.5\n", 1<<17)), dataset.ReadOptions{})
	noError(t, err)
	network := finish(t, roomy, submit(t, roomy, `{"kind":"backprop","data":{"dataset":"xor"},"network":{"hidden":[300,300]},"training":{"epochs":1}}`)).Result.Network

	for name, load := range map[string]func(context.Context, *Service) error{
		"table":   func(ctx context.Context, s *Service) error { _, _, err := s.table(ctx, "large"); return err },
		"network": func(ctx context.Context, s *Service) error { _, err := s.network(ctx, network); return err },
		"export": func(ctx context.Context, s *Service) error {
			_, err := s.network(t.Context(), network)
			return errors.Join(err, s.ReserveCopy(ctx, network))
		},
	} {
		t.Run(name, func(t *testing.T) {
			cramped := open(t, Config{DB: db, Memory: 1 << 20})
			refusedAs(t, load(memory.NewContext(t.Context(), cramped.NewReservation()), cramped), apperr.TooLarge, "MB of memory")

			const size = 16 << 20
			s := open(t, Config{DB: db, Memory: size})
			request, other := s.NewReservation(), s.NewReservation()
			noError(t, other.Grow(size))
			loaded := make(chan error)
			go func() { loaded <- load(memory.NewContext(t.Context(), request), s) }()
			other.Free()
			noError(t, <-loaded)
			refusedAs(t, other.Grow(size), apperr.Busy, "memory")
			request.Free()
			noError(t, other.Grow(size))
		})
	}
}
