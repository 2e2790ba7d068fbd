package justfile

import (
	"path"
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/effect"
)

// A file is what a justfile and its imports define. Expressions are kept as tokens.
type file struct {
	recipes     map[string]*recipe
	aliases     map[string]string
	assignments map[string][]string
	settings    map[string][]string
	variables   []string // in order
	exports     []string
	sources     []string // the files that have been read
	first       string
	modules     []string // their names
}

type recipe struct {
	parameters   []parameter
	variadic     bool
	attributes   []string // the tokens between their brackets
	dependencies []string
	body         []string
}

type parameter struct {
	name     string
	fallback []string
	exported bool
}

func (r *recipe) has(attribute string) bool { return slices.Contains(r.attributes, attribute) }

func newFile() file {
	return file{
		recipes: map[string]*recipe{}, aliases: map[string]string{},
		assignments: map[string][]string{}, settings: map[string][]string{},
	}
}

func (r *runner) read(name string, source effect.Value) {
	if slices.Contains(r.sources, name) || !r.host.Enter() {
		return
	}
	r.sources = append(r.sources, name)
	defer r.host.Leave()
	var attributes []string
	for text := strings.ReplaceAll(source.Text, "\r\n", "\n"); text != ""; {
		var tokens []string
		if tokens, text = tokenize(text); len(tokens) == 0 {
			continue
		}
		switch assigns, colon := slices.Index(tokens, ":="), slices.Index(tokens, ":"); {
		case tokens[0] == "[":
			attributes = append(attributes, tokens...)
			continue
		case tokens[0] == "alias" && assigns == 2:
			r.aliases[tokens[1]] = strings.Join(tokens[3:], "")
		case assigns > 0:
			r.define(tokens[:assigns], tokens[assigns+1:])
		case colon > 0:
			made := &recipe{attributes: attributes, dependencies: tokens[colon+1:]}
			made.body, text = indented(text)
			r.declare(tokens[:colon], made, name == r.sources[0])
		case tokens[0] == "set":
			r.define(tokens, []string{"true"})
		case tokens[0] == "import":
			imported := path.Join(path.Dir(name), r.evaluate(tokens[len(tokens)-1:], nil).Text)
			if more := r.host.Read(imported); r.host.Admit(more) {
				r.read(imported, more)
			}
		case tokens[0] == "mod":
			r.modules = append(r.modules, tokens[1:]...)
		}
		attributes = nil
	}
}

// indented takes a recipe's body off the text, without its indentation.
func indented(text string) (body []string, rest string) {
	indent := ""
	for line := range strings.Lines(text) {
		bare := strings.TrimLeft(line, " \t")
		if bare == line && line != "\n" {
			break
		}
		if indent == "" && bare != "\n" {
			indent = line[:len(line)-len(bare)]
		}
		if text = text[len(line):]; indent != "" {
			body = append(body, strings.TrimSuffix(strings.TrimPrefix(line, indent), "\n"))
		}
	}
	return body, text
}

// define reads a setting or a variable.
func (r *runner) define(head, value []string) {
	switch name := head[len(head)-1]; {
	case len(head) == 1 || head[0] != "set":
		r.assignments[name], r.variables = value, append(r.variables, name)
		if head[0] == "export" {
			r.exports = append(r.exports, name)
		}
	case !slices.Contains(value, "false"):
		r.settings[name] = value
	}
}

func (r *runner) declare(head []string, made *recipe, inRoot bool) {
	if head[0] == "@" && len(head) > 1 {
		head, made.attributes = head[1:], append(made.attributes, "@")
	}
	for i := 1; i < len(head); i++ {
		switch last := len(made.parameters) - 1; head[i] {
		case "+", "*":
			made.variadic = true
		case "$":
		case "=":
			n := termLength(head[i+1:])
			if last >= 0 {
				made.parameters[last].fallback = head[i+1 : i+1+n]
			}
			i += n
		default:
			made.parameters = append(made.parameters, parameter{name: head[i], exported: head[i-1] == "$"})
		}
	}
	if r.first == "" && inRoot || made.has("default") {
		r.first = head[0]
	}
	if r.recipes[head[0]] == nil || made.has("windows") == (r.host.System() == "windows") {
		r.recipes[head[0]] = made
	}
}

// termLength measures a token, a call, or what stands in brackets.
func termLength(tokens []string) int {
	open := 0
	for i, token := range tokens {
		if open += nesting(token); open == 0 && (i > 0 || len(tokens) == 1 || tokens[1] != "(") {
			return i + 1
		}
	}
	return len(tokens)
}
