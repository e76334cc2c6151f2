package e2e

import (
	"encoding/json"
	"iter"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var backticked = regexp.MustCompile("`([^`]+)`")

// A specRow is a field in one of the tables of docs/spec.md.
type specRow struct {
	section, field string            // section is "" at the top level
	cells          map[string]string // by the column's heading
}

func specRows(t *testing.T) iter.Seq[specRow] {
	return func(yield func(specRow) bool) {
		var section string
		var columns []string
		for line := range strings.Lines(prose(t, "../docs/spec.md")) {
			cells := strings.Split(strings.Trim(line, "| \n"), " | ")
			switch {
			case line[0] == '#':
				_, rest, _ := strings.Cut(line, "`")
				section, _, _ = strings.Cut(rest, "`")
			case line[0] != '|':
				columns = nil
			case columns == nil:
				columns = cells
			case columns[0] == "field":
				row := specRow{section: section, cells: map[string]string{}}
				for i, cell := range cells {
					row.cells[columns[i]] = cell
				}
				for _, name := range backticked.FindAllStringSubmatch(cells[0], -1) {
					if row.field = name[1]; !yield(row) {
						return
					}
				}
			}
		}
	}
}

func TestDocsListEveryFieldOfTheSpec(t *testing.T) {
	type schema struct{ Properties map[string]any }
	definitions := decode[struct{ Definitions map[string]schema }](t, string(readFile(t, "../docs/swagger/swagger.json"))).Definitions
	types := map[string]string{
		"": "Spec", "budget": "Budget", "data": "Data", "network": "Shape", "training": "Training",
		"modular": "Modular", "evolution": "Evolution", "landscape": "Landscape", "landscape.x": "Axis",
	}
	listed := map[string][]string{}
	for row := range specRows(t) {
		if listed[row.section] == nil && row.section != "" && !strings.Contains(row.section, ".") {
			listed[""] = append(listed[""], row.section)
		}
		listed[row.section] = append(listed[row.section], row.field)
	}
	for section, name := range types {
		got, want := slices.Sorted(slices.Values(listed[section])), slices.Sorted(maps.Keys(definitions[name].Properties))
		if !slices.Equal(got, want) {
			t.Errorf("section %q lists %v, but has %v", section, got, want)
		}
	}
}

// A cell that begins with a value in backticks states what a dry run shows for xor or penguins.
func TestDocsDefaultsAreThoseOfADryRun(t *testing.T) {
	const (
		patterns = `"data": {"dataset": "xor"}`
		table    = `"data": {"dataset": "penguins", "target": "species"}`
	)
	data := map[string]string{
		"default": table, "on tables": table, "on patterns": patterns,
		"without gradients": patterns + `, "training": {"epochs": 0}`,
	}
	kinds := map[string]string{"modular": "modular", "evolution": "evolve", "landscape.x": "landscape"}
	s := start(t, filepath.Join(t.TempDir(), "netbreed.db"), 1)
	for row := range specRows(t) {
		kind, special := kinds[row.section]
		if !special {
			kind = "backprop"
		}
		for column, cell := range row.cells {
			if data[column] == "" || !strings.HasPrefix(cell, "`") {
				continue
			}
			got := decode[any](t, s.post("/v1/jobs?dry_run=true", `{"kind": "`+kind+`", `+data[column]+`}`))
			path := strings.FieldsFunc("spec."+row.section+"."+row.field, func(r rune) bool { return r == '.' })
			for _, name := range path {
				got = got.(map[string]any)[name]
			}
			var want any
			if err := json.Unmarshal([]byte(backticked.FindStringSubmatch(cell)[1]), &want); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s, %s: the page says %s, and a dry run %v", strings.Join(path, "."), column, cell, got)
			}
		}
	}
}
