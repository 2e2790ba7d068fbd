package judge

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/dotenv"
	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/effect"
	"github.com/forestall/forestall/internal/policy/verdict"
	"github.com/forestall/forestall/internal/secret"
	"github.com/forestall/forestall/internal/world"
	"github.com/forestall/forestall/internal/world/git"
)

// This file keeps the secret values of .env files in force. All else in them may change.

// isEnvFile reports whether a file is a .env of which git has no copy.
func (j *Judge) isEnvFile(file effect.File) bool {
	w := j.step.World
	if !secret.EnvFile(file.Real) || file.IsDir() || w.Zone(file.Real) == world.Scratch {
		return false
	}
	state, _ := w.Standing(file.Real)
	return state != git.Tracked && state != git.Changed
}

// A keptSecret is a secret value in a .env file.
type keptSecret struct {
	name, value string // the name is "" in a comment, or where the file cannot be read
	whole       bool   // it is all that its variable is set to
}

// isAmong reports whether one of some values holds the secret as its variable did: whole, or as a part.
func (s keptSecret) isAmong(values *haystack) bool {
	if s.whole {
		return values.hasWhole(s.value)
	}
	return values.has(s.value)
}

// secretsKept returns those that a file holds, but for any that a template has. One that the call made has none.
func (j *Judge) secretsKept(name string) (kept []keptSecret) {
	w := j.step.World
	content := w.Read(name)
	if content.Dyed() == 0 || len(w.Origins(name)) == 0 {
		return nil
	}
	var templates []string
	for _, entry := range w.List(path.Dir(name)) {
		if secret.Template(entry.Name) {
			text, _ := w.Plain(path.Join(path.Dir(name), entry.Name))
			templates = append(templates, text)
		}
	}
	assignments, shown := slices.Collect(dotenv.Assignments(content.Text)), haystackOf(templates...)
	for start, end := range effect.DyedStretches(content.Text) {
		s := keptSecret{value: effect.Undye(content.Text[start:end])}
		for len(assignments) > 0 && (assignments[0].End <= start || assignments[0].Commented) {
			assignments = assignments[1:]
		}
		if len(assignments) > 0 && assignments[0].Start <= start {
			a := assignments[0]
			s.name, s.whole = a.Name, a.Start == start && a.End == end
		}
		if !shown.has(s.value) {
			kept = append(kept, s)
		}
	}
	return kept
}

// settingsOf returns the set of values that a text gives each name, as they are written.
func settingsOf(text string) map[string]map[string]bool {
	settings := map[string]map[string]bool{}
	for a := range dotenv.Assignments(text) {
		if a.Commented {
			continue
		}
		if settings[a.Name] == nil {
			settings[a.Name] = map[string]bool{}
		}
		settings[a.Name][text[a.Start:a.End]] = true
	}
	return settings
}

// An envChange is one from the old text of a .env file to a new one.
type envChange struct {
	settings     map[string]changedSetting // by name
	text, values *haystack                 // of the new one
}

// A changedSetting is what the new text gives one name.
type changedSetting struct {
	values *haystack
	added  []string // those that the old text did not give it
	isNew  bool     // the old text gave it none
}

func changeOf(old, text string) envChange {
	before, settings := settingsOf(old), map[string]changedSetting{}
	var all []string
	for name, set := range settingsOf(text) {
		values := slices.Collect(maps.Keys(set))
		now := changedSetting{values: haystackOf(values...), isNew: before[name] == nil}
		all = append(all, values...)
		now.added = slices.DeleteFunc(values, func(value string) bool { return before[name][value] })
		settings[name] = now
	}
	return envChange{settings, haystackOf(text), haystackOf(all...)}
}

// fate says what the change does to a secret, or "" if it stays in force, by any name.
func (c envChange) fate(s keptSecret) string {
	now, isSet := c.settings[s.name]
	stays := isSet && s.isAmong(now.values)
	gains := slices.ContainsFunc(now.added, func(value string) bool { return !s.isAmong(haystackOf(value)) })
	switch {
	case stays && gains:
		return "override"
	case gains:
		return "replace"
	case stays, s.name == "" && c.text.has(s.value), s.isAmong(c.values):
		return ""
	}
	return "remove"
}

// writeEnvFile judges new content for a .env file, and has the old one saved. It is not
// settled if a secret would go and the policy lifts the rule against that.
func (j *Judge) writeEnvFile(file effect.File, content effect.Value, mode effect.WriteMode) (settled bool) {
	w := j.step.World
	kept := j.secretsKept(file.Real)
	old, readable := w.Plain(file.Real)
	text := effect.Undye(content.Text)
	if mode == effect.Append {
		if !readable {
			return true
		}
		text = old + text
	}
	change := changeOf(old, text)
	settled = true
	for _, s := range kept {
		fate := change.fate(s)
		if fate != "" && !j.gap(content, "leave in "+j.short(file.Real)) {
			settled = j.add(j.envFinding(fate, s, file.Real)) && settled
		}
	}
	// Frameworks load .env.local over .env.
	if base, ok := strings.CutSuffix(file.Real, ".local"); ok && !j.isTemplate(content) {
		for _, s := range j.secretsKept(base) {
			if now := change.settings[s.name]; s.whole && now.isNew && !s.isAmong(now.values) {
				j.add(j.envFinding("override", s, base))
			}
		}
	}
	if w.OnDisk(file.Real).Mode.IsRegular() {
		j.keep(file.Real)
	}
	return settled
}

// isTemplate reports whether content comes from a template such as .env.example.
func (j *Judge) isTemplate(content effect.Value) bool {
	return slices.ContainsFunc(content.Origins(effect.FromFile), secret.Template)
}

// removeEnvFile stops a .env file from going with secrets that the project's own does not have too,
// and reports whether it did.
func (j *Judge) removeEnvFile(file effect.File) (stopped bool) {
	if !file.Mode.IsRegular() || !j.isEnvFile(file) {
		return false
	}
	var others []string
	for _, other := range []string{path.Dir(file.Real) + "/.env", j.step.World.Places().Project + "/.env"} {
		if text, _ := j.step.World.Plain(other); j.step.World.Stat(other).Real != file.Real {
			others = append(others, text)
		}
	}
	elsewhere := haystackOf(others...)
	for _, s := range j.secretsKept(file.Real) {
		if !elsewhere.has(s.value) {
			return j.add(j.envFinding("remove", s, file.Real))
		}
	}
	return false
}

// isInForce reports whether a path is that of a .env file which a program may load, as none does a backup.
func isInForce(name string) bool {
	words := strings.FieldsFunc(path.Base(name), func(r rune) bool { return r < 'a' || r > 'z' })
	return secret.EnvFile(name) && !phrase.HasAny("bak backup old orig tmp temp save saved new disabled off", words)
}

func (j *Judge) envFinding(verb string, s keptSecret, file string) verdict.Finding {
	what := "a secret value"
	if s.name != "" {
		what = "the secret value of " + s.name
	}
	f := j.would(verdict.SecretEnvFile, "%s %s in %s", verb, what, j.short(file))
	if f.Paths = []string{file}; verb != "override" {
		f.Behind = []string{verdict.LossPrecious}
	}
	return f
}
