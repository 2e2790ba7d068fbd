package code

import (
	"strings"

	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/effect"
	"github.com/forestall/forestall/internal/model/windows"
)

// start plays a command line, or a list of arguments, and returns what it prints.
func (c *call) start(command *value, captured bool) *value {
	c.act()
	c.flush(c.open)
	cmd := c.cmd
	cmd.Feeds, cmd.Stdin = captured, effect.Value{}
	if dir := c.option("cwd", "chdir"); dir.kind != null {
		cmd.Dir = c.folder(dir)
	}
	if input := c.option("input", "stdin"); input.kind != null {
		cmd.Stdin = input.str()
	}
	if env := c.option("env"); env.kind == dict {
		for _, name := range env.keys {
			cmd.Env = cmd.Env.With(name, env.fields[name].str())
		}
	}
	var out effect.Value
	switch words := commandWords(command); {
	case len(words) == 0:
	case command.kind == list && c.option("shell").truth() != effect.Yes:
		out = c.host.Exec(cmd.With(words...)).Out
	default:
		out = windows.System(c.host, effect.Join(words, " "), cmd.With(effect.Text("sh"))).Out
	}
	if !captured {
		c.out = append(c.out, out)
	}
	return textOf(out)
}

// commandWords keeps a command from being judged by the worst that its computed parts could be.
func commandWords(command *value) []effect.Value {
	words := strs(flattened([]*value{command}))
	line := " " + effect.Join(words, " ").Text
	if strings.HasPrefix(line, " "+effect.Hole) {
		return words
	}
	touchesFiles := phrase.Within("rm rimraf mv cp find checkout restore >", line)
	for i, w := range words {
		if touchesFiles && !w.Has(effect.FromListing) && !w.HasGap() {
			for _, before := range []string{" ", `"`, "'"} {
				w.Text = strings.ReplaceAll(" "+w.Text, before+effect.Hole, before+elsewhere)[1:]
			}
		}
		if command.kind != list && w.Dyed() == 0 {
			w = w.Keeping(effect.FromGap) // a word from the network in a known command is no code from it
		}
		words[i] = w
	}
	return words
}

// argv is a command that is given as one line, as one list, or as a program and its arguments.
func (c *call) argv() *value {
	if c.arg(0).kind == dict && c.is(effect.Ruby) && c.named != nil {
		c.named.put("env", c.args[0])
		c.args = c.args[1:]
	}
	first := c.arg(0, "args", "cmd")
	switch {
	case first.kind == dict:
		return c.option("cmd")
	case c.arg(1).fields["args"] != nil:
		return listOf(flattened([]*value{first, c.option("args")})...)
	case strings.HasPrefix(c.name, "execv"):
		return c.arg(1)
	case c.arg(1).kind == list, c.arg(1).kind == text && c.is(effect.Ruby, effect.Perl):
		return listOf(flattened(c.args[:len(c.args)-countDicts(c.args)])...)
	}
	return first
}

func countDicts(values []*value) int {
	n := 0
	for n < len(values) && values[len(values)-1-n].kind == dict {
		n++
	}
	return n
}

func system(c *call) *value {
	c.start(c.argv(), false)
	return unknown()
}

func shellOutput(c *call) *value { return c.start(c.argv(), true) }

// spawn starts a process, whose output is captured or not as its options say.
func spawn(c *call) *value {
	captured := c.option("stdio", "stdout").Text != "inherit"
	if c.is(effect.Python) {
		captured = c.option("capture_output", "stdout").kind != null
	}
	out := c.start(c.argv(), captured)
	if phrase.Has("exec execFile", c.name) {
		return out
	}
	made := newDict()
	made.put("stdout", out)
	made.partial = true
	return made
}

// taggedShell is the $ of Bun and zx, which shows the output unless something is done with it.
func taggedShell(c *call) *value { return c.start(c.arg(0), !c.last) }

// overSSH plays a library's command on a server, whose name an earlier call has taken.
func overSSH(c *call) *value {
	return c.start(listOf(plain("ssh"), plain("server"), c.arg(0, "command")), true)
}

// evaluate is exec and eval.
func evaluate(c *call) *value {
	source := c.arg(0).str()
	if strings.HasPrefix(source.Text, effect.Hole) {
		return textOf(c.host.Eval(c.lang, effect.Unknown().Like(source), c.cmd).Out)
	}
	if source.HasGap() {
		c.host.Admit(source)
	}
	return c.run(source.Text)
}

// program plays a library's stand-in for a program, such as shelljs's rm or GitPython's git.reset.
func (c *call) program(words ...string) *value {
	command := textsOf(effect.Texts(words...))
	command.add(flattened(c.args[:len(c.args)-countDicts(c.args)])...)
	return c.start(command, true)
}

// gitCommand plays the methods of GitPython and simple-git that can lose work.
func gitCommand(c *call) *value {
	if !isGitClient(c.self.name) {
		return nil
	}
	return c.program("git", c.name)
}

func isGitClient(name string) bool {
	return phrase.Ends(").git git.Repo git.Repo() simple-git simple-git() simpleGit()", name)
}

// kill sends a signal to one process, or with -1 to all of the user's.
func kill(c *call) *value {
	if c.arg(0).Text == "-1" && c.arg(1).Text != "0" {
		c.host.Exec(c.cmd.With(effect.Texts("kill", "--", "-1")...))
	}
	return unknown()
}
