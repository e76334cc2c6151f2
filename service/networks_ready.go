package service

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

// NetworkCacheBytes bounds the networks that are kept in memory between uses.
const NetworkCacheBytes = 256 << 20

// trustFor is how long a network may go on answering here after another
// process has deleted it.
const trustFor = time.Second

// caches hold what is stored and never changes.
type caches struct {
	tables   cache[cachedTable]
	networks cache[*readyNetwork]
}

// A readyNetwork is a stored network, loaded and ready to predict.
type readyNetwork struct {
	record     *store.Network
	model      *model.Model
	wanted     []dataset.Wanted
	predictors sync.Pool
	seen       atomic.Pointer[time.Time] // when the database last had it
}

func (n *readyNetwork) bytes() (size int64) {
	const weightAndMask = 5
	for layer := range n.model.Network.Layers() {
		size += weightAndMask * int64(len(layer.Weights))
	}
	return size
}

// ready returns the network with the given id, mostly without a query, or the one that an alias means.
func (s *Service) ready(ctx context.Context, id string) (*readyNetwork, error) {
	if isAlias(id) {
		return s.readyAlias(ctx, id)
	}
	n, err := s.caches.networks.get(id, NetworkCacheBytes, func() (*readyNetwork, error) {
		return s.loadNetwork(context.WithoutCancel(ctx), id)
	})
	if err != nil {
		return nil, err
	}
	// A network that is not kept goes with its job, unknown to the cache.
	if n.record.Kept && time.Since(*n.seen.Load()) < trustFor {
		return n, nil
	}
	if _, err := s.store.Network(ctx, id); err != nil {
		if apperr.KindOf(err) == apperr.NotFound {
			s.caches.networks.remove(id)
		}
		return nil, err
	}
	n.seen.Store(new(time.Now()))
	return n, nil
}

func (s *Service) loadNetwork(ctx context.Context, id string) (*readyNetwork, error) {
	record, err := s.store.Network(ctx, id)
	if err != nil {
		return nil, err
	}
	m, err := s.store.Model(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.prepare(record, m), nil
}

func (s *Service) prepare(record *store.Network, m *model.Model) *readyNetwork {
	n := &readyNetwork{record: record, model: m, wanted: m.Wanted()}
	n.predictors.New = func() any { return model.NewPredictor(s.machine.Kernels, m) }
	n.seen.Store(new(time.Now()))
	return n
}
