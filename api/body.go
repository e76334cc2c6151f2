package api

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"strings"

	"github.com/gin-gonic/gin"
	"github.com/klauspost/compress/gzip"

	"github.com/netbreed/netbreed/engine/dataset"
)

// Keys in a request's gin.Context.
const (
	bodyKey   = "body"   // its pacedBody
	peekedKey = "peeked" // the bytes that peekBody has taken from that
	openedKey = "opened" // whether anything has asked for the body
)

// openFile streams the file of a request: the body, or the multipart field
// "file". It fills in the charset that the Content-Type declares, and returns
// the file's name if it has one.
func openFile(c *gin.Context, options *dataset.ReadOptions) (file io.Reader, filename string, err error) {
	if file, err = openBody(c, dataset.MaxBytes); err != nil {
		return nil, "", err
	}
	media, params, _ := mime.ParseMediaType(c.GetHeader("Content-Type"))
	if media == "multipart/form-data" {
		form := multipart.NewReader(file, params["boundary"])
		part, err := findFile(form)
		if err != nil {
			return nil, "", err
		}
		_, params, _ = mime.ParseMediaType(part.Header.Get("Content-Type"))
		file, filename = clientReader{onlyPart{part, form}}, part.FileName()
	}
	if options.Charset == "" {
		options.Charset = params["charset"]
	}
	file, err = Inflate(file, dataset.MaxBytes)
	return file, filename, err
}

// openBody returns the request's body, of which at most limit bytes are read.
func openBody(c *gin.Context, limit int64) (io.Reader, error) {
	switch encoding := strings.ToLower(c.GetHeader("Content-Encoding")); encoding {
	case "", "identity", "gzip":
	default:
		return nil, problemf(http.StatusUnsupportedMediaType, "the Content-Encoding %.40q is not supported; use gzip, or none", encoding)
	}
	if c.Request.ContentLength > limit {
		return nil, bodyProblem(&http.MaxBytesError{Limit: limit})
	}
	body, ok := c.Get(bodyKey)
	if !ok {
		return http.NoBody, nil
	}
	c.Set(openedKey, true)
	peeked, _ := c.Get(peekedKey)
	start, _ := peeked.([]byte)
	return clientReader{http.MaxBytesReader(nil, io.NopCloser(io.MultiReader(bytes.NewReader(start), body.(*pacedBody))), limit)}, nil
}

// peekBody returns the first bytes of the body, unpacked, and leaves them for openBody. That also meets any error again.
func peekBody(c *gin.Context) []byte {
	body, err := openBody(c, dataset.MaxBytes)
	if err != nil {
		return nil
	}
	var peeked bytes.Buffer
	start := make([]byte, dataset.SniffBytes)
	n := 0
	const mostPacked = 64 << 10
	if text, err := Inflate(io.TeeReader(io.LimitReader(body, mostPacked), &peeked), dataset.MaxBytes); err == nil {
		n, _ = io.ReadFull(text, start)
	}
	c.Set(peekedKey, peeked.Bytes())
	return start[:n]
}

// Inflate unpacks r if it starts as gzip does, which no table or JSON can.
func Inflate(r io.Reader, limit int64) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, 16) // reads larger than this pass straight through
	start, err := buffered.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if !bytes.Equal(start, []byte{0x1f, 0x8b}) {
		return buffered, nil
	}
	unpacked, err := gzip.NewReader(bufio.NewReaderSize(buffered, 64<<10))
	if err != nil {
		return nil, bodyProblem(err)
	}
	return clientReader{http.MaxBytesReader(nil, unpacked, limit)}, nil
}

// A clientReader's errors are problems, so that whoever passes them on, they
// are known for the client's.
type clientReader struct{ io.Reader }

func (r clientReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = bodyProblem(err)
	}
	return n, err
}

func bodyProblem(err error) error {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return problemf(http.StatusRequestEntityTooLarge, "the body is over the limit of %d MiB, before or after gzip; send less at a time", tooLarge.Limit>>20)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return problemf(http.StatusRequestTimeout, "the body came too slowly; send at least %d bytes a second", MinBodyRate)
	}
	return problemf(http.StatusBadRequest, "the body is cut short or damaged (%v); send it again", err)
}

func findFile(form *multipart.Reader) (*multipart.Part, error) {
	part, err := form.NextPart()
	switch {
	case errors.Is(err, io.EOF):
		return nil, problemf(http.StatusBadRequest, `the form has no field "file"; send it as curl -F file=@table.csv does`)
	case err != nil:
		return nil, bodyProblem(err)
	case part.FormName() != "file":
		return nil, extraField(part)
	}
	return part, nil
}

// An onlyPart ends in an error if its form goes on, since an option there would go unheeded.
type onlyPart struct {
	part *multipart.Part
	form *multipart.Reader
}

func (o onlyPart) Read(p []byte) (int, error) {
	n, err := o.part.Read(p)
	if errors.Is(err, io.EOF) {
		if next, err := o.form.NextPart(); err == nil {
			return n, extraField(next)
		}
	}
	return n, err
}

func extraField(part *multipart.Part) error {
	return problemf(http.StatusBadRequest, `the form has an extra field %.40q; send one "file", and put options in the URL`, part.FormName())
}
