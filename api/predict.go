package api

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/service"
)

// @ID			predict
// @Summary		Predict
// @Description	Patterns, such as `{"inputs":[[0,1],[1,1]]}`, are answered with outputs. Rows, or a file,
// @Description	are answered with predictions. Columns match by name; extra ones are ignored, and a missing one is an error.
// @Description	A file is CSV, sent as text/csv, or Parquet, xlsx or JSON Lines, and takes the options of an upload. "Accept: text/csv" answers CSV.
// @Tags		networks
// @Security	token
// @Accept		json,text/csv
// @Produce		json,text/csv
// @Param		id			path		string				true	"A network's id, or an alias."
// @Param		keep		query		[]string			false	"A column to copy into the answer, as text."	collectionFormat(multi)
// @Param		threshold	query		number				false	"Of two classes, answer the positive one from this probability up."
// @Param		interval	query		number				false	"For a number: add intervals that hold this share of true values, such as 0.9."
// @Param		explain		query		bool				false	"Add each column's contribution to each prediction."
// @Param		dry_run		query		bool				false	"Answer with only the count of rows, a file's columns, and the warnings."
// @Param		question	body		service.PredictRequest	true	"Inputs or rows."
// @Success		200			{object}	Answer
// @Failure		default		{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/networks/{id}/predict [post]
func (s *Server) predict(c *gin.Context) {
	ask := s.askInJSON
	if sendsFile(c) {
		ask = s.askInFile
	}
	extras, ok := readExtras(c)
	if !ok {
		return
	}
	dryRun, ok := choice(c, "dry_run", "false", "true")
	if !ok {
		return
	}
	answer, ok := ask(c, extras)
	if !ok {
		return
	}
	defer answer.Close()
	switch {
	case dryRun == "true":
		reply(c, http.StatusOK, filePreview{answer.Rows, answer.Header, answer.Warnings}, nil)
	case prefers(c.Request.Header.Values("Accept"), "text/csv", gin.MIMEJSON):
		writeCSVAnswer(c, answer)
	default:
		writeJSONAnswer(c, answer)
	}
}

// A filePreview answers a dry run of a prediction.
type filePreview struct {
	Rows     int      `json:"rows"`
	Columns  []string `json:"columns,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

var predictOptions = []string{"keep", "threshold", "interval", "explain", "dry_run"}

func readExtras(c *gin.Context) (e model.Extras, ok bool) {
	allowSemicolons(c)
	explain, ok := choice(c, "explain", "false", "true")
	if e.Explain = explain == "true"; ok {
		e.Threshold, ok = number(c, "threshold")
	}
	if ok {
		e.Interval, ok = number(c, "interval")
	}
	return e, ok
}

// sendsFile reports whether the body is a file rather than a JSON request, by its Content-Type or else its first bytes.
func sendsFile(c *gin.Context) bool {
	switch strings.ToLower(c.ContentType()) {
	case "text/csv", "text/tab-separated-values", "multipart/form-data", "application/jsonl", "application/x-ndjson":
		return true
	}
	start := peekBody(c)
	if dataset.IsBinary(start) {
		return true
	}
	// A request starts with a list, where a row of JSON Lines has a cell.
	match := firstMember.FindSubmatch(start)
	return match != nil && !slices.Contains([]string{"rows", "inputs"}, strings.ToLower(string(match[1])))
}

var firstMember = regexp.MustCompile(`^\x{FEFF}?\s*\{\s*"((?:\\.|[^"\\])*)"\s*:\s*[^\s\[{]`)

func (s *Server) askInJSON(c *gin.Context, extras model.Extras) (*service.PredictResponse, bool) {
	if !only(c, predictOptions...) {
		return nil, false
	}
	body, ok := readJSON(c)
	if !ok {
		return nil, false
	}
	var request service.PredictRequest
	if err := service.Decode(body, &request); err != nil {
		if start := bytes.TrimLeft(body, "\uFEFF \t\r\n"); len(start) > 0 && start[0] != '{' && start[0] != '[' {
			err = problemf(http.StatusUnsupportedMediaType, `the body is not JSON; if it is CSV, send the header "Content-Type: text/csv"`)
		}
		return nil, check(c, err)
	}
	request.Keep, request.Extras = c.QueryArray("keep"), extras
	answer, err := s.svc.Predict(c.Request.Context(), c.Param("id"), request)
	return answer, check(c, err)
}

func (s *Server) askInFile(c *gin.Context, extras model.Extras) (*service.PredictResponse, bool) {
	options, ok := readOptions(c, predictOptions...)
	if !ok {
		return nil, false
	}
	options.Keep = c.QueryArray("keep")
	file, _, err := openFile(c, &options)
	if !check(c, err) {
		return nil, false
	}
	answer, err := s.svc.PredictFile(c.Request.Context(), c.Param("id"), file, options, extras)
	return answer, check(c, err)
}
