package code

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/effect"
)

// This file spares a script on disk the playing of functions that only read and compute. Such a function names
// nothing that acts and nothing that is secret, and nor do those that it names. What it returns or may change
// is a gap, so if that reaches a path or a command, the call is rehearsed again and the function is played.

const notPlayed = "a function of a script is too long to work out"

const listings = "readdir* readDir* listdir scandir iterdir walk glob* iglob rglob sync"

// A wording is what a function's own text names.
type wording struct {
	acts      bool // by one of its methods or literals, or by what one of its names has stood for
	lists     bool // it may list a folder
	picksType bool // it names the ending of some files
	returns   bool
	size      int             // in nodes
	names     map[string]bool // dotted, as they are written
	assigned  map[string]bool // variables and fields, and "[" if one is chosen by an index
}

// A survey is one look through a function and all that it can reach.
type survey struct {
	*reader
	size       int
	seen       map[*value]bool
	wordings   []*wording
	variables  []slot
	containers []*value
}

// passOver returns what stands for a call that need not be played, or nil.
func (r *reader) passOver(f *closure, c *call) *value {
	if f.played || !f.scope.module.source.Has(effect.FromFile) || r.host.HasPrivate() {
		return nil
	}
	s := survey{reader: r, seen: map[*value]bool{}}
	if f.played = !s.function(f) || !s.pays(f); f.played {
		return nil
	}
	// A function costs less to play than the second rehearsal that its gap may bring, until it has done this much.
	const short = 200
	if f.work += s.size; f.work <= max(short, r.host.Limits().Exact) || !s.call(c) || s.mayFindCredentials() {
		return nil
	}
	gap := gapOf(notPlayed)
	s.forget(gap)
	r.host.Outline()
	r.out = append(r.out, gap.Value)
	return gap
}

// pays reports whether a gap for a function is unlikely to reach a path or a command. Only speed rests on that.
func (s *survey) pays(f *closure) bool {
	const changes = "writeFile write_text .write( rmSync .rm( rmtree unlink .remove( .copy rename( execSync spawn " +
		"subprocess os.system"
	fills := slices.ContainsFunc(s.containers, func(v *value) bool { return v.kind == list })
	return !f.wording.returns && !fills || !s.mentions(changes)
}

// mayFindCredentials reports whether the functions list files of any type, in a project that has such files.
func (s *survey) mayFindCredentials() bool {
	return slices.ContainsFunc(s.wordings, func(w *wording) bool { return w.lists }) &&
		!slices.ContainsFunc(s.wordings, func(w *wording) bool { return w.picksType }) &&
		len(s.credentialsBelow(s.cmd.Dir.Text)) > 0
}

// handedOn gives up on what a function that was passed over has made, if that is now given something that matters.
func (r *reader) handedOn(made *value, c *call) {
	if s := (survey{reader: r, seen: map[*value]bool{}}); made.Through(effect.FromGap, notPlayed) && !s.call(c) {
		effect.GiveUp(r.host, notPlayed)
	}
}

func (s *survey) call(c *call) bool { return s.all(c.args...) && s.all(c.self, c.named) }

func (s *survey) all(values ...*value) bool {
	return !slices.ContainsFunc(values, func(v *value) bool { return v != nil && !s.idle(v) })
}

// idle reports whether a value is no secret, no way to one, and nothing that can act.
func (s *survey) idle(v *value) bool {
	switch {
	case v.isScalar() || v.kind == document:
		return !s.telling(v)
	case v.kind == named:
		// From a whole library, a function that acts may be taken.
		return v.module == nil && !s.acting(v.name) && !s.effects.hasLibrary(v.name)
	case v.kind == pattern, v.kind == file && v.name != "", s.seen[v]: // that file is the screen
		return true
	case v.closure != nil:
		s.seen[v] = true
		return !v.closure.isCommand && s.function(v.closure)
	case !v.isContainer() && v.kind != class || v.walk != nil:
		return false
	}
	s.seen[v], s.containers = true, append(s.containers, v)
	return v.plainData || s.all(v.items...) && s.all(slices.Collect(maps.Values(v.fields))...)
}

// telling reports whether text holds or leads to a secret, or to SQL that may lose data.
func (r *reader) telling(v *value) bool {
	if v.Dyed() > 0 || strings.ContainsAny(v.Text, " \n") && !v.Has(effect.FromListing) {
		return v.Dyed() > 0 || isSQL(v.Text) && phrase.Within("drop delete truncate update", strings.ToLower(v.Text))
	}
	return v.kind != number && r.leadsToCredentials(v) || strings.HasSuffix(v.Text, ".sql")
}

