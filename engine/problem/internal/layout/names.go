package layout

import (
	"regexp"
	"slices"
	"strings"
)

var (
	word = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)

	// Plurals such as hours are left out: they name amounts.
	clockWords = strings.Fields("time ts t date datetime epoch year yr quarter month week day hour minute second sec secs seconds ms millis period step tick frame cycle")
	// These may stand beside a clock's word. Any other, as in delivery_time, makes it an amount.
	clockFillers = strings.Fields("event unix utc elapsed log sample stamp index idx number num no id in s us ns")
	// These name what a network will meet new ones of, unlike shops or products.
	unitWords = strings.Fields("recording session trial run take clip episode trip experiment sequence subject patient participant speaker")
	idWords   = strings.Fields("id no nr num number code name")
)

func words(name string) []string {
	found := word.FindAllString(name, -1)
	for i := range found {
		found[i] = strings.ToLower(found[i])
	}
	return found
}

// named reports whether name has one of the wanted words, and no others but fillers.
func named(name string, wanted, fillers []string) bool {
	rest := slices.DeleteFunc(words(name), func(w string) bool { return slices.Contains(fillers, w) })
	return len(rest) > 0 && !slices.ContainsFunc(rest, func(w string) bool { return !slices.Contains(wanted, w) })
}

func namedAsClock(name string) bool {
	return named(name, clockWords, clockFillers) || slices.Contains(words(name), "timestamp")
}

func namedAsUnit(name string) bool { return named(name, unitWords, idWords) }

// NamedAsCode reports whether name ends like account_code, whose numbers are no amounts.
func NamedAsCode(name string) bool {
	all := words(name)
	return len(all) > 0 && slices.Contains(strings.Fields("id code account zip zipcode postcode class category type label"), all[len(all)-1])
}
