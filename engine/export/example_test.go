package export_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/model"
)

func Example() {
	var and model.Model
	if err := and.UnmarshalJSON([]byte(`{"layers":[{"activation":"sigmoid","weights":[[5,5]],"biases":[-7.5]}]}`)); err != nil {
		log.Fatal(err)
	}
	var c strings.Builder
	if err := export.Write(&c, &and, export.Options{Format: export.C, Prefix: "and"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(export.Bytes(&and), "bytes")
	fmt.Print(c.String()[strings.LastIndex(c.String(), "void and_predict"):])
	// Output:
	// 12 bytes
	// void and_predict(const float *in, float *out) {
	//     and_dense(out, in, and_layer0_weights, and_layer0_biases, 2, 1);
	//     and_apply_sigmoid(out, 1);
	// }
}
