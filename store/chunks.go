package store

import (
	"context"
	"hash/crc32"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/v1"
	"github.com/klauspost/compress/zstd"
	"gorm.io/gorm"

	"github.com/netbreed/netbreed/internal/apperr"
)

// chunkSize keeps every row far below the databases' limit of a gigabyte, and
// every write of an upload short.
const chunkSize = 2 << 20

// A Blob names a large value that belongs to a dataset, network or job.
type Blob string

// The blobs of a job.
const (
	Patterns   Blob = "patterns"   // inline patterns too large for its spec
	Request    Blob = "request"    // its spec as it was posted
	Checkpoint Blob = "checkpoint" // the state that it resumes from
	Best       Blob = "best"       // its best network so far, until it ends
	FrontSoFar Blob = "outline"    // the sizes and errors of its front so far, until it ends
	Artifact   Blob = "artifact"   // what it made besides networks
)

// content is the one blob of a dataset or network.
const content Blob = "content"

type chunk struct {
	HolderID string
	Name     Blob
	Piece    int
	Data     []byte
	Checksum *int64 // nil if the chunk is older than checksums
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checksum is the CRC-32C of data, started from its place so that a missing piece shows too.
func checksum(piece int, data []byte) int64 {
	return int64(crc32.Update(uint32(piece), castagnoli, data))
}

func insertChunk(tx *gorm.DB, c chunk) error {
	c.Checksum = new(checksum(c.Piece, c.Data))
	return tx.Create(&c).Error
}

// verify checks that c is the given piece, as it was written.
func (c chunk) verify(piece int) error {
	if c.Checksum != nil && *c.Checksum != checksum(piece, c.Data) {
		return apperr.Errorf(apperr.Damaged, "the stored %s of %s is damaged, as its checksum shows; restore a backup, or delete it and make it again", c.Name, c.HolderID)
	}
	return nil
}

// checkRoom runs before every insert. Deleting needs disk space too, so chunks may not use the last of it.
func (s *Store) checkRoom(tx *gorm.DB) {
	if _, large := tx.Statement.Dest.(*chunk); large && !s.hasRoom() {
		_ = tx.AddError(errFull) // it returns what it is given
	}
}

// Blob returns a blob of the given holder, or nil if there is none.
func (s *Store) Blob(ctx context.Context, holder string, name Blob) ([]byte, error) {
	if err := reserveChunks(chunksOf(s.read(ctx), holder, name), bytesPerByte[name]); err != nil {
		return nil, err
	}
	var chunks []chunk
	if err := chunksOf(s.read(ctx), holder, name).Order("piece").Find(&chunks).Error; err != nil {
		return nil, userError(err)
	}
	pieces := make([][]byte, len(chunks))
	for i, c := range chunks {
		if err := c.verify(i); err != nil {
			return nil, err
		}
		pieces[i] = c.Data
	}
	if len(pieces) == 1 {
		return pieces[0], nil
	}
	return slices.Concat(pieces...), nil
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
		err = insertChunk(tx, chunk{HolderID: holder, Name: name, Piece: piece, Data: data[:n]})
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
		if err := w.store.write(w.ctx, func(tx *gorm.DB) error { return insertChunk(tx, w.next) }); err != nil {
			return n, err
		}
		w.next.Piece++
		n += len(data)
	}
	return n, nil
}

// A chunkReader reads a table with one query to a chunk, and holds no connection between them.
type chunkReader struct {
	query  *gorm.DB
	piece  int
	unread []byte
}

func (r *chunkReader) Read(p []byte) (int, error) {
	if len(r.unread) == 0 {
		if r.piece == 0 {
			if err := reserveTable(r.query); err != nil {
				return 0, err
			}
		}
		var found []chunk
		if err := r.query.Where("piece = ?", r.piece).Find(&found).Error; err != nil {
			return 0, userError(err)
		}
		if len(found) == 0 {
			return 0, io.EOF
		}
		if err := found[0].verify(r.piece); err != nil {
			return 0, err
		}
		r.unread = found[0].Data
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
