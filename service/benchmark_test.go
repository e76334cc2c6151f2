package service

import (
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"github.com/netbreed/netbreed/store"
	"github.com/netbreed/netbreed/store/storetest"
)

func BenchmarkXORJob(b *testing.B) {
	for name, db := range map[string]func(testing.TB) string{"sqlite": storetest.SQLite, "postgres": storetest.Postgres} {
		b.Run(name, func(b *testing.B) {
			s := open(b, Config{DB: db(b), Workers: 1, commitInterval: time.Second})
			for b.Loop() {
				finish(b, s, submit(b, s, `{"kind":"backprop","data":{"dataset":"xor"}}`))
			}
		})
	}
}

// BenchmarkPostgres measures what a checkpoint and a batch cost the database.
func BenchmarkPostgres(b *testing.B) {
	ctx, s := b.Context(), open(b, Config{DB: storetest.Postgres(b)})
	held, err := s.store.Claim(ctx, submit(b, s, quickJob), s.worker.Self())
	noError(b, err)
	for _, size := range []int{16 << 10, 1 << 20} {
		data := make([]byte, size)
		rand.Read(data)
		b.Run(fmt.Sprintf("checkpoint/%dKB", size>>10), func(b *testing.B) {
			for b.Loop() {
				noError(b, s.store.Commit(ctx, held, store.Advance{Blobs: map[store.Blob][]byte{store.Checkpoint: data}}))
			}
		})
		b.Run(fmt.Sprintf("batch/%dKB", size>>10), func(b *testing.B) {
			for b.Loop() {
				id := store.NewID("batch")
				noError(b, s.store.IssueBatches(ctx, held, []store.Batch{{ID: id, Tasks: data}}))
				batch, err := s.store.ClaimBatch(ctx, id, s.worker.Self().ID)
				noError(b, err)
				noError(b, s.store.SettleBatch(ctx, batch, data))
				_, err = s.store.DoneBatches(ctx, []string{id})
				noError(b, err)
			}
		})
	}
}
