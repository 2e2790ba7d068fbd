package code

import (
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/effect"
)

const pathChanges = "unlink rmdir rmtree delete write_text write_bytes write open touch mkdir rename replace symlink_to"

var methods = methodTables{
	text: table{
		{"strip lstrip rstrip trim trimEnd trimStart chomp removeprefix removesuffix", stripped},
		{"split rsplit partition", split},
		{"splitlines lines readlines", lines},
		{"replace replaceAll sub gsub sub! gsub!", replace},
		{"join", join},
		{"format", func(c *call) *value { return format(c.self, c.args, c.named) }},
		{"startswith startsWith start_with? endswith endsWith end_with?", affixed},
		{"includes include?", includes},
		{"lower toLowerCase upper toUpperCase", cased},
		{"slice substring", func(c *call) *value { return c.slice(c.self, c.arg(0), c.arg(1)) }},
		{"match match? matchAll scan", func(c *call) *value { return matched(c, c.arg(0), c.self) }},
		{"find index indexOf count", position},
		{"length size", func(c *call) *value { return length(c.with(c.self)) }},
		{"encode decode toString to_s read text as_posix", converted},
		{"json", func(c *call) *value { return parseJSON(c.with(c.self)) }},
		{"charAt", func(c *call) *value { return c.item(c.self, c.orZero(0)) }},
		{"zfill rjust padStart", padded},
		{"times upto", notWorkedOut},
		{"search lastIndexOf rfind charCodeAt substr localeCompare keys hash", discreet},
	},
	list: table{
		{"append push add << extend insert unshift", grow},
		{"concat", func(c *call) *value { return c.added(c.self, "+", listOf(flattened(c.args)...)) }},
		{"pop shift remove splice clear", shrink},
		{"intersection difference", someOf},
		{"join", join},
		{"slice", func(c *call) *value { return c.slice(c.self, c.arg(0), c.arg(1)) }},
		{"includes include? has", includes},
		{"indexOf index", indexOf},
		{"reduce", reduce},
		{"length size", func(c *call) *value { return length(c.with(c.self)) }},
		{"forEach map flatMap each collect", mapped},
		{"filter select find some every", filtered},
		{"sort reverse copy flat to_a uniq values toSorted toArray fill", itself},
		{"at group", func(c *call) *value { return c.item(c.self, c.orZero(0)) }},
		{"entries", func(c *call) *value { return enumerate(c.with(c.self)) }},
		{"groups", func(c *call) *value { return c.slice(c.self, numberOf(1), nothing()) }},
	},
	dict: table{
		{"get fetch getenv dig", get},
		{"setdefault", setDefault},
		{"pop delete", pop},
		{"clear", func(c *call) *value { *c.self = *newDict(); return nothing() }},
		{"update merge!", update},
		{"set", func(c *call) *value { c.store(c.self, c.arg(0), c.arg(1)); return nothing() }},
		{"keys sections options", dictKeys},
		{"values", dictValues},
		{"select filter reject", selected},
		{"items entries", pairs},
		{"each each_pair map", func(c *call) *value { c.self = pairs(c); return mapped(c) }},
		{"has key? include? hasOwnProperty", includes},
		{"copy to_h to_hash toObject inspect to_json", func(c *call) *value { return copyDict(c.with(c.self)) }},
		{"read", loadDocument},
		{"communicate", func(c *call) *value { return listOf(c.self.field("stdout"), unknown()) }},
	},
	path: table{
		{pathChanges, onPath},
		{"read_text read_bytes text json iterdir children walk is_symlink isSymbolicLink exists exist? is_file " +
			"is_dir isFile isDirectory file? directory?", onPath},
		{"glob rglob", globBelow},
		{"stat lstat", itself},
		{"size st_size", func(c *call) *value { return c.sizeOf(c.self) }},
		{"match", func(c *call) *value { return fits(c.self, joined([]*value{plain("**/"), c.arg(0)}, "")) }},
		{"name basename stem suffix extname parent parents parts parentPath", pathPart},
		{"joinpath join", func(c *call) *value { return pathOf(joinPath(append([]*value{c.self}, c.args...), true)) }},
		{"with_name with_suffix", renamed},
		{"resolve absolute", func(c *call) *value { return pathOf(absolute(c.with(c.self)).Value) }},
		{"expanduser", func(c *call) *value { return pathOf(expandHome(c.with(c.self)).Value) }},
		{"relative_to", func(c *call) *value { return pathOf(relative(c.with(c.self, c.arg(0))).Value) }},
		{"path pathname", func(c *call) *value { return textOf(c.self.Value) }},
	},
	file: table{
		{"write writelines puts print << end", writeToFile},
		{"close", func(c *call) *value { c.flush([]*value{c.self}); return nothing() }},
		{"readline gets", func(c *call) *value { return c.item(linesOf(c.self, true), numberOf(0)) }},
		{"each_line each", mapped},
		{"pipe", func(c *call) *value { c.output(c.arg(0), c.self.Value); return c.arg(0) }},
		{"truncate seek flush", itself},
	},
	pattern: table{
		{"test exec search match fullmatch findall finditer match?", func(c *call) *value {
			return matched(c, c.self, c.arg(0))
		}},
		{"sub", func(c *call) *value { return c.replaced(c.arg(1), c.self, c.arg(0), -1) }},
	},
	connection: table{{"connect request send sendall write end getresponse recv", transmit}},
	any: table{
		{"get", clientRequest},
		{"map submit", pooled},
		{"info warn warning error critical exception", logged},
		{"reset clean checkout restore stash branch push", gitCommand},
		{"then finally catch forEach map each on once setTimeout setImmediate Promise serialize " +
			"transaction $transaction run_until_complete", continued},
		{"exec run all get fetch raw sql neon() do none batch command rpc", query},
		{"command argument option requiredOption action opts parse parseAsync", declared},
		{"parse safeParse cleanEnv", validated},
	},
	acting: table{
		{"post put patch delete", clientRequest},
		{"execute executemany executescript exec_driver_sql query fetchval prepare unsafe statement unprepared " +
			"$executeRaw $executeRawUnsafe $queryRaw $queryRawUnsafe", query},
		{"deleteMany delete_many delete_all destroy_all delete del destroy truncate neq gt gte not " +
			"bulkDelete truncate_table update updateMany remove deleteAll execute clear", wipe},
		{"drop_all dropDatabase drop_database dropCollection drop_collection dropAllTables dropTable " +
			"dropTableIfExists dropSchema dropSchemaIfExists refreshDatabase drop_table drop_tables drop to_sql " +
			"sync synchronize flushall flushdb flushAll flushDb", drop},
		{"delete_bucket deleteBucket delete_table deleteTable delete_db_instance delete_db_cluster delete_stack " +
			"terminate_instances delete_collection deleteCollection recreate_collection delete_index deleteIndex " +
			"delete delete_dataset emptyBucket empty_bucket recursiveDelete emptyTrash batchDelete", deleteResource},
		{"add_argument add_subparsers add_parser set_defaults parse_args parse_known_args", declared},
		{"exec_command execCommand", overSSH},
		{"get_credentials get_frozen_credentials", cloudCredentials},
		{"to_csv to_excel to_parquet to_pickle", saveFrame},
	},
}

