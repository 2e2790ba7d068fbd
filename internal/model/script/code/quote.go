package code

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/effect"
)

// A quoting is how the inside of a string is read.
type quoting struct {
	closer      string
	raw         bool // a backslash stays, though it keeps a quote from closing the string
	plain       bool // only a backslash or the quote can be escaped
	interpolate bool
	oneLine     bool
}

// quotation reads a string, a regular expression or one of their kin, and reports whether one was there.
func (l *lexer) quotation(r *run) bool {
	n, ok := l.stringLiteral()
	if !ok && !l.is(effect.Python) {
		n, ok = l.quoteLike(r)
	}
	if !ok {
		return false
	}
	if last := len(r.nodes) - 1; n.kind == template && at(r.nodes, -1).kind == template && l.is(effect.Python) {
		r.nodes[last].kids = append(r.nodes[last].kids, n.kids...)
	} else {
		l.add(r, n)
	}
	return true
}

func (l *lexer) stringLiteral() (node, bool) {
	prefix := 0
	for l.is(effect.Python) && prefix < min(2, len(l.rest)-1) && strings.IndexByte("rbfuRBFU", l.rest[prefix]) >= 0 {
		prefix++
	}
	quote := l.rest[prefix]
	if quote != '"' && quote != '\'' && quote != '`' {
		return node{}, false
	}
	flags := strings.ToLower(l.take(prefix))
	q, kind := quoting{closer: l.rest[:1], interpolate: quote != '\'', plain: quote == '\''}, template
	switch {
	case l.is(effect.Python):
		if triple := strings.Repeat(q.closer, 3); strings.HasPrefix(l.rest, triple) {
			q.closer = triple
		}
		q.plain, q.oneLine = false, len(q.closer) == 1
		q.raw, q.interpolate = strings.Contains(flags, "r"), strings.Contains(flags, "f")
	case l.is(effect.JavaScript):
		q.plain, q.interpolate, q.oneLine = false, quote == '`', quote != '`'
	case quote == '`':
		kind = backticks
	}
	l.take(len(q.closer))
	return node{kind: kind, kids: l.parts(q)}, true
}

// quoteLike reads the other things that hold text.
func (l *lexer) quoteLike(r *run) (node, bool) {
	if strings.IndexByte("/<:%smqty", l.rest[0]) < 0 || l.rest[0] != '/' && l.is(effect.JavaScript) {
		return node{}, false
	}
	const lookAhead = 1 << 14 // so that a long line is not searched again for each of its tokens
	line, _, _ := strings.Cut(l.rest[:min(len(l.rest), lookAhead)], "\n")
	switch c := l.rest[0]; {
	case c == '/' && r.wantsOperand() && strings.Contains(line[1:], "/") && !l.is(effect.PHP):
		return l.delimited("m"), true
	case c == '<':
		return l.angled(r, line)
	case l.is(effect.Ruby) && c == ':' && wordLength(line[1:]) > 0 && (r.spaced || r.wantsOperand()):
		return node{kind: literal, text: l.take(1 + wordLength(line[1:]))[1:]}, true
	case l.is(effect.Ruby) && c == '%' && len(line) > 2 && strings.IndexByte("wWiqQrx", line[1]) >= 0 &&
		strings.IndexByte("([{", line[2]) >= 0:
		perlForms := []string{"qw", "qw", "qw", "q", "qq", "m", "qx"}
		return l.delimited(perlForms[strings.Index("wWiqQrx", l.take(2)[1:])]), true
	case l.is(effect.Perl) && !at(r.nodes, -1).is(operator, "."):
		if n := wordLength(line); n < len(line) && phrase.Has("s m qr q qq qw qx tr y", line[:n]) &&
			strings.IndexByte("/|#!~@%:{([<", line[n]) >= 0 {
			return l.delimited(l.take(n)), true
		}
	}
	return node{}, false
}

// unreadPattern stands for what tr, y and s///e do. It does not compile, and so leaves a gap.
const unreadPattern = "("

// delimited reads text between delimiters of the writer's choice, in one of Perl's forms.
func (l *lexer) delimited(form string) node {
	opener := l.take(1)
	q := quoting{closer: closing(opener), interpolate: form != "q" && form != "qw" && !l.is(effect.JavaScript)}
	switch form {
	case "q", "qq":
		return node{kind: template, kids: l.parts(q)}
	case "qx":
		return node{kind: backticks, kids: l.parts(q)}
	case "qw":
		words := node{kind: group, text: "["}
		for w := range strings.FieldsSeq(l.parts(q)[0].text) {
			words.kids = append(words.kids, node{kind: literal, text: w}, node{kind: operator, text: ","})
		}
		return words
	}
	q.raw = true
	pattern := node{kind: regex, kids: l.parts(q)}
	if form == "m" || form == "qr" {
		pattern.text = l.take(wordLength(l.rest))
		return pattern
	}
	if q.raw = false; q.closer != opener {
		l.take(1)
	}
	replacement := node{kind: template, kids: l.parts(q)}
	if pattern.text = l.take(wordLength(l.rest)); form != "s" || strings.Contains(pattern.text, "e") {
		pattern.kids = []node{{kind: literal, text: unreadPattern}}
	}
	return node{kind: substitution, kids: []node{pattern, replacement}}
}

