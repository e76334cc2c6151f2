package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

type speed struct {
	Binary   string   `arg:"" type:"existingfile" help:"A build of cmd/api."`
	Only     []string `arg:"" optional:"" help:"What to measure; by default all of ${names}. A group such as workloads or cores names all its members."`
	Peers    string   `type:"existingfile" help:"The best peer on each workload, as JSON: {\"small\":{\"best\":NAME,\"throughput\":PER_SECOND}}."`
	Baseline string   `type:"existingdir" help:"A checkout of an earlier version, to run each workload on too."`
	Postgres string   `help:"The URL of a PostgreSQL database that a cluster may fill."`
}

type peer struct {
	Best       string
	Throughput float64
}

// names lists all that can be measured.
func names() (all []string) {
	for _, w := range workloads() {
		all = append(all, w.name)
	}
	for _, f := range figures() {
		all = append(all, f.name)
	}
	return all
}

// selects reports whether an argument asks for name: by itself, or as one of a group.
func selects(argument, name string) bool {
	if slices.ContainsFunc(workloads(), func(w workload) bool { return w.name == name }) && argument == "workloads" {
		return true
	}
	return argument == name || strings.HasPrefix(name, argument+"-")
}

func (s speed) skips(name string) bool {
	return len(s.Only) > 0 && !slices.ContainsFunc(s.Only, func(argument string) bool { return selects(argument, name) })
}

// Run prints two Markdown tables: the workloads on one core, and the wider figures.
func (s speed) Run() error {
	for _, argument := range s.Only {
		if !slices.ContainsFunc(names(), func(name string) bool { return selects(argument, name) }) {
			return fmt.Errorf("cannot measure %q; choose from %s", argument, strings.Join(names(), ", "))
		}
	}
	var peers map[string]peer
	if s.Peers != "" {
		if err := readJSON(s.Peers, &peers); err != nil {
			return err
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	r := &rig{ctx: ctx, checkout: ".", binary: s.Binary, postgres: s.Postgres}
	defer r.close()
	if err := r.open(); err != nil {
		return err
	}
	fmt.Printf("Kernel %s; one core's FMA peak is %.0f GFLOP/s.\n", r.kernel, r.peak)
	if err := s.printWorkloads(r, peers); err != nil {
		return err
	}
	return s.printFigures(r)
}

func (s speed) printWorkloads(r *rig, peers map[string]peer) error {
	chosen := slices.DeleteFunc(workloads(), func(w workload) bool { return s.skips(w.name) })
	if len(chosen) == 0 {
		return nil
	}
	baseline := &rig{ctx: r.ctx, checkout: s.Baseline}
	defer baseline.close()
	if s.Baseline != "" {
		if err := baseline.open(); err != nil {
			return err
		}
	}
	fmt.Println("\n| workload | millions/s | per CPU second | engine alone, at best | of FMA peak | best peer | its millions/s | ratio | ÷ baseline |")
	fmt.Println("| --- | --: | --: | --: | --: | --- | --: | --: | --: |")
	var logs, compared float64
	for _, w := range chosen {
		var gain float64
		t, err := w.measure(r)
		if err == nil && s.Baseline != "" {
			var before throughput
			before, err = w.measure(baseline)
			gain = t.perSecond / before.perSecond
		}
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		// A peer may have been written to reuse what stays the same, as Netbreed does by itself. That is the fair one.
		p, ratio := cmp.Or(peers[w.name+"-cached"], peers[w.name]), 0.0
		if p.Throughput > 0 {
			ratio = t.perSecond / p.Throughput
			logs, compared = logs+math.Log(ratio), compared+1
		}
		fmt.Printf("| %s | %s | %s | %s | %s | %s | %s | %s | %s |\n", w.name,
			millions(t.perSecond), millions(t.perCPUSecond), millions(t.engine), cell("%.2g%%", 100*t.perSecond*t.gflops/r.peak),
			cmp.Or(p.Best, blank), millions(p.Throughput), cell("%.2f", ratio), cell("%.2f", gain))
	}
	if compared > 0 {
		fmt.Printf("| **geometric mean of %.0f** | | | | | | | **%.2f** | |\n", compared, math.Exp(logs/compared))
	}
	return nil
}

func (s speed) printFigures(r *rig) error {
	chosen := slices.DeleteFunc(figures(), func(f figure) bool { return s.skips(f.name) })
	if len(chosen) > 0 {
		fmt.Println("\n| name | what | measured |\n| --- | --- | --- |")
	}
	for _, f := range chosen {
		measured, err := f.measure(r)
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		fmt.Printf("| %s | %s | %s |\n", f.name, f.what, measured)
	}
	return nil
}

const blank = "–"

func millions(x float64) string { return cell("%.3g", x/1e6) }

// cell formats x, unless it is 0, which stands for unknown.
func cell(format string, x float64) string {
	if x == 0 {
		return blank
	}
	return fmt.Sprintf(format, x)
}
