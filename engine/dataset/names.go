package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
	"github.com/netbreed/netbreed/internal/spelling"
)

// A nameIndex finds columns by name: as spelt if it can, or else in any letter case.
type nameIndex struct {
	names  []string
	folded map[string][]int
}

func indexNames(names []string) nameIndex {
	folded := make(map[string][]int, len(names))
	for i, name := range names {
		key := sheet.Fold(name)
		folded[key] = append(folded[key], i)
	}
	return nameIndex{names, folded}
}

func (x nameIndex) find(name string) (int, error) {
	found := x.folded[sheet.Fold(name)]
	if len(found) == 0 {
		return 0, fmt.Errorf("there is no column %.80q; %s", name, x.hint(name))
	}
	if exact := slices.DeleteFunc(slices.Clone(found), func(i int) bool { return x.names[i] != name }); len(exact) > 0 {
		found = exact
	}
	if len(found) > 1 {
		return 0, fmt.Errorf("columns %d and %d are both named %.80q; rename one", found[0]+1, found[1]+1, name)
	}
	return found[0], nil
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

// columnNames gives a name to each column of a file that has none.
func columnNames(header []string) []string {
	names := make([]string, len(header))
	for i, name := range header {
		if names[i] = sheet.Canonical(name); name == "" {
			names[i] = sheet.Numbered(i)
		}
	}
	return names
}
