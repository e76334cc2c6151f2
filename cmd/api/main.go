// Command api runs Netbreed: the HTTP API, its page, and the workers that run
// jobs; or, with no server, the commands train and predict.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strconv"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/sync/errgroup"

	"github.com/netbreed/netbreed/api"
	"github.com/netbreed/netbreed/internal/memory"
	"github.com/netbreed/netbreed/service"
)

// version is set by -ldflags "-X main.version=…".
var version string

type flags struct {
	Addr     string           `default:"127.0.0.1:8080" help:"Where to listen. Any address but loopback needs --token."`
	DB       string           `default:"netbreed.db" help:"A SQLite file, or a postgres:// URL."`
	Workers  int              `default:"${cores}" help:"Compute slots that all jobs share. 0 serves the API only."`
	Token    string           `help:"The bearer token for /v1 and /metrics. Other users of the machine can see a flag, so prefer the variable."`
	Origins  []api.Origin     `name:"cors-origin" placeholder:"ORIGIN" help:"A web app that may call the API from a browser, such as https://app.example.com. Repeats."`
	Kernel   string           `default:"auto" enum:"auto,avx512,avx2,neon,go" help:"The vector instructions to use: auto, avx512, avx2, neon or go."`
	LogLevel slog.Level       `default:"info" help:"debug, info, warn or error. At debug, every request is logged."`
	Demo     bool             `help:"Also breed a network for the built-in penguins table, and show how it goes."`
	Version  kong.VersionFlag `env:"-" help:"Print the version and exit."`
}

// Validate is called by kong.
func (f *flags) Validate() error {
	if f.Workers < 0 {
		return fmt.Errorf("--workers must be 0 or more; got %d", f.Workers)
	}
	if f.Demo && f.Workers == 0 {
		return errors.New("--demo needs a worker to breed with; leave out --workers=0")
	}
	return nil
}

func newParser(f *flags) *kong.Kong {
	return kong.Must(f,
		kong.Name("netbreed"),
		kong.Description("Post a table, and get back the smallest accurate neural network.\n\n"+
			"With no command, netbreed serves. To work on files, with no server, see \"netbreed train --help\" and \"netbreed predict --help\"."),
		kong.DefaultEnvars("NETBREED"),
		kong.Vars{"cores": strconv.Itoa(runtime.GOMAXPROCS(0)), "version": "netbreed " + buildVersion()})
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

func main() {
	memory.LimitHeap()
	memory.PaceCollector()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills at once

	var f flags
	parser := newParser(&f)
	if isCommand(os.Args[1:]) {
		parser.FatalIfErrorf(runCommand(ctx, os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr}))
		return
	}
	_, err := parser.Parse(os.Args[1:])
	parser.FatalIfErrorf(err)
	spareThread(f.Workers)
	parser.FatalIfErrorf(run(ctx, f, os.Stdout, os.Stderr))
}

// spareThread adds a thread to those of the workers, so that requests are answered while every slot computes.
func spareThread(workers int) { runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), workers+1)) }

// run serves until ctx is done.
func run(ctx context.Context, f flags, stdout, stderr io.Writer) (err error) {
	log := slog.New(slog.NewTextHandler(stderr, &slog.HandlerOptions{Level: f.LogLevel}))
	listener, err := api.Listen(f.Addr, f.Token)
	if err != nil {
		return err
	}
	defer listener.Close()
	svc, err := service.Open(ctx, service.Config{DB: f.DB, Workers: f.Workers, Kernel: f.Kernel, Logger: log})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, svc.Close()) }()

	url := "http://" + listener.Addr().String()
	log.Info("serving", "url", url, "version", buildVersion(), "kernel", svc.Kernel(), "workers", f.Workers)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		<-ctx.Done()
		svc.Drain() // without waiting for slow requests
		return nil
	})
	server := api.New(svc, api.Config{Token: f.Token, Origins: f.Origins, Version: buildVersion(), Logger: log})
	group.Go(func() error { return server.Serve(ctx, listener) })
	if f.Demo {
		group.Go(func() error {
			if err := demo(ctx, svc, stdout, url, f.Token != ""); ctx.Err() == nil {
				return err
			}
			return nil
		})
	}
	return group.Wait()
}
