package worker

import (
	"bytes"
	"context"
	"encoding/gob"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/store"
)

// snapshot returns what a commit stores of a run.
func snapshot(run job.Run) (blobs map[store.Blob][]byte, err error) {
	blobs = map[store.Blob][]byte{}
	if blobs[store.Checkpoint], err = run.Checkpoint(); err != nil {
		return nil, err
	}
	best := run.Best()
	if best == nil {
		return blobs, nil
	}
	if blobs[store.Best], err = best.MarshalBinary(); err != nil {
		return nil, err
	}
	if run, ok := run.(job.MultiObjective); ok {
		var points []store.FrontPoint // without their networks, which change too fast to be worth storing
		for _, entry := range run.TradeOffs() {
			points = append(points, store.FrontPoint{Parameters: entry.Parameters, Error: entry.Error})
		}
		var outline bytes.Buffer
		err = gob.NewEncoder(&outline).Encode(points)
		blobs[store.Outline] = outline.Bytes()
	}
	return blobs, err
}

// CommittedBest returns the best network of a job that has no result, or nil.
func CommittedBest(ctx context.Context, db *store.Store, id string) (*model.Model, error) {
	data, err := db.Blob(ctx, id, store.Best)
	if data == nil || err != nil {
		return nil, err
	}
	best := new(model.Model)
	return best, best.UnmarshalBinary(data)
}

// CommittedFront returns the sizes and errors on the front of a job that has yet to end, or nil.
func CommittedFront(ctx context.Context, db *store.Store, id string) (front []store.FrontPoint, err error) {
	data, err := db.Blob(ctx, id, store.Outline)
	if data == nil || err != nil {
		return nil, err
	}
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&front)
	return front, err
}
