// Package code reads Python, JavaScript, TypeScript, Ruby, Perl and PHP for what they
// would do to files, processes, databases, the network and the screen.
//
// One reader serves them all. It cuts source into a tree of tokens and plays that from
// the top, with values as far as they can be foreseen. It needs no grammar: what it does
// not understand is an unknown value with no effect. A language is a few switches for the
// lexer and a table that maps its library's names to shared actions.
package code

import (
	"hash/maphash"
	"path"
	"regexp"
	"slices"

	"github.com/forestall/forestall/internal/effect"
)

// A language is what sets one language apart.
type language struct {
	lang         effect.Lang
	operators    string // words that are operators
	noise        string // words that change nothing here
	pathVariable string // of the environment, which lists the folders of modules
	sourceFolder string // where a project's own modules usually lie
	functions    table  // that only read, compute or print
	effects      table  // that act, load code or may give a secret
}

// Python plays Python source.
func Python(host effect.Host, source effect.Value, cmd effect.Cmd) effect.Result {
	return play(&python, host, source, cmd)
}

// JavaScript plays JavaScript or TypeScript source.
func JavaScript(host effect.Host, source effect.Value, cmd effect.Cmd) effect.Result {
	return play(&javaScript, host, source, cmd)
}

// Ruby plays Ruby source.
func Ruby(host effect.Host, source effect.Value, cmd effect.Cmd) effect.Result {
	return play(&ruby, host, source, cmd)
}

// Perl plays Perl source.
func Perl(host effect.Host, source effect.Value, cmd effect.Cmd) effect.Result {
	return play(&perl, host, source, cmd)
}

// PHP plays PHP source.
func PHP(host effect.Host, source effect.Value, cmd effect.Cmd) effect.Result {
	return play(&php, host, source, cmd)
}

// A reader is one run of a program.
type reader struct {
	*language
	host    effect.Host
	cmd     effect.Cmd
	methods *methodTables

	main    *module
	modules map[string]*module // by their real paths; nil for one that is not followed
	folders *value             // the load path, once it has been needed

	scope     *scope
	wildcards []string // the modules of "from m import *"
	jump      jump
	getter    bool   // the next function that is defined is a property
	result    *value // of the function that is being played
	yielded   *value // what that function has yielded, if anything

	work
	logins
	total        int // expressions that all modules have worked out
	maybes       int // how many branches around this step may not be taken
	calls        int // of the program's own functions, that are under way
	acts         int // library calls that could have had an effect
	escapes      int // jumps of the calls under way, of which nobody could tell whether they are taken
	changes      int // assignments that changed something
	storesInGaps int // changes to a list or dict for which a gap stands
	resets       int // changes to a value that a function may read later
	// credentials has the credential files below each folder that has been searched for them.
	credentials map[string][]string

	out         []effect.Value
	printsMore  bool // something that was not followed may have printed
	argv        *value
	commandLine commandLine
	read        map[string]bool // the files that the program has read
	open        []*value        // the files that it has yet to finish writing
	private     string          // one of those that it has read, if any is
	spare       [][]node        // the lexer's buffers
	absent      *value          // stands for every argument that was not given
	temps       int
	actingNames map[string]bool     // the answers of acting
	idleNames   map[string]bool     // that are not the program's own, and that a survey has passed
	trees       map[[2]string]parse // by format and text
	patterns    map[string]*regexp.Regexp
	results     map[likeness]*value // see recalled
	seed        maphash.Seed
}

func play(l *language, host effect.Host, source effect.Value, cmd effect.Cmd) effect.Result {
	if len(cmd.Args) == 0 {
		cmd.Args = effect.Texts("-")
	}
	main := newModule(path.Clean(cmd.Path(cmd.Args[0]).Text), "", source)
	r := &reader{
		language: l, host: host, cmd: cmd, methods: &methods, absent: nothing(), trees: map[[2]string]parse{},
		main: main, scope: main.top,
		modules: map[string]*module{main.file: main}, read: map[string]bool{},
		patterns: map[string]*regexp.Regexp{}, credentials: map[string][]string{}, actingNames: map[string]bool{},
		idleNames: map[string]bool{}, results: map[likeness]*value{}, seed: maphash.MakeSeed(),
	}
	r.predefine(main)
	r.run(source.Text)
	r.flush(r.open)
	r.concludeLogins()
	r.out = append(r.out, r.printedPrivate(source))
	if r.printsMore {
		r.out = append(r.out, effect.Unknown())
	}
	return effect.Result{Out: effect.Concat(r.out...)}
}

// run plays source in the current scope, and returns the value of its last statement.
func (r *reader) run(source string) *value { return r.block(r.lex(source)) }

// enter goes one level deeper, unless the budget has run out. If it returns true, the host's Leave must follow.
func (r *reader) enter() bool {
	r.spent, r.total = r.spent+1, r.total+1
	if !r.host.Enter() {
		r.jump = exiting
	}
	return r.jump != exiting
}

// maybe plays steps that may not happen.
func (r *reader) maybe(steps func()) {
	if r.jump != onward {
		return
	}
	printed, open := len(r.out), slices.Clone(r.open)
	r.maybes++
	r.host.Maybe(func() {
		steps()
		r.flush(slices.DeleteFunc(slices.Clone(r.open), func(f *value) bool { return slices.Contains(open, f) }))
	})
	r.maybes--
	r.printsMore = r.printsMore || len(r.out) > printed
	if r.jump != exiting && r.jump != onward {
		r.escapes, r.jump = r.escapes+1, onward
	}
}

// when plays steps as surely as a condition holds. Tested is what decides that.
func (r *reader) when(holds effect.Tri, tested *value, steps func()) {
	switch {
	case holds == effect.Yes:
		steps()
	case holds == effect.No:
	case tested.hasGap():
		r.inOutline(tested, steps)
	default:
		r.maybe(steps)
	}
}

func (l *language) is(langs ...effect.Lang) bool { return slices.Contains(langs, l.lang) }
