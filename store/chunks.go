package store

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	"gorm.io/gorm"
)

// chunkSize keeps every row far below the databases' limit of a gigabyte, and
// every write of an upload short.
const chunkSize = 2 << 20

// A Blob names a large value that belongs to a dataset, network or job.
type Blob string

// The blobs of a job.
const (
	Patterns   Blob = "patterns"   // inline patterns too large for its spec
	Checkpoint Blob = "checkpoint" // the state that it resumes from
	Best       Blob = "best"       // its best network so far, until it ends
	Outline    Blob = "outline"    // the sizes and errors of its front so far, until it ends
	Artifact   Blob = "artifact"   // what it made besides networks
)

// content is the one blob of a dataset or network.
const content Blob = "content"

type chunk struct {
	HolderID string
	Name     Blob
	Piece    int
	Data     []byte
}

// checkRoom runs before every insert. Deleting takes room too, so chunks may not use the last of it.
func (s *Store) checkRoom(tx *gorm.DB) {
	if _, large := tx.Statement.Dest.(*chunk); large && !s.hasRoom() {
		_ = tx.AddError(errFull) // it returns what it is given
	}
}

// Blob returns a blob of the given holder, or nil if there is none.
func (s *Store) Blob(ctx context.Context, holder string, name Blob) ([]byte, error) {
	var pieces [][]byte
	err := chunksOf(s.read(ctx), holder, name).Order("piece").Pluck("data", &pieces).Error
	if len(pieces) == 1 {
		return pieces[0], explain(err)
	}
	return slices.Concat(pieces...), explain(err)
}

func chunksOf(db *gorm.DB, holder string, names ...Blob) *gorm.DB {
	return db.Model(&chunk{}).Where("holder_id = ? AND name IN ?", holder, names)
}

// putBlob replaces a blob, unless data is empty.
func putBlob(tx *gorm.DB, holder string, name Blob, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	err := chunksOf(tx, holder, name).Delete(&chunk{}).Error
	for piece := 0; err == nil && len(data) > 0; piece++ {
		n := min(len(data), chunkSize)
		err = tx.Create(&chunk{holder, name, piece, data[:n]}).Error
		data = data[n:]
	}
	return err
}

// A chunkWriter stores a blob with one transaction to a chunk.
type chunkWriter struct {
	store *Store
	ctx   context.Context
	next  chunk
}

func (w *chunkWriter) Write(p []byte) (n int, err error) {
	for data := range slices.Chunk(p, chunkSize) {
		w.next.Data = data
		if err := w.store.write(w.ctx, func(tx *gorm.DB) error { return tx.Create(&w.next).Error }); err != nil {
			return n, err
		}
		w.next.Piece++
		n += len(data)
	}
	return n, nil
}

// A chunkReader reads a blob with one query to a chunk, and holds no connection between them.
type chunkReader struct {
	query  *gorm.DB
	piece  int
	unread []byte
}

func (r *chunkReader) Read(p []byte) (int, error) {
	if len(r.unread) == 0 {
		var found [][]byte
		if err := r.query.Where("piece = ?", r.piece).Pluck("data", &found).Error; err != nil {
			return 0, explain(err)
		}
		if len(found) == 0 {
			return 0, io.EOF
		}
		r.unread = found[0]
		r.piece++
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// The coders are safe for concurrent use, and only bad options make them fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<18))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil)
		return decoder
	})
)

// pack returns the compressed JSON of v.
func pack(v any) ([]byte, error) {
	text, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	return compressor().EncodeAll(text, nil), nil
}

// unpack returns the JSON that [pack] compressed.
func unpack(packed []byte) ([]byte, error) { return decompressor().DecodeAll(packed, nil) }
