package main

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/api"
	"github.com/netbreed/netbreed/store/storetest"
)

func parse(args ...string) (f flags, err error) {
	_, err = newParser(&f).Parse(args)
	return f, err
}

func TestFlagsComeFromArgumentsAndThenTheEnvironment(t *testing.T) {
	t.Setenv("NETBREED_WORKERS", "0")
	t.Setenv("NETBREED_DB", "variable.db")
	t.Setenv("NETBREED_TOKEN", "secret")
	t.Setenv("NETBREED_LOG_LEVEL", "debug")
	t.Setenv("NETBREED_VERSION", "1.2.3") // as a deployment might, for its own use
	got, err := parse("--db", "flag.db", "--cors-origin=http://localhost:5173/", "--cors-origin", "https://example.com")
	want := flags{Addr: "127.0.0.1:8080", DB: "flag.db", Token: "secret", Kernel: "auto", LogLevel: slog.LevelDebug}
	want.Origins = []api.Origin{"http://localhost:5173", "https://example.com"}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	for _, bad := range []string{"--workers=-1", "--kernel=sse", "--demo", "--cors-origin=*"} {
		if _, err := parse(bad); err == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}

func TestTheDemoEndsInACommandThatPredicts(t *testing.T) {
	f, err := parse("--demo", "--addr=127.0.0.1:0", "--db", storetest.SQLite(t))
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	output, stdout := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- run(ctx, f, stdout, io.Discard)
		stdout.Close()
	}()
	defer func() {
		stop()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	}()

	var shown string
	for lines := bufio.NewScanner(output); !strings.Contains(shown, "Ctrl-C") && lines.Scan(); {
		shown += lines.Text() + "\n"
	}
	command := regexp.MustCompile(`curl (\S+/predict) -d '(.*)'`).FindStringSubmatch(shown)
	if command == nil || !strings.Contains(shown, "Test accuracy: ") {
		t.Fatalf("the demo showed:\n%s", shown)
	}
	r, err := http.Post(command[1], "", strings.NewReader(command[2]))
	if err != nil {
		t.Fatal(err)
	}
	defer r.Body.Close()
	if answer, _ := io.ReadAll(r.Body); !bytes.Contains(answer, []byte(`"predictions":["Gentoo"]`)) {
		t.Errorf("the command gave %s", answer)
	}
}

func TestTheDatabasePasswordIsNeverShown(t *testing.T) {
	hangsUp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer hangsUp.Close()
	go func() {
		for conn, err := hangsUp.Accept(); err == nil; conn, err = hangsUp.Accept() {
			conn.Close()
		}
	}()
	host := hangsUp.Addr().String()
	for _, db := range []string{
		"postgres://me:hunter2@" + host + "/db",
		"postgres://me:hunter2%zz@" + host + "/db",
		"postgres://" + host + "/db?password=hunter2&sslmode=perhaps",
	} {
		var log bytes.Buffer
		err := run(t.Context(), flags{Addr: "127.0.0.1:0", DB: db}, &log, &log)
		if err == nil || strings.Contains(err.Error()+log.String(), "hunter2") {
			t.Errorf("%s gave %v\n%s", db, err, &log)
		}
	}
}
