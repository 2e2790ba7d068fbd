package code

import (
	"slices"

	"github.com/forestall/forestall/internal/effect"
)

var ruby = language{
	lang:         effect.Ruby,
	operators:    "and or not in",
	pathVariable: "RUBYLIB",
	sourceFolder: "lib",
	functions: table{
		{"puts p pp warn", printLine},
		{"print printf", printText},
		{"JSON.parse JSON.load", parseJSON},
		{"JSON.generate JSON.pretty_generate JSON.dump", toJSON},
		{"Base64.encode64 Base64.strict_encode64", encoded},

		{"File.join", pathJoin},
		{"File.expand_path", func(c *call) *value { return absolute(c.with(append(c.from(1), expandHome(c))...)) }},
		{"File.dirname", dirName},
		{"File.exist? File.file? File.directory? Dir.exist?", exists},
		{"Pathname Pathname.new", newPath},
		{"Dir.home", home},
		{"Dir.pwd Pathname.pwd", workingFolder},
		{"Dir.chdir FileUtils.cd FileUtils.chdir", changeFolder},
		{"Dir.tmpdir", tempRoot},
		{"Dir.mktmpdir", tempFolder},
		{"Dir.glob", glob},
		{"Pathname.glob Find.find Dir.children Dir.entries Dir.each_child Dir.foreach File.basename File.extname " +
			"Shellwords.escape Base64.decode64 format sprintf at_exit", notWorkedOut},

		{"File.read File.binread IO.read URI.open Net.HTTP.get", readFile},
		{"URI URI.parse", same},
		{"File.readlines File.foreach IO.readlines IO.foreach", readLines},
		{"File.open File.new open", open},
		{"File.write File.binwrite File.truncate IO.write FileUtils.touch", writeFile},
		{"File.delete File.unlink", removeEach},
		{"FileUtils.rm FileUtils.rm_f FileUtils.remove_file", remove},
		{"FileUtils.rm_rf FileUtils.rm_r FileUtils.rmtree FileUtils.remove_dir FileUtils.remove_entry " +
			"FileUtils.remove_entry_secure", removeTree},
		{"File.rename FileUtils.mv FileUtils.move", move},
		{"FileUtils.cp FileUtils.cp_r FileUtils.copy", copyFile},
		{"Dir.mkdir FileUtils.mkdir_p", makeFolder},

		{"Dotenv.load", loadDotenv},
		{"system exec spawn", system},
		{"IO.popen Open3.capture2 Open3.capture2e Open3.popen3 Open3.capture3", shellOutput},
		{"include extend", func(c *call) *value { c.wildcards = append(c.wildcards, c.arg(0).name); return nothing() }},
		{"eval", evaluate},
		{"require require_relative load", include},
		{"exit abort", exit},
		{"SQLite3.Database.new SQLite3.Database.open", connect},
	},
}

// bindRubyExtras names what Ruby passes without a parameter, and returns the arguments with
// a lone list spread over several.
func (r *reader) bindRubyExtras(f *closure, args []*value) []*value {
	switch {
	case len(args) == 0:
	case args[len(args)-1].kind == function:
		r.scope.set("yield", args[len(args)-1])
	case len(f.parameters) == 0:
		r.scope.set("_1", args[0])
		r.scope.set("it", args[0])
	case len(args) == 1 && args[0].kind == list && len(f.parameters) > 1:
		return args[0].items
	}
	return args
}

// rubyBlock makes a function of "{ |parameters| body }".
func (r *reader) rubyBlock(block node) *value {
	parameters, body := []node(nil), trimmed(block.kids)
	if at(body, 0).is(operator, "|") {
		parameters, body, _ = cut(body[1:], operator, "|")
	}
	return r.close(parameters, body)
}

// symbolBlock makes a function of &:method.
func (r *reader) symbolBlock(method string) *value {
	it := []node{{kind: word, text: "it"}}
	return r.close(it, slices.Concat(it, []node{{kind: operator, text: "."}, {kind: word, text: method}}))
}
