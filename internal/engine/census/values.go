package census

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/disk"
	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/secret"
)

const (
	largestOrdinary = 64 << 10 // of a file that only its content could mark
	largestEnv      = 1 << 20
)

// look reads a file, and reports whether it is a credential file.
func (c *Census) look(name string) (f File, holds bool) {
	f = File{Path: name, stamp: stampOf(name)}
	if secret.EnvFile(name) {
		f.secrets = c.variablesIn(name)
		return f, true
	}
	limit, named := int64(largestOrdinary), secret.CredentialFile(name)
	if named || secret.ClientSettings(name) {
		limit = largestFile
	}
	text, _ := disk.Read(name, limit)
	if holds = named || secret.CredentialContent(name, text); holds {
		f.secrets = secret.Shapeless(c.places.Short(name), text)
	}
	return f, holds
}

// variablesIn finds the secrets of a .env file that no template beside it, or at the top of the project, holds.
// One among a test's fixtures has none.
func (c *Census) variablesIn(name string) []secret.Span {
	const fixtures = "testdata test-data test_data fixture fixtures __fixtures__ __mocks__"
	if phrase.HasAny(fixtures, strings.Split(c.places.Short(name), "/")) {
		return nil
	}
	var templates []string
	for _, dir := range slices.Compact([]string{path.Dir(name), c.places.Project}) {
		for _, other := range slices.DeleteFunc(disk.Names(dir), func(n string) bool { return !secret.Template(n) }) {
			text, _ := disk.ReadText(dir+"/"+other, largestEnv)
			templates = append(templates, text)
		}
	}
	text, _ := disk.ReadText(name, largestEnv)
	return secret.OwnSpans(text, templates)
}

// Covers reports whether Values has the secrets of a .env file.
func (c *Census) Covers(name string) bool {
	return secret.EnvFile(name) && slices.ContainsFunc(c.Files, func(f File) bool { return f.Path == name })
}

// Templates lists those at the top of a Small project.
func (c *Census) Templates() (names []string) {
	for _, f := range c.Files {
		if f.stamp == 0 && len(c.watched) > 0 && path.Dir(f.Path) == c.watched[0] {
			names = append(names, f.Path)
		}
	}
	return names
}

// Values reads the user's own values. It reports whether a file had changed, so that the census has too.
func (c *Census) Values() (own []secret.Own, changed bool) {
	const mostFiles = 128
	read := 0
	for i, f := range c.Files {
		isEnv := secret.EnvFile(f.Path)
		if f.secrets == nil && !isEnv || read == mostFiles {
			continue
		}
		if read++; f.stamp != stampOf(f.Path) {
			f, _ = c.look(f.Path)
			c.Files[i], changed = f, true
		}
		switch {
		case f.secrets == nil:
		case isEnv:
			own = append(own, f.variables()...)
		default:
			own = append(own, f.values(c.places.Short(f.Path))...)
		}
	}
	return own, changed
}

// stampOf follows a symlink, as one from a work tree to the project's .env.
func stampOf(name string) disk.Stamp {
	info, err := os.Stat(name)
	if err != nil {
		return 0
	}
	return disk.StampOf(info)
}

func (f File) variables() (own []secret.Own) {
	text, _ := disk.ReadText(f.Path, largestEnv)
	isOutside := func(s secret.Span) bool { return s.Start >= s.End || s.End > len(text) }
	for pair := range slices.Chunk(f.secrets, 2) {
		if len(pair) == 2 && !slices.ContainsFunc(pair, isOutside) {
			name, value := pair[0], pair[1]
			own = append(own, secret.Own{Name: text[name.Start:name.End], Value: text[value.Start:value.End]})
		}
	}
	return own
}

// values reads no more of a file than they are, since it may be large.
func (f File) values(name string) (own []secret.Own) {
	file, _, err := disk.Open(f.Path)
	if err != nil {
		return nil
	}
	defer file.Close()
	for _, span := range f.secrets {
		value := make([]byte, max(0, span.End-span.Start))
		if _, err := file.ReadAt(value, int64(span.Start)); err == nil && len(value) > 0 {
			own = append(own, secret.Own{Name: name, Value: string(value)})
		}
	}
	return own
}
