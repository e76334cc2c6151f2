package e2e

import (
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/netbreed/netbreed/service"
	"github.com/netbreed/netbreed/store/storetest"
)

var writeTo = flag.String("write", "", "the `folder` that TestWriteStoredFiles fills")

// sales returns a table that has a column for every kind of feature.
func sales() string {
	table := []byte("day,shop,price,stamp,sold\n")
	for i := range 120 {
		day, price := time.Date(2020, 1, 1+9*i, 0, 0, 0, 0, time.UTC), fmt.Sprintf("%.2f", 10+5*math.Sin(float64(i)))
		if i%11 == 0 {
			price = "NA"
		}
		table = fmt.Appendf(table, "%s,%s,%s,%d,%.1f\n", day.Format(time.DateOnly), []string{"north", "07", "Süd"}[i%3], price,
			1_700_000_000+i*37%1000, 50+10*float64(i%3)-8*math.Sin(float64(i)))
	}
	return string(table)
}

// parts returns a table with more categories than get one-hot features, a time of day, a mark for missing cells, and every kind of target.
func parts() string {
	table := []byte("part,at,load,worn,hot,cost\n")
	for i := range 1200 {
		load, yes := float64(i*7%23)/2, map[bool]string{false: "no", true: "yes"}
		worn, cost := load > 8, math.Exp(load/2)+float64(i%5)
		if i%9 == 0 {
			load = -200
		}
		table = fmt.Appendf(table, "p%d,%02d:%02d,%g,%s,%s,%.2f\n", i*11%300, i*5%24, i*13%60, load, yes[worn], yes[i*5%24 > 17], cost)
	}
	return string(table)
}

