// Package secret finds and masks secrets in text. It knows nothing of hooks.
//
// A secret is sure (a provider's token, a private key, the password of a URL or
// connection string, one of the user's own values) or guessed from the name
// that it is given. Either may be encoded, or split into several literals.
//
// One pass over the text (sieve.go) stops at the few places worth a closer
// look, and hands each to a reader. A reader that can undo an encoding starts
// the same pass again on what it decoded.
//
// The packages beneath this one each import only those before them: lex reads
// text, looks tells what a value looks like, provider knows vendors' tokens,
// and guess reads names and code.
package secret

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/forestall/forestall/internal/secret/guess"
	"github.com/forestall/forestall/internal/secret/lex"
	"github.com/forestall/forestall/internal/secret/looks"
)

// A Scanner finds secrets. The zero Scanner knows the built-in formats, and
// any Scanner is safe for concurrent use. It must not change once it is in use.
type Scanner struct {
	Custom []Format
	Own    []Own

	searched  atomic.Int64 // bytes of text so far
	indexOnce sync.Once
	index     ownIndex
}

// A Span is the stretch of a text from byte Start up to End.
type Span = lex.Span

// A Match is one secret in a text.
type Match struct {
	Start, End int    // where it stands, encoded or split as it may be
	Format     string // an id, such as "github-token"
	Label      string // for a sentence, such as "a GitHub token"
	Guessed    bool   // only its name or its place says that it is secret
	Secret     string // decoded and joined; never to be shown

	class  class
	pieces []Span // its own characters, if other text stands between them
}

// characters returns the stretches that spell the secret.
func (m Match) characters() []Span {
	if m.pieces == nil {
		return []Span{lex.SpanOf(m.Start, m.End)}
	}
	return m.pieces
}

// spelledBy returns the match at other stretches, which are in order.
func (m Match) spelledBy(pieces []Span) Match {
	m.Start, m.End, m.pieces = pieces[0].Start, pieces[len(pieces)-1].End, pieces
	return m
}

// A class says how a match was recognised, from the weakest evidence to the strongest.
type class uint8

const (
	byContext class = iota
	byValue         // one of the user's own
	byCustom        // a policy's format, in a value that might be guessed
	byArmour        // a private key
	byShape         // a provider's token
)

// Masked returns what may be shown in the secret's place.
func (m Match) Masked() string {
	if m.class != byShape || len(m.Secret) < looks.LongToken {
		return Blank
	}
	head, tail := m.Secret[:maskEdge], m.Secret[len(m.Secret)-maskEdge:]
	if !maskChars.All(head + tail) {
		return Blank
	}
	return head + maskStars + tail
}

// Described names the secret, with as much of it as may be shown.
func (m Match) Described() string {
	if masked := m.Masked(); masked != Blank {
		return m.Label + " (" + masked + ")"
	}
	return m.Label
}

// Fingerprint names the secret in a policy's exception. It is empty for
// anything like a password, which could be guessed from its hash.
func (m Match) Fingerprint() string {
	if m.class < byArmour || len(m.Secret) < looks.LongToken {
		return ""
	}
	sum := sha256.Sum256([]byte(m.Secret))
	return hex.EncodeToString(sum[:8])
}

// Find returns the secrets in text, in order. Two may overlap, as when one encoded stretch holds both.
func (s *Scanner) Find(text string) []Match { return s.search(text, setting{}) }

// FindIn is Find for the content of a file. The path tells the file's syntax,
// and turns guesses off for tests and lockfiles; give it relative to the project.
func (s *Scanner) FindIn(path, text string) []Match { return s.search(text, settingFor(path)) }

// FindSure is Find without the guesses.
func (s *Scanner) FindSure(text string) []Match { return s.search(text, setting{guesses: guess.Never}) }

// Each is FindIn for a caller that may stop early. The sure secrets at the start
// of a long text come before the rest has been searched, and again after it.
func (s *Scanner) Each(path, text string) iter.Seq[Match] {
	const opening = 64 << 10
	return func(yield func(Match) bool) {
		if len(text) > 16*opening {
			// Only the first half counts, as the cut may change what the second seems to say.
			for _, m := range s.FindSure(text[:opening]) {
				if m.End < opening/2 && !yield(m) {
					return
				}
			}
		}
		slices.Values(s.FindIn(path, text))(yield)
	}
}

// Mask returns a program's output with its secrets masked, and those secrets: the sure ones, and the guesses that
// leave little doubt. It leaves the ones that allowed, if not nil, accepts. All other characters stay as they are.
func (s *Scanner) Mask(text string, allowed func(Match) bool) (string, []Match) {
	found := without(allowed, s.search(text, setting{guesses: guess.InOutput}))
	return mask(text, 0, found), found
}

func without(allowed func(Match) bool, found []Match) []Match {
	if allowed == nil {
		return found
	}
	return slices.DeleteFunc(found, allowed)
}

// Redact returns text with everything masked that might be a secret.
func (s *Scanner) Redact(text string) string {
	return mask(text, 0, s.search(text, setting{guesses: guess.Eagerly}))
}
