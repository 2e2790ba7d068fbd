package code

import (
	"slices"
	"strconv"
	"strings"

	"github.com/forestall/forestall/internal/effect"
)

// These bound the memory that one value takes, whatever the limits. What lies past them is a gap.
const (
	maxText  = 16 << 20
	maxItems = 1 << 16
	maxDepth = 1000 // of data that is spelt out
)

// A value is what an expression gives, as far as that can be foreseen.
type value struct {
	effect.Value
	kind      kind
	plainData bool // it was parsed from text that holds no secret
	partial   bool // the list or dict may hold more, or less
	busy      bool // a name is being looked up in it, which is a module
	// name is the dotted name of a named value, or a pattern's flags.
	name string

	items  []*value // of a list
	keys   []string // of a dict, in order
	fields map[string]*value
	walk   func(func(*value) bool) // yields the items of a list that is made as it is read

	madeIn  *outline // that the list or dict was written in, if any
	closure *closure
	module  *module       // that a named value stands for, if it is one of the project's
	write   *effect.Write // what a file that is open for writing will get
}

type kind uint8

const (
	text kind = iota // also anything unknown, which is a hole
	number
	boolean
	null
	unset // a variable of the environment, which something unseen may have set
	list
	dict
	class // or an instance of one, whose fields are not printed
	function
	named    // a module, or whatever else is known only by how it was reached
	pathName // a Path object or a folder's entry
	file     // an open file: the text is its content
	document // TOML, INI, or what else was not parsed: the text is its source
	pattern
	environment
	connection // to another machine: the text is its URL
	database   // a connection, cursor or prepared statement: the text is its target, the item any SQL
)

func unknown() *value                 { return textOf(effect.Unknown()) }
func nothing() *value                 { return &value{Value: effect.Unknown(), kind: null} }
func textOf(v effect.Value) *value    { return &value{Value: v} }
func plain(s string) *value           { return textOf(effect.Text(s)) }
func numberOf(n int) *value           { return &value{Value: effect.Text(strconv.Itoa(n)), kind: number} }
func listOf(items ...*value) *value   { return &value{kind: list, items: items} }
func pathOf(path effect.Value) *value { return &value{Value: path, kind: pathName} }
func newDict() *value                 { return &value{kind: dict} }

func truthOf(t effect.Tri) *value {
	if t == effect.Maybe {
		return unknown()
	}
	return &value{Value: effect.Text(strconv.FormatBool(t == effect.Yes)), kind: boolean}
}

func textsOf(values []effect.Value) *value {
	made := listOf()
	for _, v := range values {
		made.add(textOf(v))
	}
	return made
}

// unknownFrom is an unknown value that gives away as much as these do.
func unknownFrom(values ...*value) *value { return textOf(effect.Unknown(strs(values)...)) }

// like returns other text that has v's origins.
func (v *value) like(s string) *value { return textOf(v.With(s)) }

// str is v as it would be printed.
func (v *value) str() effect.Value {
	switch v.kind {
	case list, dict:
		return encode(v)
	case database, function, class:
		return effect.Unknown()
	}
	return v.Value
}

func strs(values []*value) []effect.Value {
	out := make([]effect.Value, len(values))
	for i, v := range values {
		out[i] = v.str()
	}
	return out
}

// joined joins values as text.
func joined(values []*value, separator string) *value {
	parts, size := make([]effect.Value, len(values)), 0
	for i, v := range values {
		parts[i] = v.str()
		if size += len(parts[i].Text) + len(separator); size > maxText {
			return textOf(effect.Gap(tooLarge, parts...))
		}
	}
	return textOf(effect.Join(parts, separator))
}

// real is v's text without dye, for comparing.
func (v *value) real() string { return effect.Undye(v.Text) }

// blank reports whether nothing at all is known of v, not even a name.
func (v *value) blank() bool {
	return v == nil || v.kind == text && v.Value == effect.Unknown()
}

func (v *value) missing() bool { return v.kind == null || v.kind == unset }

func (v *value) int() (int, bool) {
	if v.Text == "" || !isDigit(v.Text[len(v.Text)-1]) { // which spares making an error
		return 0, false
	}
	n, err := strconv.Atoi(v.Text)
	return n, err == nil
}

