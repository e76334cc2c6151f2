package dataset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
	"github.com/netbreed/netbreed/internal/spelling"
)

// A nameIndex finds columns by name: as spelt if it can, or else in any letter case.
type nameIndex struct {
	names         []string
	exact, folded map[string][]int
}

func indexNames(names []string) nameIndex {
	x := nameIndex{names, make(map[string][]int, len(names)), make(map[string][]int, len(names))}
	for i, name := range names {
		key := sheet.Fold(name)
		x.exact[name] = append(x.exact[name], i)
		x.folded[key] = append(x.folded[key], i)
	}
	return x
}

func (x nameIndex) matches(name string) []int {
	if found := x.exact[name]; len(found) > 0 {
		return found
	}
	return x.folded[sheet.Fold(name)]
}

// lookUp is find for a name that need not be there.
func (x nameIndex) lookUp(name string) (int, bool) {
	if found := x.matches(name); len(found) == 1 {
		return found[0], true
	}
	return 0, false
}

func (x nameIndex) find(name string) (int, error) {
	found := x.matches(name)
	if len(found) == 0 {
		return 0, fmt.Errorf("there is no column %.80q; %s", name, x.hint(name))
	}
	if len(found) > 1 {
		return 0, fmt.Errorf("columns %d and %d are both named %.80q; rename one", found[0]+1, found[1]+1, name)
	}
	return found[0], nil
}

// findAll finds the wanted columns. One column cannot stand for both x and X.
func (x nameIndex) findAll(want []Wanted) ([]int, error) {
	found := make([]int, len(want))
	taken := make(map[int]string, len(want))
	for i, w := range want {
		var err error
		if found[i], err = x.find(w.Name); err != nil {
			return nil, err
		}
		if other, ok := taken[found[i]]; ok && other != w.Name {
			return nil, fmt.Errorf("there is one column for both %.80q and %.80q; give each its own, spelt exactly so", other, w.Name)
		}
		taken[found[i]] = w.Name
	}
	return found, nil
}

func (x nameIndex) hint(name string) string {
	const listed, longest = 30, 80
	short := slices.DeleteFunc(slices.Clone(x.names), func(name string) bool { return len(name) > longest })
	if len(x.names) <= listed && len(short) > 0 {
		return spelling.Hint(name, short)
	}
	if nearest, ok := spelling.Nearest(name, short); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return fmt.Sprintf("the %d columns begin with %s", len(x.names), strings.Join(short[:min(len(short), listed)], ", "))
}

// distinctNames gives each column of a header a name of its own. The first so many have theirs already.
func (r *reader) distinctNames(header []string, known int) []string {
	names := r.names
	taken, spelt := make(map[string]bool, len(header)), make(map[string]bool, len(header))
	for i, name := range header {
		if spelt[sheet.Canonical(name)] = true; i < known {
			taken[names[i]] = true
		}
	}
	repeats := map[string]int{}
	for i := known; i < len(header); i++ {
		base := cmp.Or(sheet.Canonical(header[i]), sheet.Numbered(i))
		name := base
		for taken[name] || name != base && spelt[name] {
			repeats[base]++
			name = fmt.Sprint(base, "_", repeats[base]+1)
		}
		if name != base {
			r.Warn("column %d has the name of an earlier one, so it is called %.80q", i+1, name)
		}
		names, taken[name] = append(names, name), true
	}
	return names
}
