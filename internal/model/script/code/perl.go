package code

import (
	"strings"

	"github.com/forestall/forestall/internal/effect"
)

var perl = language{
	lang:         effect.Perl,
	operators:    "and or not eq ne",
	noise:        "our local scalar",
	pathVariable: "PERL5LIB",
	sourceFolder: "lib",
	functions: table{
		{"print printf", printText},
		{"say warn", printLine},
		{"sprintf", sprintf},
		{"join", func(c *call) *value { return joined(flattened(c.from(1)), c.arg(0).Text) }},
		{"split", func(c *call) *value { c.self = c.orTopic(1); return split(c.with(c.arg(0), c.arg(2))) }},
		{"chomp", chomp},
		{"shift", shift},
		{"uc lc reverse Dumper encode_base64", func(c *call) *value { return unknownFrom(c.orTopic(0)) }},
		{"sort", same},
		{"keys values", ofDict},
		{"decode_base64", decoded},

		{"glob", glob},
		{"opendir readdir find finddepth", notWorkedOut},
		{"chdir", changeFolder},
		{"open", perlOpen},
		{"close", func(c *call) *value { c.flush(c.args); return unknown() }},
		{"read_file", readFile},
		{"truncate write_file", writeFile},
		{"unlink rmtree remove_tree File.Path.rmtree File.Path.remove_tree", removeEach},
		{"rename move", move},
		{"copy", copyFile},

		{"system exec", system},
		{"eval", evaluate},
		{"require do", include},
		{"caller", func(c *call) *value { return truthOf(effect.Sure(c.module() != c.main)) }},
		{"exit die", exit},
	},
}

// orTopic is an argument, or $_ if it was not given.
func (c *call) orTopic(i int) *value {
	if i < len(c.args) {
		return c.args[i]
	}
	return c.lookup("$_")
}

func chomp(c *call) *value {
	line := c.orTopic(0)
	line.Text = strings.TrimSuffix(line.Text, "\n")
	return unknown()
}

func shift(c *call) *value {
	if c.self = c.lookup("@_"); c.self.kind != list {
		c.self = c.resolve("$ARGV")
	}
	return shrink(c.with())
}

// perlOpen binds a handle, which it is given by name, to a file. The mode may lead the file's name.
func perlOpen(c *call) *value {
	spec := joined(c.from(1), "")
	name := strings.TrimLeft(spec.Text, "<>+ ")
	mode := "r"
	if strings.HasPrefix(spec.Text, ">>") {
		mode = "a"
	} else if strings.HasPrefix(spec.Text, ">") {
		mode = "w"
	}
	target := spec.like(name)
	if len(c.args) > 2 {
		target = c.args[2]
	}
	c.scope.set(c.arg(0).name, c.openAs(target, mode))
	return unknown()
}

// readLines is <HANDLE>, or <*.glob>.
func (r *reader) readLines(handle string) *value {
	switch {
	case strings.ContainsAny(handle, "*?/"):
		return glob(r.callOf(plain(handle)))
	case handle != "":
		return linesOf(r.lookup(handle), true)
	case len(r.cmd.Args) > 1:
		return readLines(r.callOf(textOf(r.cmd.Args[1])))
	}
	return r.readLines("STDIN")
}

// perlUse plays "use lib 'dir'" and "use Some::Module". Other names in lower case are pragmas.
func (r *reader) perlUse(line []node) {
	n := 1
	for at(line, n).is(operator, ".") {
		n += 2
	}
	switch name := spelled(line[:min(n, len(line))]); {
	case name == "lib":
		r.loadPath().add(flattened([]*value{r.eval(line[1:])})...)
	case name[0] < 'a':
		include(r.callOf(r.resolve(name)))
	}
}
