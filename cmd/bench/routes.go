package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// The table that the routes are timed on.
const routeRows, routeColumns = 500_000, 11

func xor(r *rig) (string, error) {
	seconds := make([]float64, 21)
	for seed := range seconds {
		began := time.Now()
		if _, err := r.two.run(object{"kind": "backprop", "seed": seed, "data": object{"dataset": "xor"}}); err != nil {
			return "", err
		}
		seconds[seed] = time.Since(began).Seconds()
	}
	slices.Sort(seconds)
	return fmt.Sprintf("%.0f ms", 1000*seconds[len(seconds)/2]), nil
}

// predictPath trains the default network of a backprop job, and returns where it predicts.
func predictPath(s *server) (string, error) {
	network, err := onTable(1000, routeColumns, object{"kind": "backprop"}).run(&s.client)
	return network + "/predict", err
}

func upload(r *rig) (string, error) { return csvRate(r.two, "/v1/datasets") }

func predict(r *rig) (string, error) {
	path, err := predictPath(r.two)
	if err != nil {
		return "", err
	}
	return csvRate(r.two, path)
}

func csvRate(s *server, path string) (string, error) {
	text := measurements(routeRows, routeColumns)
	c, err := s.time(3, func() error { return s.call(http.MethodPost, path, "text/csv", text, nil) })
	megabytes := float64(len(text)) / 1e6
	return fmt.Sprintf("%.0f MB/s (%.0f MB per CPU second)", megabytes/c.clock, megabytes/c.cpu), err
}

func oneRow(r *rig) (string, error) {
	path, err := predictPath(r.one)
	if err != nil {
		return "", err
	}
	row := object{}
	for i := 1; i < routeColumns; i++ {
		row[fmt.Sprint("x", i)] = input(1234 * i)
	}
	body, err := json.Marshal(object{"rows": []object{row}})
	predictions, err1 := requestRate(r.one, "POST "+path, body)
	probes, err2 := requestRate(r.one, "GET /healthz", nil)
	return share(predictions, probes, "requests/s"), cmp.Or(err, err1, err2)
}

// requestRate returns how often s answers a request in one second. It writes
// to bare connections, since an http.Client costs as much as the server does.
func requestRate(s *server, request string, body []byte) (float64, error) {
	const connections = 16
	host := strings.TrimPrefix(s.url, "http://")
	text := fmt.Appendf(nil, "%s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n%s", request, host, len(body), body)
	var answered atomic.Int64
	var group errgroup.Group
	end := time.Now().Add(time.Second)
	for range connections {
		group.Go(func() error {
			conn, err := net.Dial("tcp", host)
			if err != nil {
				return err
			}
			defer conn.Close()
			for answers := bufio.NewReader(conn); err == nil && time.Now().Before(end); answered.Add(1) {
				err = exchange(conn, text, answers)
			}
			return err
		})
	}
	err := group.Wait()
	return float64(answered.Load()), err
}

func exchange(w io.Writer, request []byte, answers *bufio.Reader) error {
	if _, err := w.Write(request); err != nil {
		return err
	}
	response, err := http.ReadResponse(answers, nil)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%.80q: %s", request, response.Status)
	}
	return response.Body.Close() // which reads it to the end
}
