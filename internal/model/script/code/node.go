package code

import (
	"slices"

	"github.com/forestall/forestall/internal/base/phrase"
)

// A node is a token, or brackets with the tokens between them.
type node struct {
	kind   nodeKind
	spaced bool // space comes before it
	text   string
	kids   []node
}

type nodeKind uint8

const (
	end          nodeKind = iota // of a statement
	word                         // a name or a keyword
	numeral                      // a number
	operator                     // also punctuation
	literal                      // text is the string's value
	template                     // kids are literals, and groups to interpolate
	group                        // text is the opening bracket
	suite                        // the body of a Python or Ruby statement
	regex                        // kids are as for a template; text is the flags
	substitution                 // Perl's s///: kids are a regex and a template
	backticks                    // kids are as for a template
	readLine                     // Perl's <HANDLE>
	deferred                     // a body that is still text, or once it has been needed, kids
	layout                       // what follows the colon in a field of an f-string
)

func (n node) is(kind nodeKind, text string) bool { return n.kind == kind && n.text == text }

func (n node) among(kind nodeKind, texts string) bool {
	return n.kind == kind && phrase.Has(texts, n.text)
}

// at returns the i'th node, counting from the end if i is negative, or an end if there is none.
func at(nodes []node, i int) node {
	if i < 0 {
		i += len(nodes)
	}
	if i < 0 || i >= len(nodes) {
		return node{}
	}
	return nodes[i]
}

func from(nodes []node, i int) []node { return nodes[min(i, len(nodes)):] }

func index(nodes []node, kind nodeKind, texts string) int {
	return slices.IndexFunc(nodes, func(n node) bool {
		return n.kind == kind && (texts == "" || phrase.Has(texts, n.text))
	})
}

// cut slices nodes around the first one that has this kind and one of these texts.
func cut(nodes []node, kind nodeKind, texts string) (before, after []node, found bool) {
	if i := index(nodes, kind, texts); i >= 0 {
		return nodes[:i], nodes[i+1:], true
	}
	return nodes, nil, false
}

// commaSeparated splits nodes into the parts that are not empty.
func commaSeparated(nodes []node) [][]node {
	var parts [][]node
	for more := true; more; {
		var part []node
		part, nodes, more = cut(nodes, operator, ",")
		if part = trimmed(part); len(part) > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

func trimmed(nodes []node) []node {
	for len(nodes) > 0 && nodes[0].kind == end {
		nodes = nodes[1:]
	}
	for len(nodes) > 0 && nodes[len(nodes)-1].kind == end {
		nodes = nodes[:len(nodes)-1]
	}
	return nodes
}

func spelled(nodes []node) string {
	if len(nodes) == 1 {
		return nodes[0].text
	}
	var name []byte
	for _, n := range nodes {
		name = append(name, n.text...)
	}
	return string(name)
}
