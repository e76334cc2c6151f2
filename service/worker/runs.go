package worker

import (
	"sync"
	"time"

	"github.com/netbreed/netbreed/engine/job"
)

// runIdleTime is how long a worker keeps the run of another's job after its last batch.
const runIdleTime = 10 * time.Second

// A runCache holds the runs that batches are done on, with their encoded tables, by job.
type runCache struct {
	own sync.Map // of the jobs that this worker leads

	mu     sync.Mutex
	others map[string]*cachedRun
}

type cachedRun struct {
	build func() error // builds once
	run   job.Distributed
	free  func()
	users int
	used  time.Time
}

// use returns the run of a job, built if need be, and keeps it until done is called.
func (c *runCache) use(id string, build func(id string) (job.Distributed, func(), error)) (_ job.Distributed, done func(), _ error) {
	if run, ok := c.own.Load(id); ok {
		return run.(job.Distributed), func() {}, nil
	}
	c.mu.Lock()
	r := c.others[id]
	if r == nil {
		r = new(cachedRun)
		r.build = sync.OnceValue(func() (err error) {
			if r.run, r.free, err = build(id); err != nil {
				c.mu.Lock()
				defer c.mu.Unlock()
				delete(c.others, id)
			}
			return err
		})
		c.others[id] = r
	}
	r.users++
	c.mu.Unlock()

	err := r.build()
	return r.run, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		r.users, r.used = r.users-1, time.Now()
	}, err
}

func (c *runCache) evictIdle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, r := range c.others {
		if r.users == 0 && time.Since(r.used) > runIdleTime {
			r.free()
			delete(c.others, id)
		}
	}
}
