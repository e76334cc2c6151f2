// Package spelling helps error messages guess what a user meant to type.
package spelling

import (
	"fmt"
	"strings"
)

// Nearest returns the name closest to word, whatever their letter case, if one
// is close enough to be a typo.
func Nearest(word string, names []string) (string, bool) {
	typed := []rune(strings.ToLower(word))
	best, least := "", len(typed)/3+2
	for _, name := range names {
		known := []rune(strings.ToLower(name))
		if gap := len(typed) - len(known); max(gap, -gap) >= least {
			continue
		}
		if d := distance(typed, known); d < least && d < len(known) {
			best, least = name, d
		}
	}
	return best, best != ""
}

// Hint suggests what to write in place of a word that is none of names.
func Hint(word string, names []string) string {
	all := strings.Join(names, ", ")
	if nearest, ok := Nearest(word, names); ok {
		return fmt.Sprintf("did you mean %q? The choices are %s", nearest, all)
	}
	return "the choices are " + all
}

// distance is the Levenshtein distance between a and b.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
