package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"
)

var errCount = errors.New("a page has more or fewer values than it says")

func decodeLevels(levels, data []byte, full byte, count int) ([]byte, error) {
	width := bits.Len8(full)
	data, err := runsFor(data, width, count)
	if err != nil {
		return nil, err
	}
	if levels, err = (&rle.Encoding{BitWidth: width}).DecodeLevels(levels[:0], data); err != nil {
		return nil, err
	}
	return levels[:count], nil
}

func countLevel(levels []byte, level byte) int { return bytes.Count(levels, []byte{level}) }

func decodeIndices(indices []int32, data []byte, count int) ([]int32, error) {
	runs, err := runsFor(data[1:], int(data[0]), count)
	if err != nil {
		return nil, err
	}
	if indices, err = pq.RLEDictionary.DecodeInt32(indices[:0], data[:1+len(runs)]); err != nil {
		return nil, err
	}
	return indices[:count], nil
}

// runsFor gives the runs of the RLE and bit-packing hybrid that hold count
// values of a width. A few bytes of it can ask for billions.
func runsFor(data []byte, width, count int) ([]byte, error) {
	const padding = 512 // writers fill up the last bit-packed run
	at := 0
	for count > 0 {
		header, n := binary.Uvarint(data[at:])
		if n <= 0 || header>>1 > uint64(count)+padding {
			return nil, errCount
		}
		values, size := int(header>>1), (width+7)/8
		if header&1 != 0 {
			values, size = 8*values, values*width
		}
		if count, at = count-values, at+n+size; at > len(data) {
			return nil, errCount
		}
	}
	return data[:at], nil
}

// checkCount refuses values whose encoding asks for room for more than count of them.
func checkCount(data []byte, scheme format.Encoding, count int) error {
	switch scheme {
	case format.RLE: // booleans, after their length
		runs, err := runsFor(data[4:], 1, count)
		if err == nil && len(runs) < int(binary.LittleEndian.Uint32(data)) {
			return errCount
		}
		return err
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray, format.DeltaByteArray:
		var total uint64
		for range 3 { // the size of a block, its parts, and the count
			var n int
			if total, n = binary.Uvarint(data); n <= 0 {
				return errCount
			}
			data = data[n:]
		}
		if total != uint64(count) {
			return errCount
		}
	}
	return nil
}
