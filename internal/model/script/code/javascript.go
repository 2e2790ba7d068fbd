package code

import (
	"strings"

	"github.com/forestall/forestall/internal/effect"
)

// A name in this table also stands for its twin that ends in Sync.
var javaScript = language{
	lang:         effect.JavaScript,
	operators:    "in of as satisfies instanceof typeof",
	noise:        "async await new void static public private protected readonly abstract",
	sourceFolder: "src",
	functions: table{
		{"console.log console.info console.error console.warn console.debug console.dir console.table", printLine},
		{"String util.inspect util.promisify structuredClone Object.freeze Promise.resolve Promise.all " +
			"drizzle-orm.sql drizzle-orm.sql.raw", same},
		{"Boolean", truth},
		{"Array.isArray", isArray},
		{"Set", toList},
		{"Array", notWorkedOut},
		{"Array.from", arrayFrom},
		{"Number parseInt", toNumber},
		{"Object.keys Object.values Object.entries Object.assign", ofDict},
		{"Object.fromEntries Map", copyDict},
		{"JSON.parse", parseJSON},
		{"JSON.stringify", toJSON},
		{"yaml.parse js-yaml.load", parseYAML},
		{"yaml.stringify js-yaml.dump", dumpDocument},
		{"RegExp", compiled},
		{"btoa encodeURIComponent URLSearchParams", encoded},
		{"atob Buffer.from", decoded},

		{"path.join path.normalize", pathJoin},
		{"path.resolve fs.realpath", absolute},
		{"path.relative", relative},
		{"path.dirname", dirName},
		{"path.basename", baseName},
		{"path.extname", extension},
		{"URL", newURL},
		{"url.fileURLToPath", func(c *call) *value {
			return c.arg(0).like(strings.TrimPrefix(c.arg(0).Text, "file://"))
		}},
		{"url.pathToFileURL", func(c *call) *value { return joined([]*value{plain("file://"), absolute(c)}, "") }},
		{"fs.stat fs.lstat", newPath},
		{"os.tmpdir", tempRoot},
		{"process.cwd Deno.cwd", workingFolder},
		{"fs.exists fs.pathExists", exists},
		{"fs.readdir Deno.readDir", listFolder},
		{"minimatch minimatch.minimatch path.matchesGlob", func(c *call) *value { return fits(c.arg(0), c.arg(1)) }},
		{"glob glob.sync glob.glob fs.glob fast-glob fast-glob.sync globby globby.globby tinyglobby.glob", glob},

		{"fs.readFile Deno.readTextFile Deno.readFile", readFile},
		{"fs.readJson fs.readJSON", readJSON},
		{"minimist mri util.parseArgs", parseLoosely},
		{"dotenv.parse util.parseEnv", dotenvParse},
		{"process.exit Deno.exit", exit},
	},
	effects: table{
		{"require import module.createRequire()", func(c *call) *value { return c.require(c.arg(0)) }},
		{"Bun.file", newPath},
		{"os.homedir", home},
		{"process.chdir Deno.chdir", changeFolder},
		{"fs.mkdtemp Deno.makeTempDir", tempFolder},
		{"fs.open fs.createReadStream", open},
		{"fs.createWriteStream", writeStream},
		{"fs.writeFile fs.appendFile fs.truncate fs.outputFile fs.writeJson fs.writeJSON fs.outputJson " +
			"Bun.write Deno.writeTextFile Deno.writeFile", writeFile},
		{"fs.rm fs.rmdir fs.unlink Deno.remove", remove},
		{"fs.remove", removeTree},
		{"fs.emptyDir", emptyFolder},
		{"rimraf rimraf.sync rimraf.rimraf del del.sync del.delete del.deleteAsync", removeMatches},
		{"fs.rename fs.move Deno.rename", move},
		{"fs.copyFile fs.cp fs.copy Deno.copyFile", copyFile},
		{"fs.symlink", link},
		{"fs.mkdir fs.ensureDir Deno.mkdir", makeFolder},
		{"fs.chmod", changeMode},

		{"dotenv.config process.loadEnvFile", loadDotenv},
		{"Object.defineProperty", defineProperty},
		{"child_process.exec child_process.execFile child_process.spawn Bun.spawn Deno.Command " +
			"execa execa.execa execa.execaCommand shelljs.exec", spawn},
		{"shelljs.rm shelljs.mv shelljs.cp shelljs.cat", func(c *call) *value { return c.program(c.name) }},
		{"$ Bun.$ zx.$ execa.$", taggedShell},
		{"eval Function vm.runInThisContext vm.runInNewContext", evaluate},
		{"process.kill", kill},
		{"ssh2.Client().exec", overSSH},
		{"drizzle-seed.reset", wipeAll},

		{"fetch node-fetch https.get http.get axios axios.get axios.post axios.put axios.patch axios.delete", fetch},
		{"https.request http.request net.connect net.createConnection WebSocket", dial},
		{
			"better-sqlite3 sqlite.Database bun:sqlite bun:sqlite.Database sqlite3.Database sqlite3.verbose().Database",
			connect,
		},
	},
}

// typeOf is the operator. Knowing it keeps a walk over data from taking every branch at every level.
func typeOf(v *value) *value {
	switch {
	case v.isContainer():
		return plain("object")
	case v.kind == text && !strings.HasPrefix(v.Text, effect.Hole):
		return plain("string")
	case v.kind == number:
		return plain("number")
	case v.kind == boolean:
		return plain("boolean")
	}
	return unknown().withGapsOf(v)
}

func arrayFrom(c *call) *value {
	items := toList(c)
	if c.arg(0).kind == dict && c.arg(0).fields["length"] != nil {
		items = c.counted(numberOf(0), c.arg(0).field("length"), nothing())
	} else if c.arg(0).kind == dict { // a Map
		items = pairs(&call{reader: c.reader, self: c.arg(0)})
	}
	if len(c.args) == 1 {
		return items
	}
	return mapped(&call{reader: c.reader, self: items, args: c.from(1)})
}

func isArray(c *call) *value {
	if !typeOf(c.arg(0)).Known() {
		return unknown()
	}
	return truthOf(effect.Sure(c.arg(0).kind == list))
}
