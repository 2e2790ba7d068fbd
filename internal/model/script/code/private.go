package code

import (
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/effect"
	"github.com/forestall/forestall/internal/secret"
)

// loadsPrivate returns what a library's reader, such as pandas.read_csv, makes of a private file, or nil.
func (r *reader) loadsPrivate(c *call) *value {
	source := c.arg(0)
	if !phrase.Within("read load open parse scan_ fromtxt", strings.ToLower(c.name)) || !r.host.HasPrivate() {
		return nil
	}
	if source.Dyed() == 0 {
		name, ok := c.located(source)
		if !ok || !name.Known() || !r.host.Private(name.Text) {
			return nil
		}
		return unknownFrom(readFile(c))
	}
	if !slices.ContainsFunc(source.Origins(effect.FromFile), r.host.Private) {
		return nil
	}
	return unknownFrom(source)
}

// opens notes a file that the program reads, if it is private. A credential file's values are followed one by one.
func (r *reader) opens(name string) {
	if r.host.Private(name) && !secret.CredentialFile(name) {
		r.private = r.host.Stat(name).Real
	}
}

// someLength is one that is not known.
func (r *reader) someLength() *value {
	if r.private == "" {
		return unknown()
	}
	return textOf(effect.Unknown().Via(effect.FromCount, ""))
}

// printedPrivate takes what a one-off program prints after reading a private file to come from that
// file, unless it is known or a length. One on disk has more to print, and is judged by what is followed.
func (r *reader) printedPrivate(source effect.Value) effect.Value {
	mayTell := func(printed effect.Value) bool { return !printed.Known() && !printed.Has(effect.FromCount) }
	if r.private == "" || source.Has(effect.FromFile) || !slices.ContainsFunc(r.out, mayTell) {
		return effect.Value{}
	}
	return effect.Secret(effect.FromFile, r.private)
}
