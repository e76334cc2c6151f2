package api

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"
)

func TestATimeOfDayWrapsAtMidnight(t *testing.T) {
	c := start(t)
	network := c.trained(table("at,load", 400, func(i int) string {
		minute := i * 373 % 1440
		return fmt.Sprintf("%02d:%02d,%.3f", minute/60, minute%60, math.Cos(2*math.Pi*float64(minute)/1440))
	}), `"load"`)
	got := c.ask(network, `{"rows":[{"at":"23:59:59"},{"at":"00:00"},{"at":"12:00"}]}`).Predictions
	if before, after, noon := got[0].(float64), got[1].(float64), got[2].(float64); math.Abs(before-after) > 1e-3 || after < 0.8 || noon > -0.8 {
		t.Errorf("got %v", got)
	}
}

func TestAnotherUploadIsScoredAsTheTrainingFileWasRead(t *testing.T) {
	c := start(t)
	row := func(i int, spell func(string) string) string {
		days, town := i%20, []string{"Ulm", "Bonn"}[i%2]
		if i%7 == 0 {
			days = 999
		}
		return fmt.Sprint(days, ",", spell(town), ",", spell([]string{"Early", "Late"}[i%2]))
	}
	network := c.trained(table("days,town,when", 200, func(i int) string { return row(i, strings.Clone) }), `"when"`)
	score := func(spell func(string) string, options string) string {
		d := c.upload(options, table("days,town,when", 200, func(i int) string { return row(i, spell) }))
		scores, _, _ := strings.Cut(c.post(network+"/evaluate", fmt.Sprintf(`{"dataset":%q}`, d.ID)).want(http.StatusOK).body, `,"warnings"`)
		return strings.TrimRight(scores, "}\n")
	}
	if got, want := score(strings.ToUpper, "type=days:number"), score(strings.Clone, ""); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
