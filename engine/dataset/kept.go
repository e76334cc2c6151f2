package dataset

import (
	"fmt"
	"maps"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/parquet"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// Kept is a column as text, so that predictions can show which row is which.
type Kept struct {
	Name  string
	Cells []string
}

// A keeper gathers a column that [ReadOptions.Keep] names.
type keeper struct {
	Kept
	source int
	size   int64
}

func (k *keeper) add(text string) {
	const perCell = 32 // a string, in a slice that grows
	k.Cells, k.size = append(k.Cells, text), k.size+perCell+int64(len(text))
}

func (k *keeper) addTexts(b *sheet.Block, column int) {
	for row := range b.Rows() {
		k.add(string(b.Cell(row, column)))
	}
}

func (k *keeper) addPart(part *parquet.Part) {
	if part.Texts != nil {
		k.addTexts(part.Texts, 0)
		return
	}
	for _, v := range part.Values {
		k.add(cell.Spell(part.Kind, v))
	}
}

// declareKept makes keepers, in the order asked for, for the columns that the index has.
func (r *reader) declareKept(index nameIndex, complete bool) error {
	before := r.kept
	r.kept = nil
	for _, name := range r.options.Keep {
		source, err := index.find(name)
		same := func(k *keeper) bool { return k.source == source }
		switch i := slices.IndexFunc(before, same); {
		case err != nil && complete:
			return fmt.Errorf("keep=%.80s: %w", name, err)
		case err != nil, slices.ContainsFunc(r.kept, same):
		case i >= 0:
			r.kept = append(r.kept, before[i])
		default:
			r.kept = append(r.kept, &keeper{Kept: Kept{index.names[source], make([]string, r.rows)}, source: source})
		}
	}
	return nil
}

// KeepRecords is [ReadOptions.Keep] for the rows of [FromRecords]. Where a row lacks the column, its cell is empty.
func KeepRecords(rows []map[string]any, names []string) ([]Kept, error) {
	if len(names) == 0 || len(rows) == 0 {
		return nil, nil
	}
	keys := map[string]bool{}
	for _, row := range rows {
		for key := range row {
			keys[key] = true
		}
	}
	r := &reader{options: ReadOptions{Keep: names}, rows: len(rows)}
	if err := r.declareKept(indexNames(slices.Sorted(maps.Keys(keys))), true); err != nil {
		return nil, err
	}
	for _, k := range r.kept {
		for i, row := range rows {
			text, err := appendCell(nil, row[k.Name], &Wanted{Name: k.Name})
			if err != nil {
				return nil, fmt.Errorf("rows[%d]: %w", i, err)
			}
			k.Cells[i] = string(text)
		}
	}
	return r.table(nil).Kept, nil
}
