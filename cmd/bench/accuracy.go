package main

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
)

type accuracy struct {
	Index     string  `arg:"" type:"existingfile" help:"An index.json that lists the tables beside it."`
	Baselines string  `arg:"" type:"existingfile" help:"The peers' results on those tables."`
	Seconds   float64 `default:"5" help:"Each job's budget.seconds; 0 sets none."`
	Seeds     int     `default:"3" help:"Jobs per table."`
	Shrink    float64 `help:"Set max_parameters to the size of Optuna's network divided by this."`
}

type baseline struct {
	Optuna             []struct{ Error, Parameters float64 } `json:"optuna_mlp"`
	LightGBM, CatBoost struct{ Error float64 }
}

// optuna returns the means over Optuna's runs.
func (b baseline) optuna() (err, parameters float64) {
	for _, run := range b.Optuna {
		err += run.Error / float64(len(b.Optuna))
		parameters += run.Parameters / float64(len(b.Optuna))
	}
	return err, parameters
}

// Run prints a Markdown table: a line for each table, then the geometric means.
func (a accuracy) Run(c *client) error {
	var tables []*table
	var baselines struct{ Tables map[string]baseline }
	if err := readJSON(a.Index, &tables); err != nil {
		return err
	}
	if err := readJSON(a.Baselines, &baselines); err != nil {
		return err
	}
	fmt.Println("| table | test error | parameters | seconds | size ÷ Optuna's | error ÷ Optuna's | ÷ LightGBM's | ÷ CatBoost's |")
	fmt.Println("| --- | --: | --: | --: | --: | --: | --: | --: |")
	var overall ratios
	for _, t := range tables {
		peers, known := baselines.Tables[t.Name]
		if !known {
			return fmt.Errorf("%s has no results for %s", a.Baselines, t.Name)
		}
		if err := a.measure(c, t, peers, &overall); err != nil {
			return err
		}
	}
	fmt.Printf("| **geometric mean** | | | | %s |\n", overall)
	return nil
}

func (a accuracy) measure(c *client, t *table, peers baseline, overall *ratios) error {
	if err := t.split(filepath.Dir(a.Index)); err != nil {
		return err
	}
	dataset, err := c.upload(t.Name, t.train)
	if err != nil {
		return err
	}
	optunaError, optunaSize := peers.optuna()
	spec := object{"kind": "evolve", "data": object{"dataset": dataset, "target": t.Target, "task": t.Task, "test": 0}}
	if a.Seconds > 0 {
		spec["budget"] = object{"seconds": a.Seconds}
	}
	if a.Shrink > 0 {
		spec["evolution"] = object{"max_parameters": int(optunaSize / a.Shrink)}
	}
	var own ratios
	var errorSum, sizeSum, longest float64
	for seed := range a.Seeds {
		spec["seed"] = seed + 1
		j, err := c.run(spec)
		if err != nil {
			return err
		}
		var answer struct{ Predictions []any }
		if err := c.call(http.MethodPost, "/v1/networks/"+j.Result.Network+"/predict", "text/csv", t.test, &answer); err != nil {
			return err
		}
		e, err := t.testError(answer.Predictions)
		if err != nil {
			return err
		}
		size := float64(j.Result.Parameters)
		errorSum, sizeSum, longest = errorSum+e, sizeSum+size, max(longest, j.Result.Seconds)
		for _, r := range []*ratios{&own, overall} {
			r.add(size/optunaSize, t.ratio(e, optunaError), t.ratio(e, peers.LightGBM.Error), t.ratio(e, peers.CatBoost.Error))
		}
	}
	seeds := float64(a.Seeds)
	fmt.Printf("| %s | %.4f | %.0f | %.1f | %s |\n", t.Name, errorSum/seeds, sizeSum/seeds, longest, own)
	return nil
}

// ratios accumulates the geometric means of the table's last four columns.
type ratios struct {
	logs  [4]float64
	count float64
}

func (r *ratios) add(values ...float64) {
	for i, v := range values {
		r.logs[i] += math.Log(v)
	}
	r.count++
}

func (r ratios) String() string {
	mean := func(i int) float64 { return math.Exp(r.logs[i] / r.count) }
	return fmt.Sprintf("%.3f | %.3f | %.3f | %.3f", mean(0), mean(1), mean(2), mean(3))
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
