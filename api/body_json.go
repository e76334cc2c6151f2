package api

import (
	"io"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/internal/memory"
	"github.com/netbreed/netbreed/service"
)

// MaxJSONBytes is the most that a JSON body may hold, before or after gzip.
const MaxJSONBytes = 128 << 20

const (
	// jsonGrowth is about the memory that a byte of JSON takes, as text and decoded.
	jsonGrowth = 8
	// smallJSON needs no reservation, so that large bodies cannot crowd out specs and single rows.
	smallJSON = 64 << 10

	reservationKey = "reservation" // the request's memory.Reservation, in its gin.Context
)

// reserveJSON goes before a handler that reads JSON, and holds the body's memory until it has answered.
func (s *Server) reserveJSON(c *gin.Context) {
	reservation := s.svc.NewReservation()
	defer reservation.Free()
	c.Set(reservationKey, reservation)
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
	data, err := io.ReadAll(&reservingReader{text: body, reservation: c.MustGet(reservationKey).(*memory.Reservation)})
	return data, check(c, err)
}

// A reservingReader grows its reservation as it is read.
type reservingReader struct {
	text        io.Reader
	reservation *memory.Reservation
	size        int64
}

func (j *reservingReader) Read(p []byte) (int, error) {
	n, err := j.text.Read(p)
	if j.size += int64(n); j.size > smallJSON {
		if err := j.reservation.Grow(jsonGrowth * j.size); err != nil {
			return n, err
		}
	}
	return n, err
}
