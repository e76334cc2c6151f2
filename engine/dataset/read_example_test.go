package dataset_test

import (
	"fmt"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset"
)

func ExampleRead() {
	const file = "sold;price;town\n01/02/2024;1.250,5;Bonn\n03/02/2024;NA;Ulm\n"
	_, err := dataset.Read(strings.NewReader(file), dataset.ReadOptions{})
	fmt.Println(err)

	table, _ := dataset.Read(strings.NewReader(file), dataset.ReadOptions{Dates: "dmy"})
	for _, c := range table.Columns {
		fmt.Println(c.Name, c.Type, c.Values, c.Categories)
	}
	// Output:
	// line 2, column "sold": "01/02/2024" could have the day first or the month first; set dates=dmy or dates=mdy
	// sold date [0 2] []
	// price number [1250.5 NaN] []
	// town category [0 1] [Bonn Ulm]
}
