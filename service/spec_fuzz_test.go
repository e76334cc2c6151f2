package service

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store/storetest"
)

// FuzzSpec checks that any text is either refused in a user's words, or
// resolves to a spec that resolves to itself.
func FuzzSpec(f *testing.F) {
	for _, seed := range []string{
		`{"kind":"backprop","seed":1,"data":{"dataset":"xor"},"network":{"hidden":[2],"activation":"tanh"},"training":{"optimizer":"adam","epochs":0}}`,
		`{"kind":"modular","data":{"inputs":[[-1, 2e-3],[1,0]],"targets":[[1],[0]]},"modular":{"experts":3,"trainer":"blend"},"budget":{"seconds":1}}`,
		`{"kind":"evolve","name":"é","data":{"dataset":"penguins","target":["year","body_mass_g"],"ignore":["sex"],"test":0,"group":"island"},"evolution":{"layers":[0,2],"nodes":[1,8],"elite":1}}`,
		`{"kind":"landscape","data":{"dataset":"and"},"landscape":{"x":{"weights":["b1"],"range":[-1,1]},"y":{"weights":["w1"]},"fixed":{"w2":1}}}`,
		`{"kind":"landscape","landscape":{"expression":"e^(-x)*y**2"}}`,
	} {
		f.Add([]byte(seed))
	}
	ctx := f.Context()
	s, err := Open(ctx, Config{DB: storetest.SQLite(f)})
	if err != nil {
		f.Fatal(err)
	}
	defer s.Close()
	resolve := func(text []byte) ([]byte, error) {
		var spec Spec
		if err := Decode(text, &spec); err != nil {
			return nil, err
		}
		p, err := s.planToFit(ctx, spec)
		if err != nil {
			return nil, err
		}
		return json.Marshal(p.Spec)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		once, err := resolve(text)
		if err != nil {
			if apperr.KindOf(err) == 0 {
				t.Fatalf("not an error for users: %v", err)
			}
			return
		}
		if twice, err := resolve(once); err != nil || string(twice) != string(once) {
			t.Fatalf("%s\nresolves to\n%s\n%v", once, twice, err)
		}
	})
}

// FuzzMatrix holds the quick reader of patterns to what encoding/json reads.
func FuzzMatrix(f *testing.F) {
	for _, seed := range []string{"[[1,2],[3,4]]", " [ [ -0.5e-3 ,1E2 ]\n] ", "[]", "[[]]", `[["]"]]`, "[[[1]]]", "[[1],{}]", "null"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got, want [][]float32
		if Decode([]byte(text), &got) != nil || text[0] >= 0x80 {
			return
		}
		if err := json.Unmarshal([]byte(text), &want); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s gives %v, want %v, %v", text, got, want, err)
		}
	})
}
