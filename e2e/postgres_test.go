package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// A postgres is a PostgreSQL server that belongs to one test, which may therefore restart it.
type postgres struct {
	t           testing.TB
	url         string
	pgCtl, data string
}

func startPostgres(t testing.TB) *postgres {
	t.Helper()
	skipIfShort(t)
	if os.Getenv("NETBREED_TEST_POSTGRES") == "" {
		t.Skip("NETBREED_TEST_POSTGRES is not set")
	}
	installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl")
	if len(installed) == 0 {
		t.Skip("there is no server in /usr/lib/postgresql")
	}
	data, err := os.MkdirTemp("", "netbreed-postgres") // another user cannot enter t.TempDir
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(data) })
	if os.Getuid() == 0 {
		must(t, exec.Command("chown", "postgres", data).Run())
	}
	address := freeAddress(t)

	p := &postgres{t, fmt.Sprintf("postgres://postgres@%s/postgres?sslmode=disable", address), installed[len(installed)-1], data}
	p.control("init", "-o", "--auth=trust --username=postgres --no-sync")
	p.control("start", "-o", fmt.Sprintf("-h 127.0.0.1 -p %d -k %s", address.Port, data))
	t.Cleanup(func() { p.control("stop", "--mode=immediate") })
	return p
}

func freeAddress(t testing.TB) *net.TCPAddr {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr)
}

// control runs pg_ctl.
func (p *postgres) control(args ...string) {
	p.t.Helper()
	args = append([]string{p.pgCtl, "--pgdata", p.data, "--log", filepath.Join(p.data, "log"), "--timeout=180"}, args...)
	if os.Getuid() == 0 { // PostgreSQL refuses to run as root
		args = append([]string{"runuser", "-u", "postgres", "--"}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = p.data
	if output, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%v: %v\n%s", args, err, output)
	}
}
