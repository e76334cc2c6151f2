package compute

import (
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// A loop is one call of [Team.Split].
type loop struct {
	work           func(from, to int)
	n, unit, parts int

	claimed, helped, done atomic.Int32 // counts of parts
	finished              sync.WaitGroup
	panicked              atomic.Pointer[Panic]
}

func (l *loop) claim() bool {
	return int(l.claimed.Load()) < l.parts && int(l.claimed.Add(1)) <= l.parts
}

func (l *loop) do(part int) {
	defer func() {
		if value := recover(); value != nil {
			l.panicked.Store(&Panic{value, debug.Stack()})
		}
		if int(l.done.Add(1)) == l.parts {
			l.finished.Done()
		}
	}()
	l.work(l.start(part), l.start(part+1))
}

func (l *loop) start(part int) int {
	if part == l.parts {
		return l.n
	}
	return l.n / l.unit * part / l.parts * l.unit
}

// wait returns how long it took for every part to be done. It passes a helper's panic on to the owner.
func (l *loop) wait() time.Duration {
	began := time.Now()
	for int(l.done.Load()) < l.parts {
		if time.Since(began) > spinning {
			l.finished.Wait()
		}
	}
	if p := l.panicked.Load(); p != nil {
		panic(p)
	}
	return time.Since(began)
}
