package plot_test

import (
	"bytes"
	"fmt"
	"image/png"
	"log"

	"github.com/netbreed/netbreed/engine/plot"
)

func ExampleRender() {
	figure := plot.Progress{
		Title: "Training", XLabel: "epoch", YLabel: "error",
		Steps:  []float64{1, 2, 3, 4},
		Series: []plot.Series{{Name: "validation", Values: []float64{0.9, 0.2, 0.05, 0.01}}},
	}
	file, err := plot.Render(figure, plot.Options{Format: plot.PNG, Theme: plot.Dark})
	if err != nil {
		log.Fatal(err)
	}
	picture, err := png.DecodeConfig(bytes.NewReader(file))
	fmt.Println(picture.Width, picture.Height, err)
	// Output: 1050 728 <nil>
}
