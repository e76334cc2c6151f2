package jsonlist

import (
	"fmt"
	"testing"
)

func TestAppend(t *testing.T) {
	for text, want := range map[string]string{
		"[]x":              "[] x ",
		"[ 1 ,\n-2e-1 ],3": "[1 -0.2] ,3 ",
		"[null]":           "[NaN]  ",
		"[1,1e99,2]":       "[1]  1e99",
		`[1,"a,b"]`:        `[1]  "a,b"`,
		"[[2, 3]]":         "[]  [2, 3]",
	} {
		values, rest, bad := Append([]float32{}, []byte(text), true)
		if got := fmt.Sprintf("%v %s %s", values, rest, bad); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}
