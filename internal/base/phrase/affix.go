package phrase

import (
	"slices"
	"strings"
)

// These look for a list's words as parts of a text. To them a star is a character like any other.
// The secret finder asks them of most names that it meets, so they hop from one likely byte to the next.

// Prefix returns the first word of a list that s begins with, or "".
func Prefix(list, s string) string {
	for at := 0; s != "" && s[0] != ' '; at++ {
		i := strings.IndexByte(list[at:], s[0])
		if i < 0 {
			break
		}
		if at += i; !between(list, at-1) {
			continue
		}
		n := 1
		for n < len(s) && !between(list, at+n) && list[at+n] == s[n] {
			n++
		}
		if between(list, at+n) {
			return s[:n]
		}
	}
	return ""
}

// Begins reports whether s begins with a word of a list.
func Begins(list, s string) bool { return Prefix(list, s) != "" }

// Ends reports whether s ends with a word of a list.
func Ends(list, s string) bool {
	for at, last := 0, len(s)-1; s != "" && s[last] != ' '; at++ {
		i := strings.IndexByte(list[at:], s[last])
		if i < 0 {
			break
		}
		if at += i; !between(list, at+1) {
			continue
		}
		n := 1
		for n < len(s) && !between(list, at-n) && list[at-n] == s[last-n] {
			n++
		}
		if between(list, at-n) {
			return true
		}
	}
	return false
}

// FirstIn returns the first word of a list that s holds, or "".
func FirstIn(list, s string) string {
	for list != "" {
		end := strings.IndexByte(list, ' ')
		if end < 0 {
			end = len(list)
		}
		if end > 0 && strings.IndexByte(s, list[0]) >= 0 && strings.Contains(s, list[:end]) {
			return list[:end]
		}
		list = list[min(end+1, len(list)):]
	}
	return ""
}

// Within reports whether s holds a word of a list.
func Within(list, s string) bool { return FirstIn(list, s) != "" }

// between reports whether a place lies outside every word of a list.
func between(list string, i int) bool { return uint(i) >= uint(len(list)) || list[i] <= ' ' }

// EachWithin reports whether s holds a word of each of the lists.
func EachWithin(lists []string, s string) bool {
	return !slices.ContainsFunc(lists, func(list string) bool { return !Within(list, s) })
}
