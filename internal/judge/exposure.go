package judge

import (
	"slices"

	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/effect"
	"github.com/forestall/forestall/internal/policy/verdict"
	"github.com/forestall/forestall/internal/secret"
	"github.com/forestall/forestall/internal/world"
	"github.com/forestall/forestall/internal/world/git"
)

// exposure is what is known of the secrets that the call handles.
type exposure struct {
	judged    map[string]bool       // spelled-out secrets that need no second finding
	said      map[string]bool       // the findings about them so far
	arguments []string              // not yet searched
	waiting   int                   // their total length
	assembled []secret.Match        // found in arguments
	glimpsed  map[effect.Origin]int // characters given away so far
}

// A glimpse of a secret, such as its first characters, tells which key it is and gives nothing away.
const (
	longestGlimpse = 12
	glimpseShare   = 0.4
)

// exposes reports whether a value, with those before it, gives away more than a glimpse of its secrets.
func (j *Judge) exposes(v effect.Value) bool {
	dyed := v.Dyed()
	if dyed == 0 {
		return false
	}
	each, all, key := longestGlimpse, 0, effect.Origin{}
	for origin := range v.From.All() {
		for _, length := range j.step.World.SecretLengths(origin) {
			glimpse := min(longestGlimpse, int(float64(length)*glimpseShare))
			each, all, key = min(each, glimpse), all+glimpse, origin
		}
	}
	if j.glimpsed == nil {
		j.glimpsed = map[effect.Origin]int{}
	}
	j.glimpsed[key] += dyed
	if j.glimpsed[key] > max(all, each) ||
		slices.ContainsFunc(v.Lines(), func(line effect.Value) bool { return line.Dyed() > each }) {
		return true
	}
	j.note("only %d characters of a secret are given away", dyed)
	return false
}

// sources names where a value's secrets came from, and lists the files among them.
func (j *Judge) sources(v effect.Value) (text string, files []string) {
	var names, variables []string
	for origin := range v.From.All() {
		switch origin.Kind {
		case effect.FromFile:
			if secret.CredentialFile(origin.Name) || len(j.step.World.SecretLengths(origin)) > 0 {
				names, files = append(names, j.short(origin.Name)), append(files, origin.Name)
			}
		case effect.FromHelper:
			names = append(names, origin.Name)
		case effect.FromVariable:
			variables = append(variables, origin.Name)
		}
	}
	// A listing that was filtered still has every variable among its origins.
	listing := haystackOf(v.Text)
	isUnlisted := func(name string) bool { return !listing.has(name + "=") }
	if listed := slices.DeleteFunc(slices.Clone(variables), isUnlisted); len(listed) > 0 {
		variables = listed
	}
	for _, name := range variables {
		names = append(names, "$"+name)
	}
	if names == nil {
		return "a secret", nil
	}
	return "secret values from " + phrase.Some(names, "places"), files
}

func (j *Judge) show(v effect.Value) {
	if j.exposes(v) {
		what, files := j.sources(v)
		f := j.would(verdict.SecretShow, "show the model %s", what)
		f.Paths, f.Next = files, j.insteadOfShowing(v, files)
		j.add(f)
	}
}

// copiedSecret stops the user's secrets from reaching a file that git would track.
func (j *Judge) copiedSecret(name string, content effect.Value) {
	w := j.step.World
	isData := func(file string) bool { return !secret.CredentialFile(file) }
	if content.Dyed() == 0 || slices.ContainsFunc(j.privateIn(content), isData) ||
		w.Zone(name) == world.Scratch ||
		content.Through(effect.FromFile, name) && content.Dyed() <= w.Read(name).Dyed() {
		return
	}
	if state, inGit := w.Standing(name); !inGit || state == git.Ignored {
		j.note("git would not track %s", j.short(name))
	} else if j.exposes(content) {
		what, _ := j.sources(content)
		f := j.would(verdict.SecretCopy, "copy %s into %s, which git would track", what, j.short(name))
		f.Paths = []string{name}
		j.add(f)
	}
}

// forgetCopy takes that back for a file which the call goes on to move or delete, as it does a temp file.
func (j *Judge) forgetCopy(name string) {
	j.findings = slices.DeleteFunc(j.findings, func(f verdict.Finding) bool {
		return f.Rule == verdict.SecretCopy && slices.Equal(f.Paths, []string{name})
	})
}

func (j *Judge) send(e effect.Send) {
	to := e.To
	if to == "" {
		to = "the network"
	}
	seen := map[string]bool{}
	if !j.sent(e.Content, e.To, to) {
		j.gap(e.Content, "send")
	}
	j.uploaded(e.Content, seen, func(content effect.Value) { j.sent(content, e.To, to) })
}

// sent judges the secrets in content that goes to a host, and reports whether it stopped the user's own.
func (j *Judge) sent(content effect.Value, host, to string) bool {
	if j.exposes(content) {
		what, files := j.sources(content)
		f := j.would(verdict.SecretSend, "send %s to %s", what, to)
		if f.Paths, f.Target = files, host; j.add(f) {
			return true
		}
	}
	files := content.Origins(effect.FromFile)
	if j.step.Scripted && files == nil {
		return false
	}
	for m := range j.spelledOut("", content.Text) {
		switch {
		case m.Guessed:
		case files == nil:
			j.newSecret(m, "a request to "+to, "")
		default:
			j.newSecret(m, "an upload to "+to+", as part of "+j.short(files[0]), files[0])
		}
	}
	return false
}

// uploaded visits the files behind the holes of some content: all of a file, and a folder's credentials.
func (j *Judge) uploaded(content effect.Value, seen map[string]bool, visit func(effect.Value)) {
	w := j.step.World
	if content.Known() {
		return
	}
	for _, name := range content.Origins(effect.FromFile) {
		if seen[name] {
			continue
		}
		seen[name] = true
		files := []string{name}
		if w.Stat(name).IsDir() {
			files = w.Credentials(name)
		}
		for _, file := range files {
			j.upload(file, seen, visit)
		}
	}
}

func (j *Judge) upload(file string, seen map[string]bool, visit func(effect.Value)) {
	w := j.step.World
	content, onDisk := w.Read(file), w.Stat(file)
	if content.HasGap() && !w.Changed(onDisk.Real) { // it is only too large to read at once
		if w.Pieces(onDisk.Real, func(piece string) { visit(content.With(piece)) }) == nil {
			return
		}
	}
	j.gap(content, "send")
	visit(content)
	j.uploaded(content, seen, visit)
}
