package store

import (
	"context"

	"github.com/go-json-experiment/json/v1"
	"gorm.io/gorm"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/memory"
)

// The memory that it takes to read what is stored and to answer with it, as measured.
const (
	bytesPerWeight = 64 // of a network, which is stored as JSON
	bytesPerCell   = 7  // of a table, with a job's split of it
)

// bytesPerByte is the same for the blobs of a job that requests read.
var bytesPerByte = map[Blob]int64{Patterns: 4, Checkpoint: 4, Best: 16, Artifact: 4}

// ReserveNetwork reserves the memory for one copy of a network, in any form.
func ReserveNetwork(ctx context.Context, s nn.Structure) error {
	r := memory.FromContext(ctx)
	if r == nil {
		return nil
	}
	weights, width := 0, s.Inputs // pruned ones are stored too
	for _, next := range s.Hidden {
		weights, width = weights+width*next, next
	}
	return r.Add(ctx, bytesPerWeight*int64(max((weights+width*s.Outputs)*max(s.Experts, 1), s.Parameters)))
}

// reserveTable reserves the memory for the table whose chunks a query finds. Their
// size says too little, as a cell may be stored in one byte.
func reserveTable(chunks *gorm.DB) error {
	r := memory.FromContext(chunks.Statement.Context)
	if r == nil {
		return nil
	}
	var d Dataset
	if err := chunks.Session(&gorm.Session{NewDB: true}).Where("id IN (?)", chunks.Select("holder_id")).Find(&d).Error; err != nil {
		return userError(err)
	}
	var shape struct {
		Rows    int64
		Columns []struct{}
	}
	if err := json.Unmarshal(d.Description, &shape); err != nil {
		return err
	}
	return r.Add(chunks.Statement.Context, bytesPerCell*shape.Rows*int64(len(shape.Columns)))
}

// reserveChunks reserves so many bytes for each one in the chunks that a query finds.
func reserveChunks(query *gorm.DB, factor int64) error {
	r := memory.FromContext(query.Statement.Context)
	if r == nil || factor == 0 {
		return nil
	}
	var size int64
	if err := query.Select("coalesce(sum(length(data)), 0)").Scan(&size).Error; err != nil {
		return userError(err)
	}
	return r.Add(query.Statement.Context, factor*size)
}
