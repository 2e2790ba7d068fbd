package judge

import (
	"index/suffixarray"
	"strings"
)

// A haystack is text that may be searched once for each of thousands of values, as those of a large .env.
type haystack struct {
	text     string
	searches int
	index    *suffixarray.Index
}

// haystackOf puts a NUL on both sides of each text, so that no match spans two.
func haystackOf(texts ...string) *haystack {
	return &haystack{text: "\x00" + strings.Join(texts, "\x00") + "\x00"}
}

func (h *haystack) has(part string) bool {
	const worthIndexing = 200
	if h.searches++; h.searches < worthIndexing {
		return strings.Contains(h.text, part)
	}
	if h.index == nil {
		h.index = suffixarray.New([]byte(h.text))
	}
	return part == "" || h.index.Lookup([]byte(part), 1) != nil
}

// hasWhole reports whether one of the texts is just this.
func (h *haystack) hasWhole(text string) bool { return h.has("\x00" + text + "\x00") }
