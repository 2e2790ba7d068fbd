package suite

import (
	"path"
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/effect"
	"github.com/forestall/forestall/internal/model/program"
	"github.com/forestall/forestall/internal/model/program/connection"
	"github.com/forestall/forestall/internal/model/resource"
	"github.com/forestall/forestall/internal/policy/verdict"
)

// A run is one run of a project's tests.
type run struct {
	program.Call
	Kind
	texts    map[string]string // of the files that have been read
	shared   []string          // the files that every test loads
	settings connection.Settings
}

func (r *run) play() {
	r.Dir.Text = path.Clean(r.Dir.Text)
	r.shared = r.setUpFiles()
	r.settings = connection.Load(r.Call, r.envFiles()...).Merged()
	within := narrow
	if r.endings == PHP.endings || slices.ContainsFunc(r.settings.Variables(), func(name string) bool {
		return r.matters(r.first(name))
	}) {
		within = wide
	}
	tests := r.testFiles(within)
	r.shared = append(r.shared, r.conftests(tests)...)
	if r.endings == Java.endings && len(r.shared) == 0 && len(tests) > 0 {
		for _, file := range r.Glob(r.Dir.Text, "src/main/resources/application.*") {
			r.shared = append(r.shared, file.Text)
		}
	}
	for _, file := range slices.Concat(r.shared, tests) {
		if r.isManifest(file) {
			continue
		}
		if kind := r.emptiedBy(file, len(tests) <= narrow.files); kind != nothing && r.isUsed(file, tests) {
			if target, matters := r.target(file, kind); matters {
				name := strings.TrimPrefix(file, r.Dir.Text+"/")
				what := "run " + effect.Display(name) + ", which empties a database that is not kept for tests"
				r.Emit(effect.Destroy{Rule: verdict.DBTests, What: what, Target: target})
				return
			}
		}
	}
}

// emptiedBy returns what a file empties, itself or through a helper. Those of a few tests are followed unasked.
func (r *run) emptiedBy(file string, few bool) store {
	kind, helper := emptied(r, r.text(file))
	if kind != nothing || helper == "" && !few {
		return kind
	}
	defined := helper != "" &&
		phrase.Within(strings.ToLower("function"+helper+" def"+helper+" func"+helper+" const"+helper), squeezed(r.text(file)))
	for _, imported := range r.imports(file) {
		defines := helper != "" && strings.Contains(r.text(imported), helper)
		if defined = defined || defines; defines || r.isTest(imported) {
			if kind, _ = emptied(r, r.text(imported)); kind != nothing {
				return kind
			}
		}
	}
	if helper == "" || defined {
		return nothing
	}
	return tables // what cannot be found is taken at its word
}

// isManifest reports whether a file is about the whole project, so that its scripts and libraries say nothing of tests.
func (r *run) isManifest(file string) bool {
	return phrase.Has("package.json database.yml", path.Base(file))
}

// envFiles lists the files that the tests may load. One for tests is often there, and yet loaded by nothing.
func (r *run) envFiles() (files []string) {
	loadsTestEnv := r.loadsTestEnv
	for _, file := range r.shared {
		if path.Base(file) != "package.json" {
			files = append(files, connection.EnvFilesIn(r.text(file))...)
			loadsTestEnv = loadsTestEnv || phrase.Within(".env.test .env.$ loadEnv next/jest dotenv-flow", r.text(file))
		}
	}
	for i, file := range files {
		files[i] = path.Base(file)
	}
	if loadsTestEnv {
		files = append(files, ".env.test.local", ".env.test", ".env.testing")
	}
	files = append(files, ".env", ".env.local")
	// Many loaders also look in the folders above, as far as the repository's top.
	for up := ""; len(up) < len("../../../") && r.Stat(r.Dir.Text+"/"+up+".git").Exists == effect.No; {
		up += "../"
		files = append(files, up+".env")
	}
	return files
}

