package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/netbreed/netbreed/api"
	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/landscape"
	"github.com/netbreed/netbreed/engine/landscape/formula"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/service"
	"github.com/netbreed/netbreed/store/storetest"
)

// An excess is a request just past a limit, and what its refusal must mention.
type excess struct {
	name, path, body string
	mention          any
}

// excesses leaves the limits that cost a server nothing to refuse to the tests of package api.
func excesses(s *server) []excess {
	const jobs, datasets = "/v1/jobs", "/v1/datasets"
	spec := func(kind, section string, args ...any) string {
		return fmt.Sprintf(`{"kind":%q,%s,%s}`, kind, xor, fmt.Sprintf(section, args...))
	}
	expression := func(text string) string {
		return fmt.Sprintf(`{"kind":"landscape","landscape":{"expression":%q}}`, text)
	}
	cell := strings.Repeat("x", dataset.MaxCellBytes)
	s.post(datasets+"?name=classes&type=y:category", labels(problem.MaxClasses+1, 0))
	return []excess{
		{"spec", jobs, zipped(strings.Repeat(" ", 1<<20), api.MaxJSONBytes>>20) + zipped(" ", 1), api.MaxJSONBytes >> 20},
		{"objects", jobs, "[" + strings.Repeat("{},", service.MaxObjects) + "{}]", service.MaxObjects},
		{"cell", datasets, "a,b\n1," + cell + "x\n", "longer than 1 MiB"},
		{"row", datasets, "a,b,c,d,e,f,g,h,i\n" + strings.Repeat(cell+",", dataset.MaxRowBytes/len(cell)) + "x\n", "longer than 8 MiB"},
		{"columns", datasets, strings.Repeat("a,", dataset.MaxColumns) + "a\n", dataset.MaxColumns},
		{"skip", fmt.Sprint(datasets, "?skip=", dataset.MaxSkip+1), "a,b\n1,2\n", dataset.MaxSkip},
		{"categories", datasets + "?type=y:category", labels(dataset.MaxCategories+1, 0), dataset.MaxCategories},
		{"category-bytes", datasets + "?type=y:category", labels(dataset.MaxCategoryBytes>>16+1, 1<<16), dataset.MaxCategories},
		{"classes", jobs, `{"kind":"backprop","data":{"dataset":"classes","target":"y"}}`, problem.MaxClasses},
		{"parameters", jobs, spec("backprop", `"network":{"hidden":[4470,4470]}`), nn.MaxParameters},
		{"epochs", jobs, spec("backprop", `"training":{"epochs":%d}`, fit.MaxEpochs+1), fit.MaxEpochs},
		{"batch", jobs, spec("backprop", `"training":{"batch_size":%d}`, fit.MaxBatchSize+1), fit.MaxBatchSize},
		{"restarts", jobs, spec("modular", `"modular":{"restarts":%d}`, mixture.MaxRestarts+1), mixture.MaxRestarts},
		{"population", jobs, spec("evolve", `"evolution":{"population":%d}`, breed.MaxPopulation+1), breed.MaxPopulation},
		{"memory", jobs, spec("evolve", `"evolution":{"population":1000,"layers":[2,2],"nodes":[1000,1000]}`), "memory"},
		{"grid", jobs, spec("landscape", `"landscape":{"x":{"weights":["w1"],"steps":4096},"y":{"weights":["w2"],"steps":4097}}`), landscape.MaxPoints},
		{"expression", jobs, expression(strings.Repeat("x+", formula.MaxLength/2) + "x"), formula.MaxLength},
		{"depth", jobs, expression(strings.Repeat("exp(", formula.MaxDepth+1) + "x" + strings.Repeat(")", formula.MaxDepth+1)), formula.MaxDepth},
	}
}

// labels returns a table whose column y has n different texts, padded to the given width.
func labels(n, width int) string {
	table := []byte("x,y\n")
	for i := range n {
		table = fmt.Appendf(table, "%d,k%0*d\n", i%7, max(width-1, 0), i)
	}
	return string(table)
}

// zipped returns a gzip file of so many copies of text.
func zipped(text string, copies int) string {
	var member bytes.Buffer
	w := gzip.NewWriter(&member)
	_, _ = io.WriteString(w, text) // a buffer takes anything
	w.Close()
	return strings.Repeat(member.String(), copies)
}

// refuses checks that a request gets a 4xx that names the limit.
func (s *server) refuses(e excess) {
	s.t.Helper()
	status, answer, err := s.try(http.MethodPost, e.path, strings.NewReader(e.body))
	if status/100 != 4 || !strings.Contains(answer, fmt.Sprint(e.mention)) {
		s.t.Errorf("%s: got %d %.300s %v, want a refusal that mentions %v", e.name, status, answer, err, e.mention)
	}
}

func TestLimitsAreRefusedInLittleMemory(t *testing.T) {
	t.Parallel()
	s := launch(t, storetest.SQLite(t), 1, append(capped(t, "1000000000"), "GOMEMLIMIT=700MiB")...).ready()
	for _, e := range excesses(s) {
		if e.name == "spec" {
			// Only a server that could decode so much reads as far as this limit.
			launch(t, storetest.SQLite(t), 1, append(capped(t, "1000000000"), "GOMEMLIMIT=2GiB")...).ready().refuses(e)
			e.mention = "memory"
		}
		s.refuses(e)
	}
	s.finish(s.submit(smallJob))
}

// BenchmarkRefusal times each refusal from the first byte of its request. It
// adds the limits that take gigabytes to reach, which it times from the last.
func BenchmarkRefusal(b *testing.B) {
	s := start(b, storetest.SQLite(b), 1)
	for _, e := range excesses(s) {
		b.Run(e.name, func(b *testing.B) {
			for b.Loop() {
				s.refuses(e)
			}
		})
	}
	for _, table := range []struct {
		name, header, row string
		rows              int
	}{
		{"text", "a,b", "1," + strings.Repeat(" ", 1<<10-4) + "2", dataset.MaxBytes >> 10},
		{"rows", "a", "1", dataset.MaxRows + 1},
		{"cells", "a,b,c,d", "1,2,3,4", dataset.MaxCells/4 + 1},
	} {
		b.Run(table.name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(s.refusesRows(table.header, table.row, table.rows).Seconds()*1000, "ms-after-last-byte")
			}
		})
	}
}

// refusesRows streams a table that is too large, and returns how long after its end the refusal came.
func (s *server) refusesRows(header, row string, rows int) time.Duration {
	body, w := io.Pipe()
	sent := make(chan time.Time, 1)
	go func() {
		const each = 1 << 12
		block := strings.Repeat(row+"\n", each)
		_, err := fmt.Fprintln(w, header)
		for ; rows > 0 && err == nil; rows -= each {
			_, err = io.WriteString(w, block[:min(rows, each)*(len(row)+1)])
		}
		sent <- time.Now()
		w.Close()
	}()
	if status, answer, err := s.try(http.MethodPost, "/v1/datasets", body); status != http.StatusRequestEntityTooLarge {
		s.t.Errorf("got %d %.300s %v, want a refusal", status, answer, err)
	}
	return time.Since(<-sent)
}
