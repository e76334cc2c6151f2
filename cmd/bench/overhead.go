package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime/pprof"

	"github.com/netbreed/netbreed/api"
	"github.com/netbreed/netbreed/service"
)

// arithmetic matches the functions that pass rows through networks or trees.
const arithmetic = `\(\*Trainer\)\.(Run|RunTo|Predict)$|\(\*Ensemble\)\.addTree$|\(\*Scorer\)\.SquaredError$|\(\*Predictor\)\.Predict$`

// overhead profiles a job from upload to result. The binary has no profiler, so
// the checkout's service runs in this process.
func overhead(r *rig) (string, error) {
	c, stop, err := serveHere(r.ctx, filepath.Join(r.folder, "profiled.db"), r.kernel)
	if err != nil {
		return "", err
	}
	defer stop()
	profile, err := os.Create(filepath.Join(r.folder, "cpu.pprof"))
	if err != nil {
		return "", err
	}
	defer profile.Close()
	if err := pprof.StartCPUProfile(profile); err != nil {
		return "", err
	}
	_, err = onTable(5000, 20, nil).run(c)
	if pprof.StopCPUProfile(); err != nil {
		return "", err
	}
	report, err := r.output("go", "tool", "pprof", "-top", "-nodefraction=0", "-ignore="+arithmetic, profile.Name())
	if err != nil {
		return "", err
	}
	percent, err := find(`accounting for \S+, ([0-9.]+)% of`, report)
	return fmt.Sprintf("%.1f%% of its processor time", percent), err
}

// serveHere runs the service in this process until stop is called.
func serveHere(ctx context.Context, db, kernel string) (c *client, stop func(), err error) {
	quiet := slog.New(slog.DiscardHandler)
	svc, err := service.Open(ctx, service.Config{DB: db, Workers: 2, Kernel: kernel, Logger: quiet})
	if err != nil {
		return nil, nil, err
	}
	s := httptest.NewServer(api.New(svc, api.Config{Logger: quiet}))
	return &client{url: s.URL}, func() {
		s.Close()
		svc.Close()
	}, nil
}
