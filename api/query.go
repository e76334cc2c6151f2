package api

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/internal/spelling"
	"github.com/netbreed/netbreed/service"
)

// MaxWait is the longest that "Prefer: wait" holds an answer.
const MaxWait = time.Hour

// The functions here that return a bool have answered with a problem when it is false.

// only refuses options other than those named, since a misspelt one would pass for its default.
func only(c *gin.Context, names ...string) bool {
	given, err := url.ParseQuery(c.Request.URL.RawQuery)
	if err != nil {
		refuse(c, http.StatusBadRequest, "the options in the URL cannot be read (%v); percent-encode their values", err)
		return false
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			refuse(c, http.StatusBadRequest, "%.60q is not an option here; %s", name, spelling.Hint(name, names))
			return false
		}
	}
	return true
}

// choice reads an option that takes one of values. The first is the default.
func choice(c *gin.Context, name string, values ...string) (string, bool) {
	value := c.DefaultQuery(name, values[0])
	if !slices.Contains(values, value) {
		refuse(c, http.StatusBadRequest, "%s=%.60q is not known; %s", name, value, spelling.Hint(value, values))
		return "", false
	}
	return value, true
}

// whole reads text, which is called name, as a whole number from least up.
func whole(c *gin.Context, name, text string, least int) (int, bool) {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || int(n) < least {
		refuse(c, http.StatusBadRequest, "%s must be a whole number from %d up; got %.60q", name, least, text)
		return 0, false
	}
	return int(n), true
}

// number reads an option that takes a number. It is nil if it is not given.
func number(c *gin.Context, name string) (*float64, bool) {
	text, given := c.GetQuery(name)
	if !given {
		return nil, true
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		refuse(c, http.StatusBadRequest, "%s must be a number, such as 0.9; got %.60q", name, text)
	}
	return &value, err == nil
}

// allowSemicolons must come before any option is read. People type separator=; as it is, and Go takes no bare semicolon in a query.
func allowSemicolons(c *gin.Context) {
	c.Request.URL.RawQuery = strings.ReplaceAll(c.Request.URL.RawQuery, ";", "%3B")
}

// paging reads which page of a list is wanted. The route may have other options besides.
func paging(c *gin.Context, others ...string) (q service.Query, ok bool) {
	ok = only(c, append(others, "limit", "cursor")...)
	if limit, given := c.GetQuery("limit"); ok && given {
		q.Limit, ok = whole(c, "limit", limit, 1)
	}
	q.Cursor = c.Query("cursor")
	return q, ok
}

// readOptions reads the options that settle how a file is read. The route may have others besides.
func readOptions(c *gin.Context, others ...string) (o dataset.ReadOptions, ok bool) {
	allowSemicolons(c)
	if !only(c, append(others, "type", "missing", "dates", "header", "charset", "decimal", "separator", "skip", "totals", "long_rows", "sheet")...) {
		return o, false
	}
	o = dataset.ReadOptions{
		Types: c.QueryArray("type"), Missing: c.QueryArray("missing"), Dates: c.Query("dates"), Charset: c.Query("charset"),
		Decimal: c.Query("decimal"), Separator: c.Query("separator"), Totals: c.Query("totals"),
		LongRows: c.Query("long_rows"), Sheet: c.Query("sheet"),
	}
	if text, given := c.GetQuery("header"); given {
		header, known := map[string]bool{"true": true, "yes": true, "false": false, "no": false, "none": false}[strings.ToLower(text)]
		if !known {
			refuse(c, http.StatusBadRequest, "header must be true or false; got %.60q", text)
			return o, false
		}
		o.Header = &header
	}
	if text, given := c.GetQuery("skip"); given {
		skip, ok := whole(c, "skip", text, 0)
		if !ok {
			return o, false
		}
		o.Skip = &skip
	}
	return o, true
}
