package code

import (
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/effect"
)

// A call is one call of a function or method, with its arguments evaluated.
type call struct {
	*reader
	self   *value // whose method it is
	name   string // the function's or method's own name, without any module
	args   []*value
	named  *value // a dict of the arguments that were given by name
	tagged bool   // it is a tagged template
	last   bool   // nothing is called on its result
}

// arg returns an argument by its position, or by one of its names. It is null if it was not given.
func (c *call) arg(i int, names ...string) *value {
	if i < len(c.args) {
		return c.args[i]
	}
	return c.option(names...)
}

// option returns an argument that was given by name, or as a field of an options object.
func (c *call) option(names ...string) *value {
	for _, name := range names {
		if c.named != nil && c.named.fields[name] != nil {
			return c.named.fields[name]
		}
		for _, arg := range c.args {
			if v := arg.fields[name]; v != nil && !c.is(effect.Python) {
				return v
			}
		}
	}
	return c.absent
}

func (c *call) from(i int) []*value { return c.args[min(i, len(c.args)):] }

// with returns the call with other arguments.
func (c *call) with(args ...*value) *call {
	other := *c
	other.args = args
	return &other
}

// callback takes away the last argument that is a function, and returns it or nil.
func (c *call) callback() *value {
	for i, arg := range slices.Backward(c.args) {
		if arg.kind == function {
			c.args = slices.Delete(slices.Clone(c.args), i, i+1)
			return arg
		}
	}
	return nil
}

// apply calls a value.
func (r *reader) apply(callee *value, c *call) *value {
	switch callee.kind {
	case function:
		if callee.closure.isCommand && len(c.args) == 0 {
			return runHandler(c)
		}
		return r.invoke(callee.closure, c)
	case class:
		return r.instantiate(callee, c)
	case file: // Perl's "print FILE text"
		r.output(callee, joined(c.args, "").Value)
		return plain("")
	case named:
		return r.library(callee, c)
	}
	if callee.hasGap() && callee.Through(effect.FromGap, anyFunction) {
		return textOf(effect.GiveUp(r.host, anyFunction))
	}
	r.handedOn(callee, c)
	return r.unfollowed(callee, c)
}

func lastName(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// library plays a function that is known only by its name.
func (r *reader) library(callee *value, c *call) *value {
	c.name = lastName(callee.name)
	do := r.action(strings.TrimSuffix(callee.name, "Sync"))
	if do == nil {
		return r.unlisted(callee, c)
	}
	c.name = strings.TrimSuffix(c.name, "Sync")
	var done *value
	if r.is(effect.JavaScript, effect.Ruby) && callee.name != "Array.from" {
		done = c.callback()
	}
	dir, result := r.cmd.Dir, unknown()
	if c.option("noop", "dryRun").truth() != effect.Yes {
		result = c.givenGaps(do(c))
	}
	switch {
	case done == nil:
	case r.is(effect.JavaScript) && done.closure.takesError():
		r.callWith(done, nothing(), result)
	case r.is(effect.Ruby) && result.kind == list:
		return mapped(&call{reader: r, self: result, args: []*value{done}})
	default:
		r.callWith(done, result)
		r.cmd.Dir = dir // a change of folder lasts only for its block
	}
	return result
}

// action finds a function in the language's tables.
func (r *reader) action(name string) action {
	if r.is(effect.Ruby) {
		name = strings.Replace(strings.TrimPrefix(name, "Kernel."), ".Verbose", "", 1)
	}
	if do := r.listed(r.functions, name); do != nil {
		return do
	}
	return r.listed(r.effects, name)
}

// listed finds a function in a table, also by the modules whose names have all been imported.
func (r *reader) listed(functions table, name string) action {
	do := functions.find(name)
	for i := 0; do == nil && i < len(r.wildcards); i++ {
		do = functions.find(r.wildcards[i] + "." + name)
	}
	return do
}

// unlisted plays a function that the language's table lacks, as a method of whatever it was reached through.
func (r *reader) unlisted(callee *value, c *call) *value {
	if r.is(effect.Perl) && r.lookup(c.name).kind == function {
		return r.apply(r.lookup(c.name), c) // Some::Package::name
	}
	if c.tagged {
		c.name = "sql" // whatever the tag is called
	}
	c.self = &value{Value: callee.Value, kind: named, name: strings.TrimSuffix(callee.name, "."+c.name)}
	return r.anyMethod(callee, c)
}

func (r *reader) callOf(args ...*value) *call { return &call{reader: r, args: args} }

func (r *reader) callWith(callee *value, args ...*value) *value {
	return r.apply(callee, r.callOf(args...))
}

// unfollowed is the result of a call that is not known. It may use a secret, but is not taken to return it.
func (r *reader) unfollowed(callee *value, c *call) *value {
	r.printsMore = true
	r.noteLogin(c)
	if content := r.loadsPrivate(c); content != nil {
		return content
	}
	result := r.resolve(callee.name + "()")
	for _, v := range append(c.args, callee) {
		result.Value = result.Like(v.Keeping(effect.FromNetwork, effect.FromDecoder))
	}
	return result
}
