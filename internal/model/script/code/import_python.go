package code

import (
	"path"
	"strings"

	"github.com/forestall/forestall/internal/effect"
)

// pythonImport plays "import a.b as c" and "from a import b as c".
func (r *reader) pythonImport(line []node) {
	source, names, _ := cut(line, word, "import")
	if at(names, 0).is(group, "(") {
		names = names[0].kids
	}
	var parent *value
	if len(source) > 0 {
		parent = r.pythonModule(spelled(source[1:]))
	}
	for _, part := range commaSeparated(names) {
		name, alias, _ := cut(part, operator, "as")
		switch {
		case len(name) == 0:
		case parent == nil && alias != nil:
			r.bind(alias, r.pythonModule(spelled(name)))
		case parent == nil:
			r.pythonModule(spelled(name))
			r.bind(name[:1], r.pythonModule(name[0].text))
		case name[0].text != "*":
			r.bind(part[len(part)-1:], r.submodule(parent, name[0].text))
		case parent.module == nil:
			r.wildcards = append(r.wildcards, parent.name)
		default:
			for name, v := range parent.module.top.variables {
				r.scope.set(name, v)
			}
		}
	}
}

// pythonModule imports a dotted name, and each package on the way to it.
func (r *reader) pythonModule(dotted string) *value {
	relative := strings.TrimLeft(dotted, ".")
	parts := strings.FieldsFunc(relative, func(c rune) bool { return c == '.' })
	var v *value
	switch dots := len(dotted) - len(relative); {
	case dots > 0:
		v = r.pythonPackage("", path.Join(path.Dir(r.module().file), strings.Repeat("../", dots-1)))
	case len(parts) == 0 || r.functions.hasLibrary(parts[0]) || r.effects.hasLibrary(parts[0]):
		return r.resolve(dotted)
	default:
		v, parts = r.pythonPackage(parts[0], r.searched(parts[0])...), parts[1:]
	}
	for _, part := range parts {
		v = r.submodule(v, part)
	}
	return v
}

// pythonPackage finds a module at one of some paths: as a package, a file, or else a plain folder.
func (r *reader) pythonPackage(name string, stems ...string) *value {
	for _, stem := range stems {
		if m := r.load(name, stem+"/__init__.py", stem+".py"); m != nil {
			return m.value
		}
	}
	for _, stem := range stems {
		if r.modules[stem] == nil && r.host.Stat(stem).IsDir() {
			r.modules[stem] = newModule(stem+"/__init__.py", name, effect.Value{})
		}
		if m := r.modules[stem]; m != nil {
			return m.value
		}
	}
	return r.resolve(name)
}

// submodule is a member of a module, which a package may first have to import.
func (r *reader) submodule(parent *value, name string) *value {
	if m := parent.module; m != nil && path.Base(m.file) == "__init__.py" {
		// A package's own name for something, such as a function, does not hide the file of that name from an import.
		if child := r.pythonPackage(parent.name+"."+name, path.Join(path.Dir(m.file), name)); child.module != nil &&
			m.exported(name) == nil {
			m.top.set(name, child)
		}
	}
	return r.member(parent, name)
}

// runPython is runpy, which plays a file or a module as the program.
func runPython(c *call) *value {
	if c.name == "run_module" {
		c.args = []*value{plain(strings.ReplaceAll(c.arg(0).Text, ".", "/") + ".py")}
	}
	return evaluate(c.with(readFile(c)))
}

func importModule(c *call) *value {
	if !c.arg(0).Known() {
		return c.unknownModule(c.arg(0))
	}
	return c.pythonModule(c.arg(0).Text)
}
