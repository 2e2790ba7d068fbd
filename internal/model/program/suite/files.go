package suite

import (
	"path"
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/effect"
	"github.com/forestall/forestall/internal/model/program/connection"
	"github.com/forestall/forestall/internal/model/resource"
)

const (
	testWords = "test tests spec specs e2e conftest integration fixtures cypress"
	notSource = "node_modules vendor dist build target out coverage venv env site-packages __pycache__ testdata bin obj"
)

// A reach bounds a search for tests.
type reach struct{ folders, files int }

// Where no variable names a database elsewhere, only a test that spells one out could matter.
var wide, narrow = reach{folders: 3000, files: 2000}, reach{folders: 8, files: 12}

func (r *run) text(file string) string {
	text, read := r.texts[file]
	if !read {
		text = r.Glance(file).Text
		if path.Base(file) == "pyproject.toml" { // of which only pytest's own table says anything of tests
			_, text, _ = strings.Cut(text, "[tool.pytest")
			text, _, _ = strings.Cut(text, "\n[")
		}
		r.texts[file] = text
	}
	return text
}

func (r *run) isFile(name string) bool {
	file := r.Stat(name)
	return file.Exists == effect.Yes && !file.IsDir()
}

func (r *run) isSource(name string) bool {
	return slices.ContainsFunc(strings.Fields(r.endings), func(end string) bool { return strings.HasSuffix(name, end) })
}

func (r *run) isTest(file string) bool {
	return phrase.HasAny(testWords, resource.Words(strings.TrimPrefix(file, r.Dir.Text)))
}

// setUpFiles returns the runner's configuration, and the sources that this names.
func (r *run) setUpFiles() (files []string) {
	for _, named := range r.Values("configuration", "require", "r") {
		files = append(files, path.Clean(r.Path(named).Text))
	}
	for pattern := range strings.FieldsSeq(r.setUp) {
		for _, match := range r.Glob(r.Dir.Text, pattern) {
			files = append(files, match.Text)
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return !r.isFile(file) })
	for _, file := range files {
		for _, named := range r.imports(file) {
			if r.isTest(named) || strings.Contains(strings.ToLower(path.Base(named)), "setup") {
				files = append(files, named)
			}
		}
	}
	return files
}

// imports returns the project's own sources that a file names.
func (r *run) imports(file string) (found []string) {
	for line := range connection.Lines(r.text(file)) {
		var stems []string
		if verb, rest, _ := strings.Cut(line, " "); path.Ext(file) == ".py" && phrase.Has("from import", verb) {
			module, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(rest), ".", "/"), " ")
			stems = []string{path.Dir(file) + "/" + module, r.Dir.Text + "/" + module, r.Dir.Text + "/src/" + module}
		}
		for text := range connection.Quoted(line) {
			switch first, rest, _ := strings.Cut(text, "/"); {
			case strings.ContainsAny(text, "* ") || rest == "":
			case phrase.Has("@ ~ <rootDir>", first):
				stems = append(stems, r.Dir.Text+"/"+rest, r.Dir.Text+"/src/"+rest)
			case phrase.Has(". .. src "+testWords, first):
				stems = append(stems, path.Dir(file)+"/"+text)
			}
		}
		for _, stem := range stems {
			if source := r.sourceAt(path.Clean(stem)); source != "" {
				found = append(found, source)
			}
		}
	}
	return found
}

func (r *run) sourceAt(stem string) string {
	if r.isSource(stem) && r.isFile(stem) {
		return stem
	}
	bases, endings := []string{strings.TrimSuffix(stem, ".js")}, strings.Fields(r.endings)
	if r.Stat(stem).IsDir() {
		bases = append(bases, stem+"/index", stem+"/__init__")
	}
	for _, base := range bases {
		for _, ending := range endings[:min(2, len(endings))] {
			if r.isFile(base + ending) {
				return base + ending
			}
		}
	}
	return ""
}

// testFiles returns the tests that the operands name, by path or by part of a name, or else all of them.
func (r *run) testFiles(within reach) (files []string) {
	var folders, filters []string
	for _, operand := range r.Operands {
		name, _, _ := strings.Cut(strings.TrimSuffix(operand.Text, "..."), ":")
		switch file := path.Clean(r.Path(effect.Text(name)).Text); {
		case r.isFile(file):
			files = append(files, file)
		case r.Stat(file).IsDir():
			folders = append(folders, file)
		case r.isSource(name):
			filters = append(filters, path.Base(name))
		}
	}
	if folders == nil && (files == nil || filters != nil) {
		folders = []string{r.Dir.Text}
	}
	for listed := 0; len(folders) > 0 && listed < within.folders && len(files) < within.files && r.Step(); listed++ {
		folder := folders[0]
		folders = folders[1:]
		for _, entry := range r.List(folder) {
			switch name := folder + "/" + entry.Name; {
			case !entry.Type.IsDir():
				if r.isSource(name) && r.isTest(name) && (filters == nil || slices.Contains(filters, entry.Name)) {
					files = append(files, name)
				}
			case entry.Name[0] == '.' || phrase.Has(notSource, entry.Name):
			case r.isTest(name):
				folders = slices.Insert(folders, 0, name)
			default:
				folders = append(folders, name)
			}
		}
	}
	return files[:min(len(files), within.files)]
}

// conftests returns the files in which pytest looks for the fixtures of some tests.
func (r *run) conftests(tests []string) (files []string) {
	if r.endings != Python.endings {
		return nil
	}
	seen := map[string]bool{}
	for _, test := range tests {
		for dir := path.Dir(test); len(dir) > len(r.Dir.Text) && !seen[dir]; dir = path.Dir(dir) {
			if seen[dir] = true; r.isFile(dir + "/conftest.py") {
				files = append(files, dir+"/conftest.py")
			}
		}
	}
	return files
}