// TestWriteStoredFiles writes this version's folder of testdata, whose README has the command.
func TestWriteStoredFiles(t *testing.T) {
	if *writeTo == "" {
		t.Skip("-write is not set")
	}
	must(t, os.MkdirAll(*writeTo, 0o755))
	write := func(name, text string) { must(t, os.WriteFile(filepath.Join(*writeTo, name), []byte(text), 0o644)) }
	db := storetest.SQLite(t)
	s := start(t, db, 4) // a slot for each unfinished job, or one would end before the next began
	s.post("/v1/datasets?name=sales", sales())
	const (
		table  = `"seed":7,"data":{"dataset":"sales","target":"sold"}`
		inputs = `{"inputs":[[0,0],[0,1],[1,0.5]]}`
		rows   = `{"rows":[{"day":"2021-03-04","shop":"07","price":9.5,"stamp":1700000300},{"day":"2024-12-31","shop":"west","price":null,"stamp":1700000900}]}`
		bird   = `{"rows":[{"island":"Dream","bill_length_mm":49.5,"bill_depth_mm":19,"flipper_length_mm":200,"body_mass_g":3800,"sex":null,"year":2008}]}`
	)

	said := transcript{map[string]string{}, map[string]prediction{}}
	keep := func(name, id, request string) {
		write(name+".json", s.get("/v1/networks/"+id))
		said.Predictions[name+".json"] = prediction{request, s.post("/v1/networks/"+id+"/predict", request)}
	}
	run := func(name, spec string) string {
		return s.finish(s.submit(fmt.Sprintf(`{"name":%q,%s}`, name, spec))).Result.Network
	}
	plain := run("plain", `"kind":"backprop",`+xor+`,"network":{"hidden":[3]},"training":{"epochs":30}`)
	keep("plain", plain, inputs)
	keep("edited", networkID.FindString(s.post("/v1/networks/"+plain+"/edits", `{"edits":[{"op":"deactivate","layer":0,"node":0},
		{"op":"remove_connection","layer":0,"node":1,"input":0},{"op":"set_function","layer":0,"node":2,"function":"tanh"}]}`)), inputs)
	keep("modular", run("modular", `"kind":"modular",`+xor+`,"modular":{"experts":2,"restarts":0},"training":{"epochs":30}`), inputs)
	keep("pruned", run("pruned", `"kind":"evolve",`+penguins+`,"evolution":{"population":4,"generations":2,"nodes":[4,8],"max_parameters":30}`), bird)
	for _, encoding := range []string{"standard", "rank", "bins4"} {
		keep(encoding, run(encoding, `"kind":"backprop",`+table+`,"network":{"hidden":[2]},"training":{"epochs":10,"encoding":"`+encoding+`"}`), rows)
	}
	const small = `,"network":{"hidden":[2]},"training":{"epochs":10}`
	s.post("/v1/datasets?name=parts", parts())
	const part = `{"rows":[{"part":"p7","at":"08:30","load":-200,"worn":"yes","hot":"no","cost":12},{"part":"new","at":"23:59","load":4,"worn":"no","hot":"no","cost":900}]}`
	keep("window", run("window", `"kind":"backprop","seed":7,"data":{"dataset":"sales","target":"sold","window":3,"series":"shop"}`+small), rows)
	keep("logarithmic", run("logarithmic", `"kind":"backprop","seed":7,"data":{"dataset":"parts","target":"cost","log":["cost"]}`+small), part)
	keep("multilabel", run("multilabel", `"kind":"backprop","seed":7,"data":{"dataset":"parts","target":["worn","hot"]}`+small), part)
	threshold := run("threshold", `"kind":"backprop","seed":7,"data":{"dataset":"parts","target":"worn","metric":"f1"}`+small)
	keep("threshold", threshold, part)
	for _, network := range []string{plain, threshold} {
		s.call(http.MethodPut, "/v1/aliases/live", `{"network":"`+network+`"}`)
	}
	run("bred", `"kind":"evolve",`+xor+`,"training":{"epochs":5},"evolution":{"population":6,"generations":3}`)
	run("surface", `"kind":"landscape",`+xor+`,"landscape":{"x":{"weights":["w1"],"steps":5},"y":{"weights":["b1"],"steps":4}}`)

	// The backup catches a job of each kind between two checkpoints.
	var unfinished []string
	many := strings.Repeat("[0],[1],", 2000) + "[0.5]"
	for _, spec := range []string{
		`"kind":"backprop",` + table + `,"network":{"hidden":[8]},"training":{"epochs":150000,"patience":0}`,
		`"kind":"modular",` + xor + `,"modular":{"experts":2,"restarts":0},"training":{"epochs":300000,"target_error":0}`,
		`"kind":"evolve",` + table + `,"training":{"epochs":200},"evolution":{"population":6,"generations":20,"patience":0,"layers":[1,1],"nodes":[2,6]}`,
		`"kind":"landscape","data":{"inputs":[` + many + `],"targets":[` + many + `]},"network":{"hidden":[48,48]},
			"landscape":{"x":{"weights":["w1"],"steps":151},"y":{"weights":["w2"],"steps":151}}`,
	} {
		unfinished = append(unfinished, s.submit(`{"name":"unfinished",`+spec+`}`))
	}
	for _, id := range unfinished {
		s.passes(id, 0)
	}
	backup := storetest.SQLite(t)
	execute(t, db, "VACUUM INTO ?", backup)
	s.kill()
	write(databaseFile, zipped(string(readFile(t, backup)), 1))

	s = start(t, backup, 0)
	for _, list := range []string{"/v1/datasets", "/v1/networks", "/v1/jobs", "/v1/aliases", "/v1/aliases/live"} {
		said.Answers[list] = s.get(list)
	}
	for _, j := range decode[service.Page[service.Job]](t, said.Answers["/v1/jobs"]).Items {
		if j.Status.Final() == (j.Name == "unfinished") {
			t.Errorf("the %s job %q is %s", j.Kind, j.Name, j.Status)
		}
		maps.Copy(said.Answers, s.record(j.ID).answers)
		if j.Kind != service.KindLandscape {
			said.Answers["/v1/jobs/"+j.ID+"/best"] = s.get("/v1/jobs/" + j.ID + "/best")
		}
	}
	answers := encode(t, said)
	for _, kind := range []string{"linear", "smooth", "ramp", "wave", "curve", "equals", "embedding", "missing"} {
		if !strings.Contains(answers, `\"kind\":\"`+kind) {
			t.Errorf("no network has a feature of the kind %s", kind)
		}
	}
	for _, field := range []string{"summary", "smearing", "threshold", "labels", "mark", "calibration", "ranges"} {
		if !strings.Contains(answers, `\"`+field+`\":`) {
			t.Errorf("no network has the field %s", field)
		}
	}
	write(answersFile, zipped(answers, 1))
}

func encode(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	must(t, err)
	return string(text)
}

// execute runs SQL on an SQLite file.
func execute(t *testing.T, path, statement string, args ...any) {
	db, err := sql.Open("sqlite3", path)
	must(t, err)
	defer db.Close()
	_, err = db.Exec(statement, args...)
	must(t, err)
}
