package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/netbreed/netbreed/store/storetest"
)

// answers waits until a GET has the given status.
func (s *server) answers(path string, want int) {
	s.t.Helper()
	until(s.t, fmt.Sprint(path, " answers ", want), func() bool {
		status, _, _ := s.try(http.MethodGet, path, nil)
		return status == want
	})
}

// setReadOnly changes every session of the server, as fencing an old primary does.
func (p *postgres) setReadOnly(on bool) {
	conn, err := pgx.Connect(p.t.Context(), p.url)
	must(p.t, err)
	defer conn.Close(p.t.Context())
	_, err = conn.Exec(p.t.Context(), fmt.Sprint("ALTER SYSTEM SET default_transaction_read_only = ", on))
	must(p.t, err)
	p.control("reload")
}

func TestAJobOutlastsAReadOnlyDatabase(t *testing.T) {
	t.Parallel()
	db := startPostgres(t)
	s := start(t, db.url, 1)
	id := s.underWay(s.submit(endlessJob)).ID

	db.setReadOnly(true)
	s.answers("/readyz", http.StatusServiceUnavailable)
	time.Sleep(5 * time.Second)
	s.get("/v1/jobs/" + id)
	if status, answer, err := s.try(http.MethodPost, "/v1/jobs", strings.NewReader(smallJob)); status != http.StatusServiceUnavailable {
		t.Errorf("a new job gets %d %s %v", status, answer, err)
	}

	db.setReadOnly(false)
	s.answers("/readyz", http.StatusOK)
	s.underWay(id)
	s.finish(s.submit(smallJob))
}

// pooled puts PgBouncer in front of a database, in session mode and otherwise as it comes.
func pooled(t *testing.T, db string) string {
	const program = "/usr/sbin/pgbouncer"
	if _, err := os.Stat(program); err != nil {
		t.Skip("there is no " + program)
	}
	location, err := url.Parse(db)
	must(t, err)
	password, _ := location.User.Password()
	if password != "" {
		password = "password=" + password
	}
	address, config := freeAddress(t), filepath.Join(t.TempDir(), "pgbouncer.ini")
	must(t, os.WriteFile(config, fmt.Appendf(nil,
		"[databases]\n* = host=%s port=%s user=%s %s\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %d\nunix_socket_dir =\nauth_type = any\npool_mode = session\n",
		location.Hostname(), location.Port(), location.User.Username(), password, address.Port), 0o600))
	cmd := exec.Command(program, config)
	if os.Getuid() == 0 { // which it refuses to run as
		cmd.Args = append(cmd.Args, "--user=postgres")
	}
	must(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	until(t, "PgBouncer listens", func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	})
	location.Host = address.String()
	return location.String()
}

func TestServiceRunsBehindPgBouncer(t *testing.T) {
	t.Parallel()
	db := pooled(t, storetest.Postgres(t))
	api := start(t, db, 0)
	start(t, db, 1)
	api.finish(api.submit(smallJob))
}
