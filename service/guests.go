package service

import (
	"sync"
	"time"

	"github.com/netbreed/netbreed/engine/job"
)

// guestTime is how long a worker keeps the run of another's job after its last batch.
const guestTime = 10 * time.Second

// guests holds the runs that batches are tried on, with their encoded tables.
type guests struct {
	own sync.Map // job id to job.Distributed, for the jobs that this worker leads

	mu   sync.Mutex
	byID map[string]*guest
}

type guest struct {
	build    func() error // builds once
	run      job.Distributed
	free     func()
	visitors int
	left     time.Time
}

// host lets batches use the run of a job that this worker leads, until withdraw is called.
func (gs *guests) host(id string, run job.Run) (withdraw func()) {
	if run, ok := run.(job.Distributed); ok {
		gs.own.Store(id, run)
	}
	return func() { gs.own.Delete(id) }
}

// visit returns the run of a job, built if need be, and keeps it until leave is called.
func (gs *guests) visit(id string, build func() (job.Distributed, func(), error)) (run job.Distributed, leave func(), err error) {
	if run, ok := gs.own.Load(id); ok {
		return run.(job.Distributed), func() {}, nil
	}
	gs.mu.Lock()
	g := gs.byID[id]
	if g == nil {
		g = new(guest)
		g.build = sync.OnceValue(func() (err error) {
			g.run, g.free, err = build()
			return err
		})
		if gs.byID == nil {
			gs.byID = map[string]*guest{}
		}
		gs.byID[id] = g
	}
	g.visitors++
	gs.mu.Unlock()

	err = g.build()
	leave = func() {
		gs.mu.Lock()
		defer gs.mu.Unlock()
		g.visitors, g.left = g.visitors-1, time.Now()
		if err != nil && gs.byID[id] == g {
			delete(gs.byID, id)
		}
	}
	if err != nil {
		leave()
	}
	return g.run, leave, err
}

func (gs *guests) evictIdle() {
	gs.mu.Lock()
	defer gs.mu.Unlock()
	for id, g := range gs.byID {
		if g.visitors == 0 && time.Since(g.left) > guestTime {
			g.free()
			delete(gs.byID, id)
		}
	}
}
