package store

import (
	"bytes"
	"context"
	"encoding/gob"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
)

// Snapshot returns what a commit stores of a run.
func Snapshot(run job.Run) (blobs map[Blob][]byte, err error) {
	blobs = map[Blob][]byte{}
	if blobs[Checkpoint], err = run.Checkpoint(); err != nil {
		return nil, err
	}
	best := run.Best()
	if best == nil {
		return blobs, nil
	}
	if blobs[Best], err = best.MarshalBinary(); err != nil {
		return nil, err
	}
	if run, ok := run.(job.MultiObjective); ok {
		var points []FrontPoint // without their networks, which change too fast to be worth storing
		for _, entry := range run.TradeOffs() {
			points = append(points, FrontPoint{Parameters: entry.Parameters, Error: entry.Error})
		}
		var encoded bytes.Buffer
		err = gob.NewEncoder(&encoded).Encode(points)
		blobs[FrontSoFar] = encoded.Bytes()
	}
	return blobs, err
}

// CommittedBest returns the best network of a job that has no result, or nil.
func (s *Store) CommittedBest(ctx context.Context, id string) (*model.Model, error) {
	data, err := s.Blob(ctx, id, Best)
	if data == nil || err != nil {
		return nil, err
	}
	best := new(model.Model)
	return best, best.UnmarshalBinary(data)
}

// CommittedFront returns the sizes and errors on the front of a job that has yet to end, or nil.
func (s *Store) CommittedFront(ctx context.Context, id string) (front []FrontPoint, err error) {
	data, err := s.Blob(ctx, id, FrontSoFar)
	if data == nil || err != nil {
		return nil, err
	}
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&front)
	return front, err
}
