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

// staleTime is how long a cached network may outlive its deletion by another process.
const staleTime = time.Second

// A cachedNetwork is a stored network, loaded and ready to predict.
type cachedNetwork struct {
	record     *store.Network
	model      *model.Model
	wanted     []dataset.Wanted
	predictors sync.Pool
	seen       atomic.Pointer[time.Time] // when the database last had it
}

func (n *cachedNetwork) bytes() (size int64) {
	const weightAndMask = 5
	for layer := range n.model.Network.Layers() {
		size += weightAndMask * int64(len(layer.Weights))
	}
	return size
}

// network returns the network with the given id, or that an alias names. By id it mostly needs no query.
func (s *Service) network(ctx context.Context, id string) (*cachedNetwork, error) {
	if isAlias(id) {
		return s.aliasedNetwork(ctx, id)
	}
	n, err := s.networks.Get(id, func() (*cachedNetwork, error) {
		return s.loadNetwork(context.WithoutCancel(ctx), id)
	})
	if err != nil {
		return nil, err
	}
	// A network that is not kept is deleted with its job, without the cache being told.
	if n.record.Kept && time.Since(*n.seen.Load()) < staleTime {
		return n, nil
	}
	if _, err := s.store.Network(ctx, id); err != nil {
		if apperr.KindOf(err) == apperr.NotFound {
			s.networks.Remove(id)
		}
		return nil, err
	}
	n.seen.Store(new(time.Now()))
	return n, nil
}

func (s *Service) loadNetwork(ctx context.Context, id string) (*cachedNetwork, error) {
	record, err := s.store.Network(ctx, id)
	if err != nil {
		return nil, err
	}
	m, err := s.store.Model(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.newCachedNetwork(record, m), nil
}

func (s *Service) newCachedNetwork(record *store.Network, m *model.Model) *cachedNetwork {
	n := &cachedNetwork{record: record, model: m, wanted: m.Wanted()}
	n.predictors.New = func() any { return model.NewPredictor(s.machine.Kernels, m) }
	n.seen.Store(new(time.Now()))
	return n
}
