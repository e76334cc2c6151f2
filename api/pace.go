package api

import (
	"io"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/gin-gonic/gin"
)

// A client is timed by its pace, never by the length of a request, so that big
// uploads, long waits and event streams run for as long as they need.
const (
	// ClientTimeout is how long a client may stall while it sends or receives.
	ClientTimeout = 30 * time.Second
	// MinBodyRate is the bytes a second that a request body must keep up.
	MinBodyRate = 1 << 10
	// IdleTimeout is how long an unused connection stays open.
	IdleTimeout = 2 * time.Minute

	writeChunk = 64 << 10 // what a client must take within each timeout
)

// paceBody times out a request body that stalls or trickles.
func (s *Server) paceBody(c *gin.Context) {
	if c.Request.ContentLength == 0 {
		return
	}
	body := &pacedBody{ReadCloser: c.Request.Body, conn: http.NewResponseController(c.Writer), credit: s.timeout, timeout: s.timeout}
	// This deadline is for a body that no handler reads, which the server drains.
	_ = body.conn.SetReadDeadline(time.Now().Add(s.timeout))
	c.Set(bodyKey, body)
}

// A pacedBody spends credit while it waits for the client, and earns it back
// with each byte.
type pacedBody struct {
	io.ReadCloser
	conn            *http.ResponseController
	credit, timeout time.Duration
	err             error
}

func (b *pacedBody) Read(p []byte) (n int, _ error) {
	// Past the body's end, a deadline would cancel the request.
	if b.err != nil {
		return 0, b.err
	}
	start := time.Now()
	_ = b.conn.SetReadDeadline(start.Add(b.credit))
	n, b.err = b.ReadCloser.Read(p)
	b.credit = min(b.timeout, b.credit-time.Since(start)+time.Duration(n)*time.Second/MinBodyRate)
	return n, b.err
}

// A pacedListener's connections time out when the client stops reading.
type pacedListener struct {
	*net.TCPListener
	timeout time.Duration
}

func (l pacedListener) Accept() (net.Conn, error) {
	conn, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	return &pacedConn{conn, l.timeout}, nil
}

type pacedConn struct {
	*net.TCPConn
	timeout time.Duration
}

func (c *pacedConn) Write(p []byte) (written int, _ error) {
	for chunk := range slices.Chunk(p, writeChunk) {
		_ = c.SetWriteDeadline(time.Now().Add(c.timeout))
		n, err := c.TCPConn.Write(chunk)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}
