package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// elementBytes is about the memory that the library takes for an element of
// the parts that it holds parsed, which are all but the worksheets.
const elementBytes = 200

// verify reserves the memory that a workbook takes unpacked, and checks that it
// is whole: at a bad checksum or broken XML, the library ends a sheet without a word.
// It notes the cells' types on the way.
func verify(file []byte, reserve func(bytes int64) error) (*cellTypes, error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, damaged(err)
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool {
		return strings.HasPrefix(path.Base(part.Name), "workbook") && path.Ext(part.Name) == ".xml"
	}) {
		return nil, errors.New("the file is a zip archive, but no xlsx workbook; unpack it, or save it as xlsx or CSV")
	}
	var unpacked uint64
	for _, part := range archive.File {
		if unpacked += min(part.UncompressedSize64, sheet.MaxBytes+1); unpacked > sheet.MaxBytes {
			return nil, fmt.Errorf("%w: the xlsx file unpacks to more than %d GiB; send fewer rows or sheets", sheet.ErrTooLarge, sheet.MaxBytes>>30)
		}
	}
	// The library copies the file, and may hold a part twice while it reads it. The cells' types take less than one more.
	if err := reserve(int64(len(file)) + 3*int64(unpacked)); err != nil {
		return nil, err
	}
	types := &cellTypes{cells: map[string][]typedCell{}, parts: map[string]string{}}
	for _, part := range archive.File {
		if ext := path.Ext(part.Name); ext != ".xml" && ext != ".rels" {
			continue
		}
		elements, err := countElements(part, types.visitor(path.Base(part.Name)))
		if err != nil {
			return nil, damaged(err)
		}
		if path.Base(path.Dir(part.Name)) != "worksheets" {
			if err := reserve(elementBytes * elements); err != nil {
				return nil, err
			}
		}
	}
	return types, nil
}

func countElements(part *zip.File, visit func(xml.StartElement)) (n int64, _ error) {
	text, err := part.Open()
	if err != nil {
		return 0, err
	}
	defer text.Close() //nolint:errcheck // it reads from memory
	decoder := xml.NewDecoder(text)
	decoder.CharsetReader = charset.NewReaderLabel
	const deepest = 100
	for depth := 0; depth < deepest; {
		token, err := decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			n, depth = n+1, depth+1
			visit(token)
		case xml.EndElement:
			depth--
		}
		switch {
		case errors.Is(err, io.EOF) && depth == 0:
			return n, nil
		case err != nil:
			return 0, fmt.Errorf("%s: %w", part.Name, err)
		}
	}
	return 0, fmt.Errorf("%s is nested too deeply", part.Name)
}
