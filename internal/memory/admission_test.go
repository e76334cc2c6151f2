package memory

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestOverlappingRequestsDoNotStarveAJob(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool(800)
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		var clients sync.WaitGroup
		for range 2 {
			clients.Go(func() {
				for ctx.Err() == nil && pool.Reserve(ctx, 200) == nil {
					time.Sleep(2 * time.Second)
					pool.Release(200)
				}
			})
			time.Sleep(time.Second)
		}
		free, err := NewAdmission(pool).Admit(ctx, 700, true)
		stop()
		clients.Wait()
		if err != nil {
			t.Fatal(err)
		}
		if free(); !pool.TryReserve(pool.Size()) {
			t.Error("the job left memory reserved")
		}
	})
}
