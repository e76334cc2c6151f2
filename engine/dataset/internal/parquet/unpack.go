package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

var errSize = errors.New("a page does not unpack to the size that it gives")

// An unpacker decompresses pages, each to no more than the size in its header.
type unpacker struct {
	buffer []byte
	zstd   *zstd.Decoder
}

// unpack gives the page's size bytes, which are valid until the next call.
func (u *unpacker) unpack(codec format.CompressionCodec, page []byte, size int) (out []byte, err error) {
	if codec == format.Uncompressed {
		return page, nil
	}
	u.buffer = slices.Grow(u.buffer[:0], size)
	out, n := u.buffer[:size:size], 0
	switch codec {
	case format.Snappy:
		if n, err = snappy.DecodedLen(page); n == size {
			_, err = snappy.Decode(out, page)
		}
	case format.Zstd:
		if u.zstd == nil {
			if u.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
				return nil, err
			}
		}
		out, err = u.zstd.DecodeAll(page, out[:0])
		n = len(out)
	case format.Lz4Raw:
		n, err = lz4.UncompressBlock(page, out)
	case format.Gzip:
		var r *gzip.Reader
		if r, err = gzip.NewReader(bytes.NewReader(page)); err == nil {
			n, err = readAll(r, out)
		}
	case format.Brotli:
		n, err = readAll(brotli.NewReader(bytes.NewReader(page)), out)
	default:
		err = fmt.Errorf("the compression %s is not supported; use snappy or zstd", codec)
	}
	if err == nil && n != size {
		err = errSize
	}
	return out, err
}

// readAll fills out from a stream, which must end there with its checksum right.
func readAll(r io.Reader, out []byte) (int, error) {
	n, err := io.ReadFull(r, out)
	if err != nil {
		return n, err
	}
	more, err := io.CopyN(io.Discard, r, 1)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n + int(more), err
}
