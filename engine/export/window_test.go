package export

import (
	"testing"

	"github.com/netbreed/netbreed/engine/internal/modeltest"
)

func TestExportsDoNotDriftAlongALog(t *testing.T) {
	if testing.Short() {
		t.Skip("runs 100,000 rows through each export")
	}
	m, rows := modeltest.Windowed(3, 30, 100_000)
	rows[1000][0], rows[2000][2] = 1e12, -1e12 // which a running sum would never forget
	all := []subject{{Model: m, rows: rows}}
	all[0].want = all[0].predict(t)
	t.Run("C", func(t *testing.T) { agree(t, all, newBench(t, "gcc").runC(all, Float32), 1e-4, 1) })
	t.Run("Go", func(t *testing.T) { agree(t, all, newBench(t, "go").runGo(all), 1e-4, 1) })
	t.Run("ONNX", func(t *testing.T) { agree(t, all, newBench(t).runONNX(all), 1e-4, 1) })
	t.Run("integer", func(t *testing.T) { agree(t, all, newBench(t, "gcc").runC(all, Integer), 1e-3, 1) })
}
