package intern

import (
	"math/rand/v2"
	"testing"
)

func TestSetAgreesWithAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var set Set
	want := map[string]int{}
	for range 50_000 {
		text := make([]byte, rng.IntN(14), 14+rng.IntN(2))
		for i := range text {
			text[i] = byte(rng.IntN(2)) // zeros, to be told from the padding of a short key
		}
		if rng.IntN(2) == 0 {
			text = text[:len(text):len(text)]
		}
		id, known := want[string(text)]
		if !known {
			id = -1
		}
		if got := set.Find(text); got != id {
			t.Fatalf("%v is %d, want %d", text, got, id)
		}
		if !known {
			want[string(text)] = set.Add(text)
		}
		if got := set.Text(want[string(text)]); string(got) != string(text) || set.Len() != len(want) {
			t.Fatalf("%v comes back as %v", text, got)
		}
	}
}
