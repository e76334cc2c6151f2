package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A server is a process of the binary under test.
type server struct {
	client
	command *exec.Cmd
}

var serving = regexp.MustCompile(`msg=serving url=(\S+)`)

// start runs the binary with a core for each worker, and a database of its own.
func (r *rig) start(workers int) (*server, error) {
	return r.startOn(cores(workers), workers, filepath.Join(r.folder, fmt.Sprint(len(r.servers), ".db")))
}

// startOn runs the binary on some cores, as taskset names them, and a free loopback port.
func (r *rig) startOn(cores string, workers int, db string) (*server, error) {
	s := &server{command: exec.CommandContext(r.ctx, "taskset", "-c", cores, r.binary, "--addr=127.0.0.1:0",
		"--token=", "--log-level=info", "--workers="+strconv.Itoa(workers), "--db="+db)}
	log, err := s.command.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := s.command.Start(); err != nil {
		return nil, err
	}
	r.servers = append(r.servers, s)
	var last string
	for lines := bufio.NewScanner(log); lines.Scan(); last = lines.Text() {
		if match := serving.FindStringSubmatch(lines.Text()); match != nil {
			s.url = match[1]
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return s, nil
		}
	}
	return nil, fmt.Errorf("%s did not start: %s", r.binary, last)
}

func (s *server) stop() {
	_ = s.command.Process.Kill() // its database is thrown away
	_ = s.command.Wait()
}

// proc returns a number from one of the kernel's files on the process.
func (s *server) proc(file, pattern string) (float64, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", s.command.Process.Pid, file))
	if err != nil {
		return 0, err
	}
	return find(pattern, string(text))
}

// peakMegabytes returns the most memory that the process has held.
func (s *server) peakMegabytes() (float64, error) {
	kibibytes, err := s.proc("status", `VmHWM:\s+(\d+)`)
	return kibibytes * 1024 / 1e6, err
}

// cpuSeconds returns the processor time that the process has used, to a hundredth.
func (s *server) cpuSeconds() (float64, error) {
	user, err := s.proc("stat", `\)(?: \S+){11} (\d+)`)
	if err != nil {
		return 0, err
	}
	system, err := s.proc("stat", `\)(?: \S+){12} (\d+)`)
	return (user + system) / 100, err
}

// A cost is the seconds that some work took, by the clock and on the server's processors.
type cost struct{ clock, cpu float64 }

// time returns the least cost of some calls of work: that of the one least disturbed.
func (s *server) time(calls int, work func() error) (cost, error) {
	least := cost{math.Inf(1), math.Inf(1)}
	for range calls {
		before, err := s.cpuSeconds()
		if err != nil {
			return least, err
		}
		began := time.Now()
		if err := work(); err != nil {
			return least, err
		}
		clock := time.Since(began).Seconds()
		after, err := s.cpuSeconds()
		if err != nil {
			return least, err
		}
		least = cost{min(least.clock, clock), min(least.cpu, after-before)}
	}
	return least, nil
}

// timeJob returns the least cost of a job in some runs, from its POST to its
// result. It refuses a job that was stopped by one of early.
func (s *server) timeJob(runs int, spec object, early ...string) (cost, error) {
	body, err := json.Marshal(spec)
	if err != nil {
		return cost{}, err
	}
	return s.time(runs, func() error {
		j, err := s.post(body)
		if err == nil && slices.Contains(early, j.Result.StoppedBy) {
			return fmt.Errorf("job %s was stopped by %s before its work was done", j.ID, j.Result.StoppedBy)
		}
		return err
	})
}
