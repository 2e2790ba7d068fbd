package code

import (
	"cmp"
	"strings"

	"github.com/forestall/forestall/internal/effect"
)

var python = language{
	lang:         effect.Python,
	operators:    "and or not in is as",
	noise:        "async await assert",
	pathVariable: "PYTHONPATH",
	sourceFolder: "src",
	functions: table{
		{"print pprint.pprint pprint.pp rich.print click.echo click.secho typer.echo", printLine},
		{"str repr bytes os.fspath shlex.split shlex.quote textwrap.dedent copy.deepcopy copy.copy compile " +
			"asyncio.run contextlib.closing " +
			"sqlalchemy.text sqlalchemy.sql.text sqlalchemy.orm.Session vars " +
			"psycopg2.sql.SQL psycopg2.sql.Identifier psycopg.sql.SQL psycopg.sql.Identifier", same},
		{"len", length},
		{"bool", truth},
		{"list sorted set tuple reversed frozenset iter tqdm.tqdm rich.progress.track", toList},
		{"dict collections.OrderedDict", copyDict},
		{"enumerate", enumerate},
		{"zip", zip},
		{"range", pythonRange},
		{"int", toNumber},
		{"next", func(c *call) *value { return c.item(toList(c), numberOf(0)) }},
		{"functools.partial", partial},
		{"dataclasses.field pydantic.Field", fieldDefault},
		{"itertools.chain", notWorkedOut},
		{"atexit.register asyncio.to_thread", callFirst},
		{"threading.Thread multiprocessing.Process", callTarget},
		{"any all map filter", overList},
		{"json.load json.loads", parseJSON},
		{"json.dump json.dumps", dump},
		{"yaml.safe_load yaml.load", parseYAML},
		{"tomllib.load tomllib.loads toml.load configparser.ConfigParser", parseDocument},
		{"yaml.dump yaml.safe_dump toml.dump", dumpDocument},
		{"re.compile", compiled},
		{"re.search re.match re.fullmatch re.findall re.finditer", reSearch},
		{"re.sub", reSub},
		{"base64.b64encode codecs.encode base64.urlsafe_b64encode binascii.hexlify urllib.parse.quote " +
			"urllib.parse.urlencode", encoded},
		{"base64.b64decode base64.urlsafe_b64decode bytes.fromhex binascii.unhexlify zlib.decompress", decoded},

		{"pathlib.Path pathlib.PurePath pathlib.PosixPath os.stat", newPath},
		{"pathlib.Path.cwd os.getcwd", workingFolder},
		{"os.path.join", pathJoin},
		{"os.path.abspath os.path.realpath os.path.normpath", absolute},
		{"os.path.relpath", relative},
		{"os.path.dirname", dirName},
		{"os.path.basename", baseName},
		{"os.path.splitext", splitExtension},
		{"os.path.exists os.path.lexists os.path.isfile os.path.isdir os.path.islink", exists},
		{"os.listdir os.scandir", listFolder},
		{"os.path.getsize", func(c *call) *value { return c.sizeOf(c.arg(0)) }},
		{"os.walk", walkTree},
		{"glob.glob glob.iglob", glob},
		{"fnmatch.fnmatch fnmatch.fnmatchcase fnmatch.filter", fnmatch},
		{"tempfile.gettempdir", tempRoot},
		{"typer.Option typer.Argument", typerDefault},
		{"sys.exit exit quit os._exit", exit},
	},
	effects: table{
		{"open io.open codecs.open", open},
		{"pathlib.Path.home", home},
		{"os.chdir", changeFolder},
		{"os.path.expanduser os.path.expandvars", expandHome},
		{"tempfile.NamedTemporaryFile tempfile.mkstemp", tempFile},
		{"tempfile.mkdtemp tempfile.TemporaryDirectory", tempFolder},

		{"os.remove os.unlink", remove},
		{"shutil.rmtree aioshutil.rmtree distutils.dir_util.remove_tree", removeTree},
		{"os.rename os.replace os.renames shutil.move", move},
		{"shutil.copy shutil.copy2 shutil.copyfile shutil.copytree", copyFile},
		{"shutil.copyfileobj", func(c *call) *value { c.output(c.arg(1), c.arg(0).Value); return nothing() }},
		{"fileinput.input fileinput.FileInput", fileInput},
		{"os.truncate", writeFile},
		{"os.symlink", link},
		{"os.mkdir os.makedirs", makeFolder},
		{"os.chmod", changeMode},

		{"os.getenv", getenv},
		{"decouple.config", setting},
		{"typer.Typer() typer.run", runHandler},
		{"dotenv.load_dotenv", loadDotenv},
		{"dotenv.dotenv_values", dotenvValues},
		{"dotenv.set_key dotenv.unset_key", setKey},
		{"os.system os.execv os.execvp", system},
		{"os.kill", kill},
		{"os.popen subprocess.check_output subprocess.getoutput pexpect.run pexpect.spawn invoke.run", shellOutput},
		{
			"subprocess.run subprocess.call subprocess.check_call subprocess.Popen asyncio.create_subprocess_shell",
			spawn,
		},
		{"django.core.management.call_command", func(c *call) *value {
			return c.start(listOf(append([]*value{plain("manage.py")}, c.args...)...), false)
		}},
		{"fabric.Connection().run fabric.Connection().sudo", overSSH},
		{"keyring.get_password", helperSecret},
		{"asyncio.create_subprocess_exec", func(c *call) *value { return spawn(c.with(listOf(c.args...))) }},
		{"exec eval", evaluate},
		{"__import__ importlib.import_module", importModule},
		{"runpy.run_path runpy.run_module", runPython},
		{"getattr", func(c *call) *value { return c.member(c.arg(0), c.arg(1).Text) }},
		{"requests.get requests.post requests.put requests.patch requests.delete requests.request " +
			"httpx.get httpx.post httpx.put httpx.patch httpx.delete httpx.request " +
			"urllib.request.urlopen urllib.request.Request urllib2.urlopen", fetch},
		{"socket.socket socket.create_connection http.client.HTTPConnection http.client.HTTPSConnection", dial},
		{"urllib.request.urlretrieve", download},
		{"sqlite3.connect aiosqlite.connect duckdb.connect sqlalchemy.create_engine", connect},
	},
}