// acting reports whether a library's dotted name is, or lies within, one that has an effect or gives a secret.
func (r *reader) acting(name string) bool {
	acts, asked := r.actingNames[name]
	if !asked {
		dot := strings.LastIndexByte(name, '.')
		acts = r.listed(r.effects, strings.TrimSuffix(name, "Sync")) != nil || isGitClient(name) ||
			phrase.Has(services, name) && mayServe(name[dot+1:]) ||
			strings.HasPrefix(name, "commander") || dot > 0 && r.acting(name[:dot])
		r.actingNames[name] = acts
	}
	return acts
}

func (s *survey) function(f *closure) bool {
	if f.wording == nil {
		f.wording = &wording{names: map[string]bool{}, assigned: map[string]bool{}}
		for _, nodes := range append(slices.Clip(f.parameters), f.body) {
			s.read(nodes, f.wording)
		}
	}
	w := f.wording
	s.size, s.wordings = s.size+w.size, append(s.wordings, w)
	defer s.within(f.scope)()
	for name := range w.names {
		if w.acts = w.acts || !s.name(name, w); w.acts {
			break
		}
	}
	return !w.acts
}

// name looks at what a dotted name stands for outside the function. A local that hides it only makes this stricter.
func (s *survey) name(dotted string, w *wording) bool {
	first, rest, _ := strings.Cut(dotted, ".")
	holder := s.scope.holder(first)
	if holder != nil {
		s.variables = append(s.variables, slot{&holder.variables, first})
	} else if s.idleNames[dotted] {
		return true
	}
	v := s.lookup(first)
	for v.kind == named && rest != "" {
		first, rest, _ = strings.Cut(rest, ".")
		v = s.member(v, first)
	}
	if first, _, _ = strings.Cut(rest, "."); v.kind == environment && first != "" && first == strings.ToUpper(first) {
		return !w.assigned[first] && s.idle(s.variable(first))
	}
	idle := s.idle(v)
	if idle && holder == nil && v.kind == named && !s.is(effect.Ruby) { // whose names may yet become attributes
		s.idleNames[dotted] = true
	}
	return idle
}

// read notes what some nodes name. It stops at the first that acts.
func (s *survey) read(nodes []node, w *wording) {
	nodes = s.expanded(nodes)
	w.size += len(nodes)
	for i := 0; i < len(nodes) && !w.acts; i++ {
		n, next := nodes[i], at(nodes, i+1)
		isMember := i > 0 && nodes[i-1].is(operator, ".")
		if next.kind == operator && (s.rankOf(next.text) == assignment || next.text == "++" || next.text == "--") {
			w.assigned[n.text] = true
		}
		w.returns = w.returns || n.among(word, "return yield")
		w.lists = w.lists || n.kind == word && next.kind != operator && phrase.Has(listings, n.text)
		switch {
		case n.kind == literal:
			w.acts = s.telling(&value{Value: effect.Text(n.text)})
			w.picksType = w.picksType || len(path.Ext(n.text)) > 1 && !strings.Contains(n.text, " ")
		case n.kind != word:
			s.read(n.kids, w)
		case isMember:
			w.acts = next.kind != operator && s.actingMethod(n.text, next.kids)
		case phrase.Has("import global nonlocal", n.text),
			next.is(group, "(") && (s.methods.acting.find(n.text) != nil || isCommandClass(n.text)):
			w.acts = true
		default:
			last := i
			for at(nodes, last+1).is(operator, ".") && at(nodes, last+2).kind == word {
				last += 2
			}
			w.names[spelled(nodes[i:last+1])] = true
		}
	}
}

// actingMethod reports whether a method may act, whatever it is called on.
func (r *reader) actingMethod(name string, args []node) bool {
	if name == "replace" { // that of text takes two arguments
		return r.is(effect.Python) && index(args, operator, ",") < 0
	}
	return mayServe(name) || r.methods.acting.find(name) != nil || r.is(effect.Python) && phrase.Has(pathChanges, name)
}

// forget makes a gap of all that the functions could have changed.
func (s *survey) forget(gap *value) {
	assigned := func(name string) bool {
		return slices.ContainsFunc(s.wordings, func(w *wording) bool { return w.assigned[name] })
	}
	for _, at := range s.variables {
		if assigned(at.name) && (*at.in)[at.name].isScalar() {
			(*at.in)[at.name] = gap
		}
	}
	anyField := assigned("[")
	for _, v := range s.containers {
		v.cutShort(gap)
		for key, field := range v.fields {
			if field.isScalar() && (anyField || assigned(key)) {
				v.fields[key] = gap
			}
		}
	}
}