// discreet is a method of text that is not worked out, and gives too little of a secret to count.
func discreet(c *call) *value {
	if c.self.Known() && c.name != "keys" {
		return notModelled(c.name)
	}
	return unknown()
}

func itself(c *call) *value { return c.self }

// same returns its first argument, as str does.
func same(c *call) *value { return c.materialized(c.arg(0)) }

func (c *call) orZero(i int) *value {
	if c.arg(i).kind == null {
		return numberOf(0)
	}
	return c.arg(i)
}

// continued plays the function that is handed to then, forEach and their kin. One that is
// handed to anything else, such as a route or a test's hook, may never run.
func continued(c *call) *value {
	next := c.callback()
	switch {
	case next == nil && c.name == "then" && len(c.args) > 0:
		return c.callWith(c.args[0], c.self)
	case next == nil:
		return nil
	case c.name == "then":
		return c.callWith(next, c.self)
	case c.name == "catch":
		c.maybe(func() { c.callWith(next, unknown()) })
	case phrase.Has("forEach map each", c.name):
		return mapped(c.with(next))
	case !phrase.Has("on once", c.name) || phrase.Has("data end line close open connect finish exit", c.arg(0).Text):
		c.callWith(next, c.self)
	}
	return c.self
}

// methodTables has the methods of each kind of value. Languages share them, since their names seldom clash.
type methodTables struct {
	text, list, dict, path, file, pattern, connection table
	// These are known by their names alone. One of the first acts only if it is given SQL, a secret or a git client.
	any, acting table
}

