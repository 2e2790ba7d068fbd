package secret

import (
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/secret/guess"
	"github.com/forestall/forestall/internal/secret/lex"
	"github.com/forestall/forestall/internal/secret/looks"
)

// Own is one of the user's own secret values, which is a secret wherever it turns up.
type Own struct{ Name, Value string }

// An ownList gathers own values, each once.
type ownList struct {
	values []Own
	lies   map[string][2]Span // by value: its name and itself, in the text that had it first
}

func (l *ownList) add(text string, name, value Span) {
	if value.End-value.Start < looks.ShortestUnnamed {
		return
	}
	variable := text[name.Start:name.End]
	for _, at := range SecretVariable(variable, text[value.Start:value.End]) {
		at = lex.SpanOf(value.Start+at.Start, value.Start+at.End)
		secret := text[at.Start:at.End]
		if _, seen := l.lies[secret]; !seen && len(secret) >= looks.ShortestUnnamed {
			l.values, l.lies[secret] = append(l.values, Own{variable, secret}), [2]Span{name, at}
		}
	}
}

func ownIn(envFiles ...string) ownList {
	l := ownList{lies: map[string][2]Span{}}
	for _, content := range envFiles {
		for field := range fields(".env", content) {
			l.add(content, field.name, field.value)
		}
	}
	return l
}

// OwnValues returns the secret values of the environment's NAME=value entries
// and of the contents of .env files, but for those that a template holds too.
func OwnValues(environ, envFiles, templates []string) []Own {
	l := ownIn(envFiles...)
	for _, entry := range environ {
		if i := strings.IndexByte(entry, '='); i >= 0 {
			l.add(entry, lex.SpanOf(0, i), lex.SpanOf(i+1, len(entry)))
		}
	}
	return withoutShown(l.values, templates)
}

// OwnSpans returns where the [OwnValues] of one .env file lie, each after the span of its name.
func OwnSpans(content string, templates []string) (spans []Span) {
	l := ownIn(content)
	for _, own := range withoutShown(l.values, templates) {
		pair := l.lies[own.Value]
		spans = append(spans, pair[:]...)
	}
	return spans
}

// Shapeless returns those secrets of a credential file that only knowing them would find elsewhere, and that
// are too random to turn up by chance. A test's files have none, so give the path relative to the project.
func Shapeless(name, content string) []Span {
	const most, longest = 64, 512
	whole, base := normal(name)
	if testPath(name, whole, base) || binary(content) {
		return nil
	}
	spans := Values(name, content)
	for i, at := range spans {
		spans[i].Start += len(phrase.Prefix("Bearer Basic Token token", content[at.Start:at.End]) + " ")
		if spans[i].Start >= at.End || content[spans[i].Start-1] != ' ' {
			spans[i] = at
		}
	}
	spans = slices.DeleteFunc(spans, func(at Span) bool {
		value := content[at.Start:at.End]
		return len(value) < looks.ShortestUnnamed || len(value) > longest || lex.Space.Any(value) ||
			!looks.Random(value) && !looks.Generated(value) || new(Scanner).FindSure(value) != nil
	})
	if len(spans) == 0 {
		return nil
	}
	return spans[:min(len(spans), most)]
}

// withoutShown leaves out the values that a template holds.
func withoutShown(own []Own, templates []string) []Own {
	text := strings.Join(templates, "\n")
	f := (&Scanner{Own: own}).finder(text, setting{})
	f.readOwn(lex.SpanOf(0, len(text)))
	shown := map[string]bool{}
	for _, m := range f.found {
		shown[m.Secret] = true
	}
	return slices.DeleteFunc(own, func(o Own) bool { return shown[o.Value] })
}

// SecretVariable returns the secret stretches of a variable's value: all of it, a URL's password, or none.
func SecretVariable(name, value string) []Span { //nolint:revive // goes with SecretName
	if len(value) < looks.ShortestSecret || publicVariable(name, value) {
		return nil
	}
	if guess.SecretName(name) && !tellsNothing(value) {
		return []Span{lex.SpanOf(0, len(value))}
	}
	if len(value) < looks.ShortestUnnamed || value[0] == '/' || name == "LS_COLORS" {
		return nil
	}
	return spansOf(new(Scanner).search(value, setting{guesses: guess.Never, loopbackCounts: true}))
}

// tellsNothing reports whether a value gives nothing away, whatever it is called.
func tellsNothing(value string) bool {
	const switches = "enabled disabled required optional basic oauth oauth2 always never auto"
	isAddress := strings.HasPrefix(value, "http") && strings.Contains(value, "://") &&
		!strings.ContainsAny(value, "@?") && !looks.SpellingOf(value).Jumbled()
	isFile := looks.Path(value) || phrase.Begins("./ ../ ~/", value) || phrase.Ends(".pem .json .p12", value)
	onlyRefers := looks.Reference(value) && !looks.Strong(value) || phrase.Begins("${ $( {{ op://", value)
	return onlyRefers || looks.Dummy(value) || isAddress || isFile || phrase.Has(switches, strings.ToLower(value))
}

func spansOf(matches []Match) []Span {
	var spans []Span
	for _, m := range matches {
		spans = append(spans, lex.SpanOf(m.Start, m.End))
	}
	return lex.Merged(spans)
}

// SecretName reports whether a variable's name says that its value is secret.
func SecretName(name string) bool { return guess.SecretName(name) } //nolint:revive // "Name" alone is no question