// callFirst plays a function that calls its first argument with the rest.
func callFirst(c *call) *value {
	if f := c.arg(0); f.kind != function && (f.kind != named || c.action(f.name) == nil) {
		return unknown()
	}
	return c.apply(c.arg(0), &call{reader: c.reader, args: c.from(1), named: c.named})
}

// callTarget plays a thread, which is taken to be started.
func callTarget(c *call) *value {
	callFirst(c.callOf(append([]*value{c.option("target")}, c.option("args").items...)...))
	return unknown()
}

// pooled plays the map and submit of a pool of threads or processes.
func pooled(c *call) *value {
	switch {
	case !strings.Contains(c.self.name, "Pool"):
		return nil
	case c.name == "submit":
		return callFirst(c)
	}
	return overList(c)
}

// fileInput reads lines. In place, what is printed goes to the file, which is not foreseen.
func fileInput(c *call) *value {
	c.args = flattened([]*value{c.arg(0, "files")})
	lines := readLines(c)
	if c.option("inplace").truth() != effect.Yes {
		return lines
	}
	writeFile(c.with(c.arg(0), unknown()))
	return unknown()
}

// saveFrame plays the methods by which pandas and its kin write a file.
func saveFrame(c *call) *value {
	if !isName(c.arg(0)) {
		return nil
	}
	return writeFile(c.with(c.arg(0), unknown()))
}

// partial makes a function that calls its first argument with the rest, and then with its own.
func partial(c *call) *value {
	bound := c.scope.inner()
	bound.set("f", c.arg(0))
	bound.set("first", listOf(c.from(1)...))
	defer c.within(bound)()
	bound.set("named", cmp.Or(c.named, newDict()))
	return c.run("lambda *rest: f(*first, *rest, **named)")
}