// of returns the methods of a kind of value, in the order in which they are tried.
func (m *methodTables) of(k kind) (own, shared table) {
	switch k {
	case class, dict, environment, document:
		return m.dict, nil
	case list:
		return m.list, nil
	case pathName:
		return m.path, m.text
	case file:
		return m.file, m.text
	case text, number:
		return m.text, nil
	case pattern:
		return m.pattern, nil
	case connection:
		return m.connection, nil
	}
	return nil, nil
}

func (r *reader) method(c *call) *value {
	self := c.self
	if self.name == "super" {
		c.self = r.lookup("self")
	}
	switch own := self.fields[c.name]; {
	case self.module != nil && c.name == "then":
		return continued(c)
	case self.kind == named:
		c.self = nil
		return r.apply(r.member(self, c.name), c)
	case self.kind == function: // call, apply or bind
		if c.self = nil; r.is(effect.JavaScript) {
			c.args = c.from(1)
		}
		return r.apply(self, c)
	case own != nil && own.closure == nil && self.kind == class && r.is(effect.Ruby):
		return own
	case own != nil && (own.closure != nil || own.kind == class):
		return r.apply(own, c)
	case self.kind == class && c.name == "new":
		return r.apply(self, c)
	}
	do := r.methodOf(self, c.name)
	if do == nil {
		return r.anyMethod(self, c)
	}
	r.spent += (len(self.Text) >> 10) + (len(self.items) >> 4)
	return c.givenGaps(do(c))
}

// methodOf finds a method in the tables for a value's kind, or returns nil.
func (r *reader) methodOf(self *value, name string) action {
	own, shared := r.methods.of(self.kind)
	tables := []table{own, shared, nil, nil}
	if self.kind == text && self.hasGap() { // it may stand for a list
		tables[2] = r.methods.list
	}
	// It may stand for a path too, as may an argument that a parser was told to make one of.
	if self.kind == text && (self.hasGap() || self.Known()) && !r.is(effect.JavaScript) {
		tables[3] = r.methods.path
	}
	for _, methods := range tables {
		if do := methods.find(name); do != nil {
			return do
		}
	}
	return nil
}

// anyMethod plays a method that is known by its name alone, whatever it is called on.
// An action there returns nil if the call is not what it looks for.
func (r *reader) anyMethod(callee *value, c *call) *value {
	for _, do := range slices.Concat(r.methods.any.index()[c.name], r.methods.acting.index()[c.name]) {
		if result := do(c); result != nil {
			return result
		}
	}
	if result := service(c); result != nil {
		return result
	}
	r.handedOn(c.self, c)
	switch self := c.self; {
	case self.kind == database, phrase.Has("freeze dup", c.name):
		return self
	case strings.HasPrefix(c.name, "is") || strings.HasSuffix(c.name, "?"):
	case self.kind == list && self.walk == nil, self.kind == text && self.hasGap() && c.with(c.args...).callback() != nil:
		return r.unlistedOnList(c)
	case self.kind == dict:
		self.partial = true
	case self.kind == text && self.Dyed() > 0 && !self.Known():
		return unknownFrom(self)
	case self.kind == text && self.Known():
		return notModelled(c.name, self)
	case self.hasGap() && self.kind != named:
		return unknownFrom(self)
	}
	return r.unfollowed(callee, c)
}

// unlistedOnList plays a method of a list that the table lacks. It may call a function with any of the items.
func (r *reader) unlistedOnList(c *call) *value {
	gap := notModelled(c.name)
	if c.self.partial && !c.self.hasGap() && len(c.self.items) == 0 {
		return unknown()
	}
	if each := c.callback(); each != nil {
		r.repeatInOutline(gap, func() { r.callWith(each, anyOf(c.self.items).withGapsOf(gap)) })
	}
	c.self.partial = true
	return gap
}
