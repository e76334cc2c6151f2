package api

import (
	"io"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/service"
)

// MaxJSONBytes is the most that a JSON body may hold, before or after gzip.
const MaxJSONBytes = 128 << 20

const (
	// jsonGrowth is about the memory that a byte of JSON takes, as text and decoded.
	jsonGrowth = 8
	// smallJSON goes uncharged, so that large bodies cannot crowd out specs and single rows.
	smallJSON = 64 << 10

	allowanceKey = "allowance" // the request's service.Allowance, in its gin.Context
)

// allowJSON goes before a handler that reads JSON, and holds the body's memory until it has answered.
func (s *Server) allowJSON(c *gin.Context) {
	allowance := s.svc.Allowance()
	defer allowance.Free()
	c.Set(allowanceKey, allowance)
	c.Next()
}

// bind decodes the JSON body into v, or answers with a problem and returns false.
func bind(c *gin.Context, v any) bool {
	body, ok := readJSON(c)
	return ok && check(c, service.Decode(body, v))
}

func readJSON(c *gin.Context) ([]byte, bool) {
	body, err := openBody(c, MaxJSONBytes)
	if err == nil {
		body, err = Inflate(body, MaxJSONBytes)
	}
	if !check(c, err) {
		return nil, false
	}
	data, err := io.ReadAll(&chargedJSON{text: body, allowance: c.MustGet(allowanceKey).(*service.Allowance)})
	return data, check(c, err)
}

// A chargedJSON grows its allowance as it is read.
type chargedJSON struct {
	text      io.Reader
	allowance *service.Allowance
	size      int64
}

func (j *chargedJSON) Read(p []byte) (int, error) {
	n, err := j.text.Read(p)
	if j.size += int64(n); j.size > smallJSON {
		if err := j.allowance.Grow(jsonGrowth * j.size); err != nil {
			return n, err
		}
	}
	return n, err
}
