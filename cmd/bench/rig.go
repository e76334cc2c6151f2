package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// A rig is what speeds are measured with.
type rig struct {
	ctx      context.Context
	checkout string // whose Go benchmarks are run
	binary   string // if empty, it is built from the checkout
	postgres string // a database's URL, if there is one for a cluster
	folder   string // temporary
	servers  []*server
	one, two *server // with so many workers, and as many cores
	kernel   string
	peak     float64 // of that kernel, in GFLOP/s
}

func (r *rig) open() (err error) {
	if r.folder, err = os.MkdirTemp("", "netbreed-bench-"); err != nil {
		return err
	}
	if r.binary == "" {
		r.binary = filepath.Join(r.folder, "netbreed")
		if _, err := r.output("go", "-C", r.checkout, "build", "-o", r.binary, "./cmd/api"); err != nil {
			return err
		}
	}
	if _, err := r.output("go", "-C", r.checkout, "test", "-c", "-o", r.folder, "./engine/kernel", "./engine/train"); err != nil {
		return err
	}
	if r.one, err = r.start(1); err != nil {
		return err
	}
	if r.two, err = r.start(2); err != nil {
		return err
	}
	var health struct{ Kernel string }
	if err := r.one.call(http.MethodGet, "/healthz", "", nil, &health); err != nil {
		return err
	}
	r.kernel = health.Kernel
	peak, err := r.benchmark("kernel", "Peak", r.kernel)
	r.peak = peak["GFLOP/s"]
	return err
}

func (r *rig) close() {
	for _, s := range r.servers {
		s.stop()
	}
	os.RemoveAll(r.folder)
}

// cores names the machine's last n cores, for taskset.
func cores(n int) string { return fmt.Sprintf("%d-%d", max(runtime.NumCPU()-n, 0), runtime.NumCPU()-1) }

func (r *rig) output(command string, args ...string) (string, error) {
	text, err := exec.CommandContext(r.ctx, command, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", command, strings.Join(args, " "), err, text)
	}
	return string(text), nil
}

var metric = regexp.MustCompile(`\t *([0-9.]+) (\S+)`)

// benchmark runs a Go benchmark of an engine package on one core, and returns
// its metrics by unit. There are none if this machine lacks the kernel it names.
func (r *rig) benchmark(pkg string, name ...string) (map[string]float64, error) {
	text, err := r.output("taskset", "-c", cores(1), filepath.Join(r.folder, pkg+".test"),
		"-test.run=^$", "-test.benchtime=300ms", "-test.bench=^Benchmark"+strings.Join(name, "$/^")+"$")
	metrics := map[string]float64{}
	for _, match := range metric.FindAllStringSubmatch(text, -1) {
		metrics[match[2]], _ = strconv.ParseFloat(match[1], 64)
	}
	return metrics, err
}

// find returns the number that pattern's one group matches in text.
func find(pattern, text string) (float64, error) {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("nothing matches %q in %.300q", pattern, text)
	}
	return strconv.ParseFloat(match[1], 64)
}
