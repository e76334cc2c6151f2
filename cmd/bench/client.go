package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

type object = map[string]any

// A client calls the public API, as any user's program would.
type client struct {
	url, token string
}

// call sends body, and decodes the answer into answer. If that is nil, it asks
// for the answer in the body's own format, and reads it to the end.
func (c *client) call(method, path, contentType string, body []byte, answer any) error {
	request, err := http.NewRequest(method, c.url+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", contentType)
	if answer == nil {
		request.Header.Set("Accept", contentType)
	}
	request.Header.Set("Prefer", "wait=60")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		problem, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s %s: %s", method, path, problem)
	}
	if answer == nil {
		_, err = io.Copy(io.Discard, response.Body)
		return err
	}
	return json.NewDecoder(response.Body).Decode(answer)
}

// upload stores a table and returns its id.
func (c *client) upload(name string, csv []byte) (string, error) {
	var dataset struct{ ID string }
	err := c.call(http.MethodPost, "/v1/datasets?name="+url.QueryEscape(name), "text/csv", csv, &dataset)
	return dataset.ID, err
}

type job struct {
	ID, Status string
	Error      any
	Result     struct {
		Network     string
		Parameters  int
		Seconds     float64
		RowsTrained float64 `json:"rows_trained"`
		StoppedBy   string  `json:"stopped_by"`
	}
}

// run posts a spec and waits for the job to succeed.
func (c *client) run(spec object) (job, error) {
	body, err := json.Marshal(spec)
	if err != nil {
		return job{}, err
	}
	return c.post(body)
}

// post is run for a spec in JSON.
func (c *client) post(spec []byte) (j job, err error) {
	err = c.call(http.MethodPost, "/v1/jobs", "application/json", spec, &j)
	for err == nil && (j.Status == "queued" || j.Status == "running") {
		err = c.call(http.MethodGet, "/v1/jobs/"+j.ID, "", nil, &j)
	}
	if err == nil && j.Status != "succeeded" {
		err = fmt.Errorf("job %s %s: %v", j.ID, j.Status, j.Error)
	}
	return j, err
}