func (v *value) truth() effect.Tri {
	switch v.kind {
	case null:
		return effect.No
	case boolean, number:
		return effect.Sure(v.Text != "false" && v.Text != "0")
	case list, dict:
		if v.partial || v.walk != nil {
			return effect.Maybe
		}
		return effect.Sure(len(v.items)+len(v.keys) > 0)
	case text, named, unset, document:
		if v.Text != "" && strings.Trim(v.Text, effect.Hole) == "" {
			return effect.Maybe
		}
		return effect.Sure(v.Text != "")
	}
	return effect.Yes
}

func equal(a, b *value) effect.Tri {
	isOpen := func(v *value) bool { return v.kind != null && strings.HasPrefix(v.Text, effect.Hole) }
	switch {
	case a.fields["exports"] != nil && b.fields["exports"] != nil: // require.main === module
		return effect.Sure(a == b)
	case isOpen(a) || isOpen(b):
		return effect.Maybe
	case a.kind == null || b.kind == null:
		return effect.Sure(a.kind == b.kind)
	}
	x, y := a.str(), b.str()
	if !x.Known() || !y.Known() {
		return effect.Maybe
	}
	return effect.Sure(effect.Undye(x.Text) == effect.Undye(y.Text))
}

// either stands for one of two values: the one that holds a secret, or else the one that says more.
func either(a, b *value) *value {
	switch {
	case a == nil || a == b:
		return b
	case a.Dyed() > 0 || b.Dyed() > 0:
		return unknownFrom(a, b)
	case a.kind == list && b.kind == list && (a.hasGap() || b.hasGap()):
		return listOf(slices.Concat(a.items, b.items)...).cutShort(a, b)
	case a.kind == list || a.kind == dict || b.kind == null && a.kind != boolean:
		return a
	case b.kind == list || b.kind == dict || a.kind == null && b.kind != boolean || equal(a, b) == effect.Yes:
		return b
	}
	return unknownFrom(a, b)
}

// anyOf stands for any of many values. Paths keep the folder that they share.
func anyOf(values []*value) *value {
	if len(values) == 0 {
		return unknown()
	}
	all, texts := unknownFrom(values...), make([]string, len(values))
	for i, v := range values {
		texts[i] = v.Text
	}
	all.Text = effect.SharedFolder(texts) + all.Text
	if values[0].kind == pathName {
		all.kind = pathName
	}
	return all
}

func (v *value) add(items ...*value) {
	room := max(0, maxItems-len(v.items))
	if len(items) > room {
		items, v.partial = append(items[:room:room], anyOf(items[room:]).asGap(gapOf(tooLarge))), true
	}
	v.items = append(v.items, items...)
}

func (v *value) put(key string, item *value) {
	if _, had := v.fields[key]; !had {
		v.keys = append(v.keys, key)
	}
	if v.fields == nil {
		v.fields = map[string]*value{}
	}
	v.fields[key] = item
	v.partial = v.partial || strings.Contains(key, effect.Hole)
}

func (v *value) drop(key *value) {
	if n, ok := key.int(); v.kind == list && ok && n >= 0 && n < len(v.items) {
		v.items = slices.Delete(slices.Clone(v.items), n, n+1)
		return
	}
	v.keys = slices.DeleteFunc(slices.Clone(v.keys), func(k string) bool { return k == key.Text })
	delete(v.fields, key.Text)
	v.partial = v.partial || !key.Known() || v.kind == list
}

func (v *value) merge(other *value) {
	for _, key := range other.keys {
		v.put(key, other.fields[key])
	}
	v.partial = v.partial || other.partial || other.kind != dict && other.kind != class && other.kind != null
	v.withGapsOf(other)
}

// field returns a dict's field, which is null if it surely has none.
func (v *value) field(key string) *value {
	if item, ok := v.fields[key]; ok {
		return item
	}
	if v.partial {
		return unknown().withGapsOf(v)
	}
	return nothing()
}

// flattened lists values with the items of any list in its place.
func flattened(values []*value) []*value {
	var flat []*value
	for _, v := range values {
		if v.kind == list {
			flat = append(flat, v.listed()...)
		} else {
			flat = append(flat, v)
		}
	}
	return flat
}
