package api

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"reflect"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/service"
	"github.com/netbreed/netbreed/store/storetest"
)

func form(t *testing.T, field, filename, content string) (body, contentType string) {
	var b bytes.Buffer
	w := multipart.NewWriter(&b)
	part, err := w.CreateFormFile(field, filename)
	must(t, err)
	_, _ = io.WriteString(part, content)
	must(t, w.Close())
	return b.String(), w.FormDataContentType()
}

func TestEveryWayOfUploadingGivesTheSameTable(t *testing.T) {
	c := start(t)
	plain := c.upload("name=colours", colours())
	if plain.Rows != 200 || encode(plain.Columns[2]) != `{"name":"colour","type":"category","missing":0,"sample":["red","green"]}` {
		t.Fatalf("got %s", encode(plain))
	}
	file, fileType := form(t, "file", "colours.csv", colours())
	packed, packedType := form(t, "file", "colours.csv.gz", zipped(colours()))
	for name, d := range map[string]service.Dataset{
		"gzip":             c.upload("name=colours", zipped(colours())),
		"Content-Encoding": c.upload("name=colours", zipped(colours()), "Content-Encoding", "gzip"),
		"multipart":        c.upload("", file, "Content-Type", fileType),
		"multipart gzip":   c.upload("", packed, "Content-Type", packedType),
	} {
		if d.Name != "colours" || d.Rows != plain.Rows || !reflect.DeepEqual(d.Columns, plain.Columns) {
			t.Errorf("%s: got %s", name, encode(d))
		}
	}
}

func TestAnOptionAfterTheFileInAFormIsRefused(t *testing.T) {
	const body = "--b\r\nContent-Disposition: form-data; name=file\r\n\r\na,b\n1,2\n-9,4\n\r\n" +
		"--b\r\nContent-Disposition: form-data; name=missing\r\n\r\n-9\r\n--b--\r\n"
	start(t).post("/v1/datasets", body, "Content-Type", "multipart/form-data; boundary=b").refused(http.StatusBadRequest, `"missing"`)
}

func TestUploadOptions(t *testing.T) {
	c := start(t)
	const latin = "gr\xf6\xdfe,zip\n1,10\n-99,20\n3,10\n"
	c.post("/v1/datasets", latin).refused(http.StatusBadRequest, "charset=")
	want := []service.Column{
		{Name: "größe", Type: dataset.Number, Missing: 1, Sample: []any{1.0, 3.0}, Min: 1.0, Max: 3.0},
		{Name: "zip", Type: dataset.Category, Sample: []any{"10", "20"}},
	}
	for _, d := range []service.Dataset{
		c.upload("missing=-99&type=zip:category&charset=latin1", latin, "Content-Type", "text/csv; charset=utf-8"),
		c.upload("missing=-99&type=zip:category", latin, "Content-Type", "text/csv; charset=latin1"),
	} {
		if !reflect.DeepEqual(d.Columns, want) {
			t.Errorf("got %v, want %v", d.Columns, want)
		}
	}
	if d := c.upload("header=No&skip=1&separator=;&decimal=,", "title\n1,5;2\n2,5;4\n0,5;3\n"); d.Rows != 3 || len(d.Columns) != 2 {
		t.Errorf("got %s", encode(d))
	}
}

func TestABadUploadStoresNothing(t *testing.T) {
	c := start(t)
	before := c.get("/v1/datasets").body
	packed := zipped(colours())
	misnamed, formType := form(t, "table", "colours.csv", colours())
	c.post("/v1/datasets", "a,b\n1,2\n3,4\n5,6,7\n8,9\n").refused(http.StatusBadRequest, "4")
	c.post("/v1/datasets", "").refused(http.StatusBadRequest, "empty")
	c.post("/v1/datasets", packed[:len(packed)-20]).refused(http.StatusBadRequest, "cut short")
	c.post("/v1/datasets", misnamed, "Content-Type", formType).refused(http.StatusBadRequest, `"file"`)
	c.post("/v1/datasets", colours(), "Content-Encoding", "br").refused(http.StatusUnsupportedMediaType, "gzip")
	c.post("/v1/datasets?headers=false", colours()).refused(http.StatusBadRequest, `did you mean "header"`)
	c.post("/v1/datasets?header=2", colours()).refused(http.StatusBadRequest, "true or false")
	c.post("/v1/datasets?missing=5%", colours()).refused(http.StatusBadRequest, "percent-encode")
	c.post("/v1/datasets?type=color:category", colours()).refused(http.StatusBadRequest, "colour")
	c.post("/v1/datasets?name=xor", colours()).refused(http.StatusConflict, "name=")
	c.post("/v1/datasets?name=a%00b", colours()).refused(http.StatusBadRequest, "name")
	if after := c.get("/v1/datasets").body; after != before {
		t.Errorf("datasets went from %s to %s", before, after)
	}
}

func TestDatasetsAreListedNamedAndDeleted(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db string) {
		c := startWith(t, setup{db: db})
		named := func(name string) (d service.Dataset) {
			c.get("/v1/datasets/" + name).want(http.StatusOK).into(&d)
			return d
		}
		if d := named("penguins"); d.Rows != 344 || d.ID != service.Penguins {
			t.Errorf("penguins is %s", encode(d))
		}
		older, newer := c.upload("name=penguins", colours()), c.upload("name=penguins", colours())

		var ids []string
		for cursor := new(""); cursor != nil; {
			var page service.Page[service.Dataset]
			c.get("/v1/datasets?limit=1&cursor=" + *cursor).want(http.StatusOK).into(&page)
			ids, cursor = append(ids, page.Items[0].ID), page.Next
		}
		if want := []string{newer.ID, older.ID, service.Penguins, "and", "or", "xor"}; !slices.Equal(ids, want) {
			t.Errorf("listed %v, want %v", ids, want)
		}

		job := c.run(`{"kind":"backprop","data":{"dataset":"penguins","target":"PRICE"},"training":{"epochs":1}}`)
		if job.Spec.Data.Dataset != newer.ID {
			t.Errorf("the job uses %s, want the newest upload, %s", job.Spec.Data.Dataset, newer.ID)
		}
		c.delete("/v1/datasets/penguins").refused(http.StatusConflict, job.ID)
		c.delete("/v1/jobs/" + job.ID).want(http.StatusNoContent)
		c.delete("/v1/datasets/penguins").want(http.StatusNoContent)
		if got := named("penguins").ID; got != older.ID {
			t.Errorf("the name means %s, want %s", got, older.ID)
		}
		c.post("/v1/jobs", encode(job.Spec)).refused(http.StatusBadRequest, "data.dataset", newer.ID)
		c.get("/v1/networks/" + job.Result.Network + "?format=c&precision=int8").want(http.StatusOK)
		c.delete("/v1/datasets/xor").refused(http.StatusConflict, "built in")
	})
}
