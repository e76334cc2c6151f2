package parquet

import (
	"encoding/binary"
	"hash/crc32"
	"slices"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// A columnReader goes through the pages of one column. Its buffers serve one page after another.
type columnReader struct {
	*File
	Column
	unpacker
	each func(*Part) error
	row  int // the next, from 1

	dictionary, page, part Part
	levels, decoded        []byte
	offsets                []uint32
	indices, picks         []int32
}

// Read gives each the cells of a column, in parts that are valid during the call.
func (f *File) Read(column int, each func(*Part) error) (err error) {
	defer catch(&err)
	r := &f.reader
	r.File, r.Column, r.each, r.row = f, f.Columns[column], each, 1
	for _, group := range f.groups {
		if err := r.readChunk(&group.Columns[r.leaf.Index()].MetaData, int(group.NumRows)); err != nil {
			return err
		}
	}
	return nil
}

func (r *columnReader) readChunk(chunk *format.ColumnMetaData, rows int) error {
	if rows == 0 {
		return nil
	}
	start := chunk.DataPageOffset
	if at := chunk.DictionaryPageOffset; at > 0 && at < start {
		start = at
	}
	r.dictionary.reset()
	for data, end := r.data[start:], r.row+rows; r.row < end; {
		var header format.PageHeader
		n, err := decode(data, &struct{}{})
		if err == nil {
			_, err = decode(data[:n], &header)
		}
		if err != nil {
			return err
		}
		size := int(header.CompressedPageSize)
		if size < 0 || size > len(data)-n {
			return damaged("a page runs past its end")
		}
		page := data[n : n+size : n+size]
		data = data[n+size:]
		if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(page) {
			return damaged("a page fails its checksum")
		}
		if err := r.readPage(&header, page, chunk.Codec, end-r.row); err != nil {
			return err
		}
	}
	return nil
}

// readPage reads a page of a chunk that has so many rows to go.
func (r *columnReader) readPage(header *format.PageHeader, page []byte, codec format.CompressionCodec, rows int) (err error) {
	v1, v2, dictionary := header.DataPageHeader.V, header.DataPageHeaderV2.V, header.DictionaryPageHeader.V
	size, count := int(header.UncompressedPageSize), int(max(v1.NumValues, v2.NumValues, dictionary.NumValues))
	if size < 0 || count > rows && header.Type != format.DictionaryPage {
		return damaged("a page has more values than its row group")
	}
	if err := r.makeRoom(size, count); err != nil {
		return err
	}
	var levels []byte
	scheme := v1.Encoding
	if header.Type == format.DataPageV2 { // its levels are not compressed
		skipped := int(v2.RepetitionLevelsByteLength + v2.DefinitionLevelsByteLength)
		levels, page, size, scheme = page[v2.RepetitionLevelsByteLength:skipped], page[skipped:], size-skipped, v2.Encoding
		if v2.IsCompressed.Valid && !v2.IsCompressed.V || size == 0 {
			codec = format.Uncompressed
		}
	}
	if page, err = r.unpack(codec, page, size); err != nil {
		return damaged(err)
	}
	switch header.Type {
	case format.DictionaryPage:
		return r.decodeValues(&r.dictionary, page, format.Plain, count)
	case format.DataPage:
		if r.leaf.MaxDefinitionLevel() > 0 {
			end := 4 + int(binary.LittleEndian.Uint32(page))
			levels, page = page[4:end], page[end:]
		}
	case format.DataPageV2:
	default:
		return nil
	}
	return r.readCells(levels, page, scheme, count)
}

// makeRoom reserves the memory for a page, and counts it towards the file's limit.
func (r *columnReader) makeRoom(size, values int) error {
	if r.unpacked += int64(size); r.unpacked > sheet.MaxBytes {
		return errUnpacked
	}
	const copies, perValue = 4, 48 // unpacked, decoded, as text and as a dictionary
	need := copies*int64(size) + perValue*int64(values)
	if need <= r.reserved {
		return nil
	}
	need, r.reserved = need-r.reserved, need
	return r.reserve(need)
}

// readCells reads a page of count cells, whose levels say which have one of its values.
func (r *columnReader) readCells(levels, values []byte, scheme format.Encoding, count int) (err error) {
	present, full := count, byte(r.leaf.MaxDefinitionLevel())
	if full > 0 {
		if r.levels, err = decodeLevels(r.levels, levels, full, count); err != nil {
			return damaged(err)
		}
		present = countLevel(r.levels, full)
	}
	source := &r.page
	switch {
	case present == 0:
		r.page.reset()
	case scheme == format.RLEDictionary || scheme == format.PlainDictionary: //nolint:staticcheck // files of format version 1 have it
		source = &r.dictionary
		if r.indices, err = decodeIndices(r.indices, values, present); err != nil {
			return damaged(err)
		}
	default:
		if err := r.decodeValues(source, values, scheme, present); err != nil {
			return err
		}
	}

	// A part is small enough to stay in the cache on its way to the table.
	const partRows = 4096
	next := int32(0)
	for start := 0; start < count; start += partRows {
		n := min(partRows, count-start)
		if present == count && source == &r.page && source.Texts == nil {
			err = r.each(&Part{Kind: source.Kind, Values: source.Values[start : start+n], Row: r.row})
		} else {
			r.picks = slices.Grow(r.picks[:0], n)[:n]
			for i := range r.picks {
				switch {
				case present < count && r.levels[start+i] != full:
					r.picks[i] = -1
					continue
				case source == &r.dictionary:
					r.picks[i] = r.indices[next]
				default:
					r.picks[i] = next
				}
				next++
			}
			if err = r.pick(source); err == nil {
				err = r.each(&r.part)
			}
		}
		if r.row += n; err != nil {
			return err
		}
	}
	return nil
}

func (r *columnReader) decodeValues(into *Part, data []byte, scheme format.Encoding, count int) error {
	if err := checkCount(data, scheme, count); err != nil {
		return damaged(err)
	}
	t := r.leaf.Type()
	values, err := t.Decode(t.NewValues(r.decoded[:0], r.offsets[:0]), data, pq.LookupEncoding(scheme))
	if err != nil {
		return damaged(err)
	}
	r.decoded, r.offsets = values.Data()
	return into.convert(r.logical, values, count)
}
