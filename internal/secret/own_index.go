package secret

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/secret/lex"
	"github.com/forestall/forestall/internal/secret/looks"
)

// An ownIndex finds any number of values in one pass that reads half of the text: each value, being twelve bytes or
// more, covers one of the four-byte samples that are taken at every eighth byte. A sample only tells where a value may
// begin. Which one does is found by halving, so that thousands with the same prefix cost no more than any others.
type ownIndex struct {
	offsets   []uint8 // by a sample's hash: a bit for each offset at which some value has such a sample
	shift     uint8   // from a hash to an index in offsets
	sorted    []Own
	unsampled []Own // where the value is too short for that, or no index is built
}

const sampleStride = 8

// ownFor returns the index to search a text with. None is worth building until enough text has been searched.
func (s *Scanner) ownFor(text string) ownIndex {
	const worthIndexing = 64 << 10
	if searched := s.searched.Add(int64(len(text))); int64(len(s.Own))*searched < worthIndexing || searched < 256 {
		return ownIndex{unsampled: s.Own}
	}
	s.indexOnce.Do(func() { s.index = indexOwn(s.Own) })
	return s.index
}

func indexOwn(own []Own) ownIndex {
	const sparseness, leastBits = 64, 13
	size := max(bits.Len(uint(len(own)*sparseness)), leastBits)
	x := ownIndex{offsets: make([]uint8, 1<<size), shift: uint8(32 - size)}
	for _, o := range own {
		if len(o.Value) < looks.ShortestUnnamed {
			x.unsampled = append(x.unsampled, o)
			continue
		}
		x.sorted = append(x.sorted, o)
		for offset := range sampleStride {
			x.offsets[sampleHash(o.Value, offset)>>x.shift] |= 1 << offset
		}
	}
	slices.SortFunc(x.sorted, func(a, b Own) int { return strings.Compare(a.Value, b.Value) })
	return x
}

func sampleHash(s string, i int) uint32 {
	s = s[i : i+4]
	return (uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24) * 0x9E3779B1
}

// longestAt returns the longest value that a text begins with.
func (x *ownIndex) longestAt(text string) (Own, bool) {
	for len(text) >= looks.ShortestUnnamed {
		i, equal := slices.BinarySearchFunc(x.sorted, text, func(o Own, t string) int {
			return strings.Compare(o.Value, t)
		})
		if equal {
			return x.sorted[i], true
		} else if i == 0 {
			break
		}
		// Any value that the text begins with is also the beginning of the one that sorts just before the text.
		text = text[:commonPrefix(text, x.sorted[i-1].Value)]
	}
	return Own{}, false
}

func commonPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func (f *finder) readOwn(within Span) {
	x := &f.own
	found := func(own Own, at int) {
		f.report(kind{"own-value", "the value of " + own.Name, byValue}, lex.SpanOf(at, at+len(own.Value)))
	}
	for _, own := range x.unsampled {
		if own.Value != "" && within.Start == 0 {
			for at := range lex.Occurrences(f.text, own.Value) {
				found(own, at)
			}
		}
	}
	if x.sorted == nil {
		return
	}
	text, end, table, shift := f.text, min(within.End, len(f.text)-3), x.offsets, x.shift%32
	for i := (within.Start + sampleStride - 1) / sampleStride * sampleStride; i < end; i += sampleStride {
		for offsets := table[sampleHash(text, i)>>shift]; offsets != 0; offsets &= offsets - 1 {
			if at := i - bits.TrailingZeros8(offsets); at >= 0 {
				if own, ok := x.longestAt(text[at:]); ok {
					found(own, at)
				}
			}
		}
	}
}
