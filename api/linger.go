package api

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gin-gonic/gin"
)

// lingerTime is how long the rest of a refused body is taken in, as nginx's lingering_time.
const lingerTime = 30 * time.Second

// lingerOnRefusal lets a refusal reach a client that is still sending. One such as
// Python's urllib reads no answer until it has sent everything, and would see only
// a reset connection if the server hung up. So the refusal goes out whole, for
// those who are listening, and then the rest of the body is thrown away.
func lingerOnRefusal(c *gin.Context) {
	const drainedAnyway = 128 << 10 // by net/http, to keep the connection alive
	body, ok := c.Get(bodyKey)
	if length := c.Request.ContentLength; !ok || length >= 0 && length < drainedAnyway && !c.Request.Close {
		return
	}
	conn := http.NewResponseController(c.Writer)
	c.Writer = refusalWriter{c.Writer, conn}
	c.Next()
	awaitsConsent := strings.EqualFold(c.GetHeader("Expect"), "100-continue") && !c.GetBool(openedKey)
	if c.Writer.Status() < http.StatusBadRequest || awaitsConsent || conn.Flush() != nil {
		return
	}
	for end := time.Now().Add(lingerTime); time.Now().Before(end); {
		if _, err := io.CopyN(io.Discard, body.(*pacedBody), writeChunk); err != nil {
			return
		}
	}
}

// A refusalWriter gives a problem, which is written at once, its length, so
// that a client has all of it before the handler returns.
type refusalWriter struct {
	gin.ResponseWriter
	conn *http.ResponseController
}

func (w refusalWriter) Write(p []byte) (int, error) {
	if w.Status() >= http.StatusBadRequest && !w.Written() {
		_ = w.conn.EnableFullDuplex() // HTTP/2 always is
		w.Header().Set("Content-Length", strconv.Itoa(len(p)))
		w.Header().Set("Connection", "close")
	}
	return w.ResponseWriter.Write(p)
}
