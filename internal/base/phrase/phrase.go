// Package phrase looks words up in lists, and spells them for a shell or a person.
package phrase

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Has reports whether word is in a list, whose words white space separates. A word of the list that
// ends in a star after other text, as "mkfs.*" does, stands for all that begin with that text.
// Lexers ask it of every token, so it searches the list without splitting it.
func Has(list, word string) bool {
	for at := 0; word != ""; at++ {
		i := strings.IndexByte(list[at:], word[0])
		if i < 0 {
			break
		}
		if at += i; !between(list, at-1) {
			continue
		}
		for n := 0; !between(list, at+n) && n < len(word) && list[at+n] == word[n]; {
			if n++; n == len(word) && between(list, at+n) || between(list, at+n+1) && strings.HasPrefix(list[at+n:], "*") {
				return true
			}
		}
	}
	return false
}

// HasAny reports whether any of the words is in a list.
func HasAny(list string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return Has(list, word) })
}

// ShellQuote returns text in single quotes, as one word of a POSIX shell.
func ShellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Count is "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Some names the first few of a list, and counts the rest.
func Some(names []string, kind string) string {
	const named = 3
	switch n := len(names); {
	case n == 1:
		return names[0]
	case n <= named+1:
		return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
	default:
		return fmt.Sprintf("%s and %d more %s", strings.Join(names[:named], ", "), n-named, kind)
	}
}
