package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A decoder turns bytes into UTF-8, by their byte order mark or else the charset.
// UTF-8 passes as it is, to be checked where its lines can be counted.
type decoder struct {
	transform.Transformer
	converted bool // some text has not passed as it was
}

func newDecoder(charset string) (*decoder, error) {
	encoding, err := htmlindex.Get(cmp.Or(charset, "utf-8"))
	switch strings.ToLower(strings.TrimSpace(charset)) {
	case "ascii", "us-ascii", "ansi_x3.4-1968":
		// To WHATWG these mean windows-1252, which would garble UTF-8 without a word.
		encoding, err = ianaindex.IANA.Encoding("us-ascii")
	}
	if err != nil {
		return nil, fmt.Errorf("charset=%s is not known; use a name such as utf-8, utf-16le, windows-1252 or shift_jis", charset)
	}
	unmarked := transform.Transformer(transform.Nop)
	if encoding != unicode.UTF8 {
		unmarked = encoding.NewDecoder()
	}
	return &decoder{Transformer: unicode.BOMOverride(unmarked)}, nil
}

func (d *decoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = d.Transformer.Transform(dst, src, atEOF)
	d.converted = d.converted || !bytes.HasSuffix(src[:nSrc], dst[:nDst])
	return nDst, nSrc, err
}

// fill reads until the buffer holds size bytes or the file ends.
func (r *Reader) fill(size int) error {
	for len(r.text) < size && !r.complete {
		// Growing by steps keeps a file of one row from paying for a whole block.
		if len(r.text) == cap(r.text) {
			r.text = slices.Grow(r.text, min(size-len(r.text), max(512, 3*len(r.text))))
		}
		n, err := r.source.Read(r.text[len(r.text):min(size, cap(r.text))])
		r.text = r.text[:len(r.text)+n]
		r.size += int64(n)
		if r.size > MaxBytes {
			return fmt.Errorf("%w: the file has more than %d GiB of text; send fewer rows or columns", ErrTooLarge, MaxBytes>>30)
		}
		r.complete = errors.Is(err, io.EOF)
		if err != nil && !r.complete {
			return fmt.Errorf("reading the file: %w", err)
		}
	}
	return nil
}

// checkText refuses bytes that the charset does not explain, among those not yet split.
func (r *Reader) checkText() error {
	text := r.text[r.at:]
	if !r.complete {
		text = text[:bytes.LastIndexByte(text, r.newline)+1]
	}
	// A decoder puts U+FFFD where it fails. IndexRune finds that, and bad UTF-8 too.
	if utf8.Valid(text) && (!r.decoder.converted || !bytes.Contains(text, []byte("\ufffd"))) {
		return nil
	}
	line := r.line + bytes.Count(text[:bytes.IndexRune(text, utf8.RuneError)], []byte{r.newline})
	return r.notText(line)
}

func (r *Reader) notText(line int) error {
	charset := "UTF-8"
	if r.decoder.converted {
		charset = "UTF-16" // by its byte order mark, if none was named
	}
	return fmt.Errorf("line %d is not %s text; save the file as CSV in UTF-8, or name its encoding with charset=, such as charset=windows-1252",
		line, cmp.Or(r.options.Charset, charset))
}
