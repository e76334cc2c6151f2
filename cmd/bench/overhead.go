package main

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/pprof"

	"github.com/netbreed/netbreed/api"
	"github.com/netbreed/netbreed/service"
)

// arithmetic matches the functions that pass rows through networks.
const arithmetic = `\(\*Trainer\)\.Run$|\(\*Scorer\)\.SquaredError$|\(\*Predictor\)\.Predict$`

// overhead profiles a job from upload to result. The binary has no profiler, so
// the checkout's service runs in this process.
func overhead(r *rig) (string, error) {
	quiet := slog.New(slog.DiscardHandler)
	svc, err := service.Open(r.ctx, service.Config{DB: filepath.Join(r.folder, "profiled.db"), Workers: 2, Kernel: r.kernel, Logger: quiet})
	if err != nil {
		return "", err
	}
	defer svc.Close()
	listener, err := api.Listen("127.0.0.1:0", "")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	go func() { _ = api.New(svc, api.Config{Logger: quiet}).Serve(r.ctx, listener) }()

	profile, err := os.Create(filepath.Join(r.folder, "cpu.pprof"))
	if err != nil {
		return "", err
	}
	defer profile.Close()
	if err := pprof.StartCPUProfile(profile); err != nil {
		return "", err
	}
	_, err = onTable(5000, 20, nil).run(&client{url: "http://" + listener.Addr().String()})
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