// isUsed reports whether the tests would run what a file holds, which they need not for pytest's fixtures.
func (r *run) isUsed(file string, tests []string) bool {
	text := r.text(file)
	if path.Base(file) != "conftest.py" || !strings.Contains(text, "fixture") || phrase.Within("autouse pytest_", text) {
		return true
	}
	for line := range connection.Lines(text) {
		if _, signature, defines := strings.Cut(line, "def "); defines {
			fixture, _, _ := strings.Cut(signature, "(")
			if slices.ContainsFunc(tests, func(test string) bool {
				return test != file && slices.Contains(connection.Identifiers(r.text(test)), fixture)
			}) {
				return true
			}
		}
	}
	return false
}

func (r *run) first(variable string) connection.Address {
	if found := r.settings.Addresses(variable); len(found) > 0 {
		return found[0]
	}
	return ""
}

// matters reports whether a database is known to be one that tests should leave alone.
func (r *run) matters(a connection.Address) bool {
	target := a.Target()
	host := resource.ParseAddress(target).Host
	switch {
	case a.Embedded(), isForTests(target):
		return false
	case target == "":
		return a != "" && resource.Production(r.Env.Get(connection.StageVariable).Text)
	case resource.Production(target):
		return true
	}
	return !a.Local() && strings.Contains(host, ".") // a bare name is that of a container
}

func isForTests(target string) bool {
	return phrase.HasAny("test tests testing testdb ci e2e", resource.Words(target))
}

// target finds the database that a file empties: in what it and the set-up say, or else in what they import.
func (r *run) target(file string, kind store) (target string, matters bool) {
	if kind == laravel {
		return r.laravelTarget()
	}
	near := append(slices.DeleteFunc(slices.Clone(r.shared), r.isManifest), file)
	if named := connection.EnvFilesIn(r.text(file)); named != nil {
		defer func(outer connection.Settings) { r.settings = outer }(r.settings)
		r.settings = connection.Load(r.Call, append([]string{path.Base(named[0])}, r.envFiles()...)...).Merged()
	}
	var found []connection.Address
	const deepest = 3
	for depth := 0; found == nil && depth < deepest; depth++ {
		var further []string
		for _, name := range near {
			if (depth == 0 || r.isTest(name)) && isolates(r.text(name)) {
				return "", false
			}
			found = append(found, ofKind(r.settings.In(r.text(name)), kind)...)
			further = append(further, r.imports(name)...)
		}
		slices.Sort(further)
		near = slices.Compact(further)
	}
	if found == nil {
		found = r.byDefault(kind)
	}
	// Where one of several is for tests, that is the one which they pick.
	if len(found) == 0 || slices.ContainsFunc(found, func(a connection.Address) bool { return !r.matters(a) }) {
		return "", false
	}
	return found[0].Target(), true
}

func (r *run) byDefault(kind store) (found []connection.Address) {
	if file := r.Dir.Text + "/config/database.yml"; r.settings.Get("DATABASE_URL") == "" && r.isFile(file) {
		return r.settings.In(connection.Section(r.text(file), "test"))
	}
	for _, name := range r.settings.Variables() {
		if strings.Contains(name, "REDIS") == (kind == redis) {
			found = append(found, r.first(name))
		}
	}
	return slices.DeleteFunc(found, func(a connection.Address) bool { return a == "" })
}

func ofKind(addresses []connection.Address, kind store) []connection.Address {
	return slices.DeleteFunc(addresses, func(a connection.Address) bool {
		return strings.HasPrefix(string(a), "redis") != (kind == redis)
	})
}

// laravelTarget is the app's own database, wherever that lies, unless the tests are given another.
func (r *run) laravelTarget() (target string, matters bool) {
	if connection.LaravelIsCached(r.Call) {
		return "", true
	}
	for _, file := range r.shared {
		for line := range connection.Lines(r.text(file)) {
			if strings.Contains(line, `name="DB_DATABASE"`) || strings.Contains(line, `name="DB_CONNECTION"`) {
				return "", false
			}
		}
	}
	file := connection.LaravelFile(r.Call, "testing")
	r.settings = connection.Load(r.Call, file)
	name, address := connection.Address(r.settings.Get("DB_DATABASE")), r.first("DB_HOST")
	switch {
	case name.InMemory() || isForTests(string(name)):
		return "", false
	case r.settings.Get("DB_CONNECTION") == "sqlite" && name == "":
		return r.Dir.Text + "/database/database.sqlite", file == ".env"
	}
	return address.Target(), r.matters(address) || file == ".env" && address != ""
}
