package infer

import (
	"slices"
	"strings"
	"unicode"
)

// isIDName knows names such as ID, customer_id, PassengerId, ORDERNUMBER and Unnamed: 0.
func isIDName(name string) bool {
	words := Words(name)
	joined := strings.Join(words, "")
	switch joined {
	case "index", "idx", "key", "row", "rownames", "no", "nr", "unnamed0", "indexlevel0":
		return true
	}
	for _, suffix := range []string{"number", "num", "no", "nr", "id", "key"} {
		if thing, ok := strings.CutSuffix(joined, suffix); ok && (isNumberedThing(thing) || len(words) > 1 && isNumberedThing(words[len(words)-2]) && words[len(words)-1] == suffix) {
			return true
		}
	}
	return name == "#" || len(words) > 0 && words[0] == "id" || hasIDSuffix(name)
}

func hasIDSuffix(name string) bool { return endsInWord(name, "id", "uuid", "guid") }

// isNumberedThing knows what is given a number to tell it from others, as an atom or a week is not.
func isNumberedThing(word string) bool {
	return slices.Contains(strings.Fields(`account acct application badge booking card case claim client contract cust customer emp employee
		invoice item loan member order part passenger patient phone policy product receipt record ref reference registration roll row s sample
		serial sl sr staff student subject ticket tracking transaction user`), word)
}

func isPostcodeName(name string) bool {
	return endsInWord(name, "zip", "zipcode", "zip5", "postcode", "postalcode", "postal", "plz", "pincode", "fips") ||
		endsInWord(name, "code") && hasWord(name, "zip", "post", "postal", "pin", "fips")
}

func isCodeName(name string) bool { return endsInWord(name, "code", "sku") && !hasWord(name, "of") }

// isAmountName knows quantities that rows often share, through a price list or a join.
func isAmountName(name string) bool {
	return hasWord(name, "amount", "area", "balance", "budget", "cost", "count", "distance", "gdp", "income", "mileage", "pay", "pop", "population",
		"price", "revenue", "salary", "sale", "size", "total", "value", "volume", "wage", "weight") || isAxisName(name)
}

// isAxisName knows the names of quantities that are often sampled at 1, 2, 3.
func isAxisName(name string) bool {
	return hasWord(name, "x", "y", "t", "time", "step", "period", "trend", "age", "epoch", "cycle",
		"second", "minute", "hour", "day", "week", "month", "quarter", "year")
}

// IsTotalWord knows a row of totals by a word in lower case.
func IsTotalWord(word string) bool {
	switch word {
	case "total", "totals", "subtotal", "sum", "summe", "gesamt", "gesamtergebnis", "totale", "totaal", "suma", "somme", "итого", "合計", "合计":
		return true
	}
	return false
}

// hasWord reports whether a name has one of the words, or its plural.
func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(Words(name), func(word string) bool {
		return slices.Contains(words, strings.TrimSuffix(word, "s")) || slices.Contains(words, word)
	})
}

func endsInWord(name string, words ...string) bool {
	all := Words(name)
	return len(all) > 0 && slices.Contains(words, all[len(all)-1])
}

// Words splits a name in snake case, camel case or prose into words in lower case.
func Words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
