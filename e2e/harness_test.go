package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	_ "github.com/netbreed/netbreed/api" // so that a change to the service voids cached results
)

// forever is longer than anything here takes, however slow the machine.
const forever = 3 * time.Minute

var (
	binary string
	build  = sync.OnceValue(func() error {
		if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "../cmd/api").CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
		return nil
	})
	client  = &http.Client{Timeout: forever, Transport: &http.Transport{MaxIdleConnsPerHost: 100}}
	serving = regexp.MustCompile(`msg=serving url=(\S+) `)
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "netbreed-e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "netbreed")
	m.Run()
}

// A server is a process of the binary. It is killed when its test ends.
type server struct {
	t       testing.TB
	url     string
	process *os.Process
	logFile string
	exited  chan struct{}
}

// start runs the binary on a free port, and returns once it serves.
func start(t testing.TB, db string, workers int) *server {
	t.Helper()
	return launch(t, db, workers).ready()
}

// launch is start without the wait. The wrapper, such as env or prlimit with
// their arguments, goes in front of the command.
func launch(t testing.TB, db string, workers int, wrapper ...string) *server {
	t.Helper()
	skipIfShort(t)
	must(t, build())
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	wrapper = append(wrapper, binary, "--addr=127.0.0.1:0", "--db="+db, fmt.Sprint("--workers=", workers))
	cmd := exec.Command(wrapper[0], wrapper[1:]...)
	cmd.Env, cmd.Stderr = []string{"PATH=" + os.Getenv("PATH")}, log
	must(t, cmd.Start())

	s := &server{t: t, process: cmd.Process, logFile: log.Name(), exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // most end by a signal
		close(s.exited)
	}()
	t.Cleanup(func() {
		s.kill()
		if log := s.log(); t.Failed() {
			t.Logf("the log of process %d ends:\n%s", s.process.Pid, log[max(len(log)-1500, 0):])
		}
	})
	return s
}

func (s *server) ready() *server {
	s.t.Helper()
	until(s.t, "the server starts", func() bool {
		dead := s.dead()
		if found := serving.FindStringSubmatch(s.log()); found != nil {
			s.url = found[1]
		} else if dead {
			s.t.Fatal("the server did not start")
		}
		return s.url != ""
	})
	return s
}

func (s *server) log() string { return string(readFile(s.t, s.logFile)) }

func (s *server) dead() bool {
	select {
	case <-s.exited:
		return true
	default:
		return false
	}
}

func (s *server) kill() { s.stop(syscall.SIGKILL) }

// stop sends a signal, and waits for the process to end.
func (s *server) stop(signal os.Signal) {
	_ = s.process.Signal(signal) // it may have ended already
	until(s.t, "the server exits", s.dead)
}

// try makes a request. Unlike call, it is for any goroutine.
func (s *server) try(method, path string, body io.Reader) (status int, answer string, err error) {
	request, err := http.NewRequest(method, s.url+path, body)
	if err != nil {
		return 0, "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}

// call makes a request that must succeed, and returns the answer.
func (s *server) call(method, path, body string) string {
	s.t.Helper()
	status, answer, err := s.try(method, path, strings.NewReader(body))
	if err != nil || status >= http.StatusMultipleChoices {
		s.t.Fatalf("%s %s: %d %s %v", method, path, status, answer, err)
	}
	return answer
}

func (s *server) get(path string) string {
	s.t.Helper()
	return s.call(http.MethodGet, path, "")
}

func (s *server) post(path, body string) string {
	s.t.Helper()
	return s.call(http.MethodPost, path, body)
}

// until polls, often at first, until something has happened.
func until(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for began := time.Now(); !happened(); time.Sleep(min(time.Millisecond+time.Since(began)/20, 50*time.Millisecond)) {
		if time.Since(began) > forever {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func skipIfShort(t testing.TB) {
	if testing.Short() {
		t.Skip("it needs the binary")
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &value))
	return value
}