// angled reads a here-document, or Perl's <HANDLE> and <*.glob>.
func (l *lexer) angled(r *run, line string) (node, bool) {
	marked := strings.TrimLeft(line, `<~-'"`)
	tag := marked[:wordLength(marked)]
	if !strings.HasPrefix(line, "<<") || tag == "" || tag != strings.ToUpper(tag) || isDigit(tag[0]) || tag[0] == '$' {
		inner, _, closed := strings.Cut(line[1:], ">")
		if !closed || !l.is(effect.Perl) || !r.wantsOperand() && !at(r.nodes, -1).is(word, "unlink") {
			return node{}, false
		}
		l.take(len(inner) + 2)
		return node{kind: readLine, text: inner}, true
	}
	opening := l.take(len(line) - len(strings.TrimLeft(marked[len(tag):], `'"`)))
	body := lexer{language: l.language, rest: l.hereDocument(tag), meter: l.meter, spare: l.spare}
	if strings.Contains(opening, "~") || l.is(effect.PHP) {
		body.rest = outdented(body.rest)
	}
	if l.is(effect.PHP) {
		body.rest = strings.TrimSuffix(body.rest, "\n")
	}
	parts := body.parts(quoting{
		closer: "\x00", interpolate: !strings.Contains(opening, "'"),
		raw: strings.Contains(opening, "'"),
	})
	return node{kind: template, kids: parts}, true
}

// hereDocument returns the lines up to the one that starts with tag.
// They follow this line, and any earlier document on it.
func (l *lexer) hereDocument(tag string) string {
	_, text, _ := strings.Cut(cmp.Or(l.resume, l.rest), "\n")
	size := 0
	for line := range strings.Lines(text) {
		if bare := strings.TrimSpace(line); bare[:wordLength(bare)] == tag {
			break
		}
		size += len(line)
	}
	l.resume = cmp.Or(strings.TrimPrefix(strings.TrimLeft(text[size:], " \t"), tag), "\n")
	return text[:size]
}

// outdented takes the first line's indentation off every line.
func outdented(text string) string {
	indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	return strings.ReplaceAll("\n"+text, "\n"+indent, "\n")[1:]
}

// parts reads the inside of a string, and its closer. The first part is always a literal.
func (l *lexer) parts(q quoting) []node {
	var parts []node
	var text strings.Builder
	if n := q.plainRun(l.rest); strings.HasPrefix(l.rest[n:], q.closer) { // as in most, which need no copy
		return []node{{kind: literal, text: l.take(n + len(q.closer))[:n]}}
	}
	inClass := false // of a JavaScript regular expression, where a slash is no closer
	for l.rest != "" && (l.rest[0] != '\n' || !q.oneLine) {
		if !inClass && strings.HasPrefix(l.rest, q.closer) {
			l.take(len(q.closer))
			break
		}
		switch c := l.rest[0]; {
		case c == '\\':
			text.WriteString(l.escape(q))
		case q.interpolate && l.is(effect.Python) &&
			(strings.HasPrefix(l.rest, "{{") || strings.HasPrefix(l.rest, "}}")):
			text.WriteString(l.take(2)[1:])
		case q.interpolate && l.fieldLength() > 0:
			parts = append(parts, node{kind: literal, text: text.String()},
				node{kind: group, text: "(", kids: l.field()})
			text.Reset()
		default:
			inClass = q.closer == "/" && l.is(effect.JavaScript) && (c == '[' || inClass && c != ']' && c != '\n')
			text.WriteString(l.take(max(1, q.plainRun(l.rest))))
		}
	}
	return append(parts, node{kind: literal, text: text.String()})
}

// plainRun measures the start of a string's inside that surely stands for itself.
func (q quoting) plainRun(s string) int {
	for i := range len(s) {
		switch s[i] {
		case q.closer[0], '\\', '\n', '$', '#', '{', '}', '[', ']':
			return i
		}
	}
	return len(s)
}

// fieldLength measures what opens an interpolation here, if anything does.
func (l *lexer) fieldLength() int {
	switch c := l.rest[0]; {
	case c == '{' && (l.is(effect.Python) || l.is(effect.PHP) && strings.HasPrefix(l.rest, "{$")):
		return 1
	case strings.HasPrefix(l.rest, "${") && l.is(effect.JavaScript, effect.Perl),
		strings.HasPrefix(l.rest, "#{") && l.is(effect.Ruby):
		return 2
	case c == '$' && l.is(effect.Perl, effect.PHP) && wordLength(l.rest) > 1:
		return wordLength(l.rest)
	}
	return 0
}

func (l *lexer) field() []node {
	opener := l.take(l.fieldLength())
	if strings.HasSuffix(opener, "{") {
		nodes := l.sequence(run{closer: "}", format: l.is(effect.Python)})
		if l.is(effect.Perl) && len(nodes) > 0 {
			nodes[0].text = "$" + nodes[0].text
		}
		return nodes
	}
	nodes := []node{{kind: word, text: opener}}
	if strings.HasPrefix(l.rest, "{") || strings.HasPrefix(l.rest, "[") {
		bracket := l.take(1)
		nodes = append(nodes, node{kind: group, text: bracket, kids: l.sequence(run{closer: closing(bracket)})})
	}
	return nodes
}

func (l *lexer) escape(q quoting) string {
	if len(l.rest) < 2 {
		return l.take(1)
	}
	switch c := l.rest[1]; {
	case q.raw, q.plain && c != '\\' && c != '\'':
		return l.take(2)
	case c == '\n':
		l.take(2)
		return ""
	}
	if r, _, tail, err := strconv.UnquoteChar(l.rest, 0); err == nil {
		l.rest = tail
		return string(r)
	}
	if l.is(effect.Python, effect.PHP) && strings.IndexByte(`'"$`, l.rest[1]) < 0 {
		return l.take(2)
	}
	return l.take(2)[1:]
}
