package code

import (
	"path"
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/effect"
)

// A module is one source: the program's own, or a file of the project that it imports.
type module struct {
	source effect.Value
	file   string
	top    *scope
	value  *value // what an import of it gives

	reexports []*value        // the modules of JavaScript's "export * from"
	mentioned map[string]bool // the answers of mentions
}

func newModule(file, name string, source effect.Value) *module {
	m := &module{source: source, file: file, mentioned: map[string]bool{}}
	m.top = &scope{module: m}
	m.value = &value{Value: effect.Unknown(), kind: named, name: name, module: m}
	return m
}

// module is the one whose code is being played.
func (r *reader) module() *module { return r.scope.module }

// load plays the first of these files that exists, unless it has been played.
// It returns nil if there is none, or if it is an installed package's.
func (r *reader) load(name string, candidates ...string) *module {
	r.flush(r.open)
	for _, file := range candidates {
		found := r.host.Stat(file)
		if found.Exists != effect.Yes || found.IsDir() || strings.Contains(found.Real, "/vendor/") {
			continue
		}
		m, seen := r.modules[found.Real]
		if !seen {
			r.modules[found.Real] = nil
			source := r.host.Read(file)
			if r.host.Admit(source) || source.Known() && strings.TrimSpace(source.Text) == "" {
				m = newModule(file, name, source)
				r.modules[found.Real] = m
				r.initialize(m)
			}
		}
		return m
	}
	return nil
}

// initialize plays a module from the top, with its own share of exact work. It is played once, so never in outline.
func (r *reader) initialize(m *module) {
	outer, result := r.work, r.result
	r.work, r.result = work{}, nil
	if r.is(effect.Ruby, effect.Perl, effect.PHP) {
		m.top.outer = r.main.top
	}
	r.predefine(m)
	defer r.within(m.top)()
	r.abroad(m, func() { r.run(m.source.Text) })
	switch {
	case r.is(effect.JavaScript):
		m.value = commonJSExports(m)
	case m.top.outer != nil: // these languages have one namespace for all files
		for name, v := range m.top.variables {
			m.top.outer.set(name, v)
		}
		m.top.variables = nil
		if r.result != nil {
			m.value = r.result
		}
	}
	if r.work, r.result = outer, result; r.jump != exiting {
		r.jump = onward
	}
}

// abroad plays steps that another module holds.
// An exit there is not relied on, so what the caller does next is still judged.
func (r *reader) abroad(m *module, steps func()) {
	r.host.Within(m.source, steps)
	if r.jump == throwing {
		r.jump = onward
	}
}

// exported returns what a module has under a name, or nil.
func (m *module) exported(name string) *value {
	if v := m.top.variables[name]; v != nil || m.value.busy {
		return v
	}
	m.value.busy = true // modules may re-export one another
	defer func() { m.value.busy = false }()
	for _, other := range m.reexports {
		if v := other.fields[name]; v != nil {
			return v
		}
		if other.module != nil {
			if v := other.module.exported(name); v != nil {
				return v
			}
		}
	}
	return nil
}

// searched lists the places where a file may be, by the language's load path.
func (r *reader) searched(names ...string) (files []string) {
	for _, dir := range r.loadPath().items {
		for _, name := range names {
			if file := absolute(r.callOf(dir, plain(name))); file.Known() && !slices.Contains(files, file.Text) {
				files = append(files, file.Text)
			}
		}
	}
	return files
}

// loadPath is sys.path or its kin. The language's usual folder stands in for an installation of the project itself.
func (r *reader) loadPath() *value {
	if r.folders == nil {
		r.folders = listOf(plain(path.Dir(r.main.file)))
		if listed := r.variable(r.pathVariable); listed.kind == text {
			r.folders.add(pieces(listed, strings.Split(listed.Text, ":")).items...)
		}
		r.folders.add(plain("."), plain(r.sourceFolder))
	}
	return r.folders
}

// mentions reports whether the source under way, or the program's own, holds one of some words.
func (r *reader) mentions(words string) bool {
	return r.module().mentions(words) || r.main.mentions(words)
}

func (m *module) mentions(words string) bool {
	found, asked := m.mentioned[words]
	if !asked {
		found = phrase.Within(words, m.source.Text)
		m.mentioned[words] = found
	}
	return found
}

// beside resolves a path from the folder of the file under way.
func (r *reader) beside(name string) *value {
	return textOf(joinPath([]*value{plain(path.Dir(r.module().file)), plain(name)}, true))
}

// include is require and its kin in Ruby, Perl and PHP.
func include(c *call) *value {
	file := c.arg(0)
	switch bare, _, _ := strings.Cut(file.Text, "="); {
	case c.is(effect.Perl) && file.kind == named:
		file = plain(strings.ReplaceAll(file.name, ".", "/") + ".pm")
	case c.is(effect.Perl) && path.Ext(bare) == "": // as -M gives it
		file = plain(strings.ReplaceAll(bare, "::", "/") + ".pm")
	case c.is(effect.Ruby) && path.Ext(file.Text) != ".rb":
		file = plain(file.Text + ".rb")
	}
	if !file.Known() {
		return c.unknownModule(c.arg(0))
	}
	if c.name == "require_relative" || c.is(effect.PHP) &&
		c.host.Stat(c.cmd.Path(file.Value).Text).Exists != effect.Yes {
		file = c.beside(file.Text)
	}
	if m := c.load(file.Text, c.searched(file.Text)...); m != nil {
		return m.value
	}
	return unknown()
}

// unknownModule imports a module whose name is not known. Behind a gap there could be any code.
func (r *reader) unknownModule(name *value) *value {
	if name.hasGap() {
		r.host.Admit(effect.Unknown(gaps(name)))
	}
	return unknown()
}
