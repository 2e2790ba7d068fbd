package code

import (
	"cmp"

	"github.com/forestall/forestall/internal/effect"
)

var php = language{
	lang:      effect.PHP,
	operators: "and or as",
	noise:     "new public private protected static final readonly fn",
	functions: table{
		{"echo print printf", printText},
		{"print_r var_dump var_export", printLine},
		{"readfile", func(c *call) *value { return printText(c.with(readFile(c))) }},
		{"sprintf", sprintf},
		{"escapeshellarg trim ltrim rtrim strtolower strtoupper explode implode str_replace preg_replace pathinfo " +
			"range basename base64_decode array_filter array_diff array_merge array_values opendir readdir " +
			"DirectoryIterator FilesystemIterator RecursiveDirectoryIterator RecursiveIteratorIterator", notWorkedOut},
		{"substr", func(c *call) *value {
			return c.slice(c.slice(c.arg(0), c.arg(1), nothing()), nothing(), c.arg(2))
		}},
		{"array_push", func(c *call) *value { return c.arg(0).cutShort(notModelled(c.name)) }},
		{"count strlen", length},
		{"define", func(c *call) *value { c.main.top.set(c.arg(0).Text, c.arg(1)); return nothing() }},
		{"array", (*call).collected},
		{"array_map", func(c *call) *value { return overList(c.with(c.callable(c.arg(0)), c.arg(1))) }},
		{"array_keys", func(c *call) *value { c.self = c.arg(0); return dictKeys(c) }},
		{"json_decode", parseJSON},
		{"json_encode", toJSON},
		{"base64_encode urlencode", encoded},

		{"dirname", dirName},
		{"realpath", absolute},
		{"getcwd", workingFolder},
		{"chdir", changeFolder},
		{"sys_get_temp_dir", tempRoot},
		{"file_exists is_file is_dir", exists},
		{"glob", glob},
		{"scandir", listFolder},

		{"file_get_contents fread fgets", readFile},
		{"file", readLines},
		{"parse_ini_file", dotenvValues},
		{"fopen", open},
		{"file_put_contents fwrite fputs", writeFile},
		{"unlink", remove},
		{"rename", move},
		{"copy", copyFile},

		{"getenv", getenv},
		{"system passthru", system},
		{"exec shell_exec popen", shellOutput},
		{"Artisan.call", func(c *call) *value { return system(c.with(joined([]*value{plain("artisan"), c.arg(0)}, " "))) }},
		{"eval", evaluate},
		{"require require_once include include_once", include},
		{"exit die", exit},
		{"SQLite3", connect},
		{"mysqli_query pg_query", sendQuery},
	},
}

// callable returns the function that PHP may give by its name.
func (r *reader) callable(v *value) *value {
	if v.kind == text {
		return r.lookup(v.Text)
	}
	return v
}

// sendQuery plays a function whose last argument is SQL.
func sendQuery(c *call) *value {
	c.self = unknown()
	return cmp.Or(query(c.with(c.from(max(0, len(c.args)-1))...)), unknown())
}
