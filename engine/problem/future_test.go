package problem_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/random"
)

// A generator makes a table whose rows are tied to one another, and the rows that come next.
type generator func(t trial) (header string, past, future []string)

// dated has a trend, a season and a wandering level, in one shop or in several, one after another.
func dated(t trial) (header string, past, future []string) {
	shops := 1 + t.IntN(4)
	days, trend := 1200/shops, t.between(0, 4)
	header, when := "shop,date,promo,y", func(i int) any { return day(i) }
	if t.coin(0.5) == 1 {
		header, when = "shop,timestamp,promo,y", func(i int) any { return 1_600_000_000 + 86_400*i }
	}
	for shop := range shops {
		var level float64
		for i := range days * 115 / 100 {
			promo := t.Float64()
			level = 0.95*level + 0.3*t.NormFloat64()
			row := line(fmt.Sprint("s", shop), when(i), promo, float64(20+5*shop)+trend*float64(i)/float64(days)+level+4*promo+t.NormFloat64())
			if i < days {
				past = append(past, row)
			} else {
				future = append(future, row)
			}
		}
	}
	return header, past, future
}

// grouped has the visits of patients in no order. A patient's traits tell who it is, and so an effect of its own.
func grouped(t trial) (header string, past, future []string) {
	visits := 4 + t.IntN(5)
	for patient := range 600 {
		height, weight, effect := t.NormFloat64(), t.NormFloat64(), 1.5*t.NormFloat64()
		for range visits {
			dose := t.Float64()
			future = append(future, line(fmt.Sprint("p", patient), height, weight, dose, height+2*dose+effect+0.3*t.NormFloat64()))
		}
	}
	past, future = future[:200*visits], future[200*visits:]
	t.Shuffle(len(past), func(i, j int) { past[i], past[j] = past[j], past[i] })
	return "patient,height,weight,dose,y", past, future
}

func recorded(t trial) (header string, past, future []string) {
	length := 10 + t.IntN(15)
	lines := t.sensorLog(400, length, func(int, int) string { return "" })
	return "a,b,y", lines[:100*length], lines[100*length:]
}

// oversampled copies the rows of a rare class. The rows to come are weighted alike, so that their errors compare.
func oversampled(t trial) (header string, past, future []string) {
	copies := 4 + t.IntN(6)
	draw := func(rows int) (lines []string) {
		for range rows {
			rare := t.coin(0.12)
			row := line(float64(rare)+t.NormFloat64(), t.NormFloat64(), t.NormFloat64(), t.NormFloat64(), []string{"no", "yes"}[rare])
			lines = append(lines, slices.Repeat([]string{row}, 1+rare*copies)...)
		}
		return lines
	}
	return "a,b,c,d,y", draw(800), draw(1500)
}

func TestTheTestScoreForetellsTheRowsToCome(t *testing.T) {
	t.Parallel()
	const tables, needed, factor = 50, 45, 1.5
	var honest int
	for seed := range uint64(tables) {
		trial := trial{t, random.New(seed), seed}
		header, past, future := []generator{dated, grouped, recorded, oversampled}[seed%4](trial)
		r := trial.fit(trial.prepare(trial.lines(header, past), `{"target":"y"}`, nil), fit.Config{Training: fit.Training{Epochs: new(30)}})
		reported, met := r.Summary.Test, trial.evaluate(r, trial.lines(header, future))
		ratio := met.Error / reported.Error
		if met.RMSE != nil {
			ratio = *met.RMSE / *reported.RMSE
		}
		if math.Abs(math.Log(ratio)) <= math.Log(factor) {
			honest++
		} else {
			t.Logf("table %d (%s): the error to come is %.2f times that reported", seed, header, ratio)
		}
	}
	if t.Logf("%d of %d are within a factor of %g", honest, tables, factor); honest < needed {
		t.Fail()
	}
}
