package service

import (
	"io"
	"net"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/netbreed/netbreed/store"
	"github.com/netbreed/netbreed/store/storetest"
)

// largeEvolution has generations that are long enough to send out.
const largeEvolution = `{"kind":"evolve","seed":7,"data":{"dataset":"penguins","target":"species","test":0.7},"training":{"epochs":100},
	"evolution":{"population":8,"generations":2,"patience":0,"layers":[2,2],"nodes":[100,128]}}`

func counted(t *testing.T, s *Service, name string) float64 {
	t.Helper()
	families, err := s.metrics.Gather()
	noError(t, err)
	for _, family := range families {
		if family.GetName() == name {
			return family.GetMetric()[0].GetCounter().GetValue()
		}
	}
	t.Fatalf("there is no metric %s", name)
	return 0
}

func TestLargeJobSpreadsAndSurvivesItsWorkers(t *testing.T) {
	t.Parallel()
	db := storetest.Postgres(t)
	link := newLink(t, db)
	leader := open(t, Config{DB: link.url, Workers: 1})
	api := open(t, Config{DB: db})
	id := submit(t, api, largeEvolution)
	for u := range api.Follow(t.Context(), id, -1) {
		if u.Job.Status != Queued {
			break
		}
	}
	helper := open(t, Config{DB: link.url, Workers: 1})
	for counted(t, helper, "netbreed_batches_total") == 0 {
		if j, err := api.Wait(t.Context(), id, 10*time.Millisecond); err != nil || j.Status.Final() {
			t.Fatalf("the job ended without help: %+v, %v", j, err)
		}
	}
	link.cut(time.Second)
	noError(t, helper.Close())
	sameAsUnbroken(t, api, id, largeEvolution)
	if counted(t, leader, "netbreed_batches_total") == 0 {
		t.Error("the leader tried no batch of its own")
	}
}

func TestSmallJobsRunOnceEachAndStayLocal(t *testing.T) {
	t.Parallel()
	db := storetest.Postgres(t)
	api := open(t, Config{DB: db})
	workers := []*Service{open(t, Config{DB: db, Workers: 1}), open(t, Config{DB: db, Workers: 1}), open(t, Config{DB: db, Workers: 1})}
	var ids []string
	for range 30 {
		ids = append(ids, submit(t, api, quickEvolution))
	}
	var once, trained, batches float64
	for _, id := range ids {
		once += float64(finish(t, api, id).Result.RowsTrained)
	}
	for _, w := range workers {
		trained += counted(t, w, "netbreed_rows_trained_total")
		batches += counted(t, w, "netbreed_batches_total")
	}
	if trained != once || batches != 0 {
		t.Errorf("the workers trained %g rows for jobs of %g, in %g batches", trained, once, batches)
	}
}

func TestIdleWorkersGetJobsFirst(t *testing.T) {
	t.Parallel()
	db := storetest.Postgres(t)
	workers := []*Service{open(t, Config{DB: db, Workers: 1}), open(t, Config{DB: db, Workers: 1}), open(t, Config{DB: db, Workers: 1})}
	for range workers {
		reach(t, workers[0], submit(t, workers[0], endlessJob), 1)
	}
	all, err := workers[0].store.Workers(t.Context())
	noError(t, err)
	for _, w := range all {
		if w.Jobs != 1 {
			t.Errorf("the workers are %+v, want one job on each", all)
		}
	}
}

func TestMemoryIsPlannedForTheLargestWorker(t *testing.T) {
	t.Parallel()
	api := open(t, Config{})
	need := func() int64 {
		p, err := api.planToFit(t.Context(), specOf(t, largeEvolution))
		noError(t, err)
		return p.Memory
	}
	alone := need()
	noError(t, api.store.Heartbeat(t.Context(), store.Worker{ID: "large", Slots: 64}))
	if large := need(); large <= alone {
		t.Errorf("the job needs %d bytes on one slot and %d on 64", alone, large)
	}
}

// A link carries connections to the test's PostgreSQL, and can drop them as a restart would.
type link struct {
	url string

	mu    sync.Mutex
	down  bool
	conns []net.Conn
}

func newLink(t *testing.T, db string) *link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	noError(t, err)
	t.Cleanup(func() { listener.Close() })
	location, err := url.Parse(db)
	noError(t, err)
	server := location.Host
	location.Host = listener.Addr().String()
	l := &link{url: location.String()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go l.carry(client, server)
		}
	}()
	return l
}

func (l *link) carry(client net.Conn, address string) {
	defer client.Close()
	l.mu.Lock()
	down := l.down
	l.conns = append(l.conns, client)
	l.mu.Unlock()
	if down {
		return
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}

func (l *link) cut(outage time.Duration) {
	l.mu.Lock()
	l.down = true
	for _, conn := range l.conns {
		conn.Close()
	}
	l.mu.Unlock()
	time.Sleep(outage)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.down = false
}
