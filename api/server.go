// Package api serves Netbreed over HTTP. Its handlers bind a request, call the
// service and map errors to problems; the comments above them become the
// Swagger document.
package api

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/netbreed/netbreed/service"
)

// MaxHeaderBytes bounds a request's URL and headers.
const MaxHeaderBytes = 256 << 10

// shutdownGrace is how long requests get to finish when the server stops.
const shutdownGrace = 5 * time.Second

// Config sets up a [Server].
type Config struct {
	// Token guards /v1 and /metrics. Without one, only this machine's own
	// programs and the service's own pages are served.
	Token   string
	Origins []Origin // the web apps that may call the API
	Version string
	Logger  *slog.Logger // nil: no log
}

// A Server is the HTTP face of a service.
type Server struct {
	http.Handler
	svc     *service.Service
	config  Config
	timeout time.Duration // for a client that stalls
	// stopping is done once the server shuts down, which ends waits and event streams.
	stopping context.Context
	stop     context.CancelFunc
}

// New returns a server for svc.
func New(svc *service.Service, config Config) *Server {
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	s := &Server{svc: svc, config: config, timeout: ClientTimeout}
	s.stopping, s.stop = context.WithCancel(context.Background())
	s.Handler = s.routes()
	return s
}

// Serve answers requests on listener until ctx is done, and then lets those under way finish.
func (s *Server) Serve(ctx context.Context, listener *net.TCPListener) error {
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: s.timeout,
		IdleTimeout:       IdleTimeout,
		MaxHeaderBytes:    MaxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.config.Logger.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(pacedListener{listener, s.timeout}) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.stop()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// untilShutdown returns a context for a request that may go on indefinitely.
func (s *Server) untilShutdown(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	forget := context.AfterFunc(s.stopping, cancel)
	return ctx, func() { forget(); cancel() }
}
