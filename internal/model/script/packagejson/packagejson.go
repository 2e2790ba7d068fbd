// Package packagejson plays the scripts of a package.json or composer.json, and the tasks of a deno.json.
package packagejson

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/forestall/forestall/internal/effect"
	"github.com/forestall/forestall/internal/model/windows"
)

// running is a variable that lists the scripts under way, so that none is entered twice.
const running = "npm_lifecycle_running"

type manifest struct {
	Name    any `json:"name"`
	Version any `json:"version"`
	Config  any `json:"config"`
	// A script is a command, a list of commands, or an object with a "command".
	Scripts map[string]any `json:"scripts"`
	Tasks   map[string]any `json:"tasks"`
}

// Play plays a script with its pre and post scripts. The command's arguments are the file's path,
// the script's name or a pattern of names, and its arguments. OK is No only if there is no such script.
func Play(host effect.Host, source effect.Value, cmd effect.Cmd) effect.Result {
	m, err := parse(source.Text)
	switch {
	case len(cmd.Args) < 2:
		return effect.Result{OK: effect.No}
	case err != nil && source.Known() && strings.HasPrefix(path.Base(cmd.Args[0].Text), "deno."):
		// Deno takes more than JSON. The others fail here too.
		return effect.Result{Out: effect.GiveUp(host, path.Base(cmd.Args[0].Text)+" could not be parsed")}
	case err != nil:
		return effect.Result{OK: effect.No}
	}
	file, wanted := cmd.Args[0].Text, cmd.Args[1].Text
	cmd.Env = cmd.Env.With("INIT_CWD", cmd.Dir)
	cmd.Dir = effect.Text(path.Dir(file))

	var outs []effect.Value
	for _, name := range m.matching(wanted) {
		steps := []string{"pre" + name, name, "post" + name}
		if cmd.Env.Get("npm_config_ignore_scripts").Text == "true" {
			steps = []string{name}
		}
		for _, step := range steps {
			args := effect.Texts("sh")
			if step == name {
				args = append(args, cmd.Args[2:]...)
			}
			result := m.play(host, file, step, cmd.With(args...))
			if outs = append(outs, result.Out); result.OK == effect.No {
				break
			}
		}
	}
	if outs == nil {
		return effect.Result{OK: effect.No}
	}
	return effect.Result{Out: effect.Concat(outs...)}
}

func parse(text string) (manifest, error) {
	bare := make([]byte, 0, len(text))
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "//") {
			bare = append(bare, line...)
		}
	}
	var m manifest
	err := json.Unmarshal(bare, &m, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if m.Scripts == nil {
		m.Scripts = m.Tasks
	}
	return m, err
}

func (m manifest) matching(pattern string) []string {
	if _, ok := m.Scripts[pattern]; ok {
		return []string{pattern}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.Scripts)), func(name string) bool {
		ok, _ := path.Match(pattern, name) // a bad pattern matches nothing
		return !ok
	})
}

func (m manifest) play(host effect.Host, file, name string, cmd effect.Cmd) effect.Result {
	script := command(m.Scripts[name])
	under, mark := cmd.Env.Get(running).Text, file+" "+name+"\n"
	if script == "" || strings.Contains(under, mark) {
		return effect.Result{}
	}
	cmd.Env = m.variables(cmd.Env, script).With("npm_lifecycle_event", effect.Text(name))
	cmd.Env = cmd.Env.With(running, effect.Text(under+mark))
	return windows.System(host, effect.Text(script), cmd)
}

// command is a script as one line of shell.
func command(script any) string {
	switch script := script.(type) {
	case string:
		rest, special := strings.CutPrefix(script, "@")
		if special && !strings.HasPrefix(rest, "php ") && !strings.HasPrefix(rest, "composer ") {
			return "composer " + rest
		}
		return rest
	case []any:
		var steps []string
		for _, step := range script {
			steps = append(steps, command(step))
		}
		return strings.Join(steps, "\n")
	case map[string]any:
		return command(script["command"])
	}
	return ""
}

// variables sets those of npm's variables that a script mentions, which must not be taken as empty.
func (m manifest) variables(env effect.Env, script string) effect.Env {
	if !strings.Contains(script, "npm_") {
		return env
	}
	config, _ := m.Config.(map[string]any)
	for name := range strings.FieldsFuncSeq(script, func(r rune) bool {
		return strings.ContainsRune(" \t\n$%{}:/\"'-.;&|()=", r)
	}) {
		if !strings.HasPrefix(name, "npm_") {
			continue
		}
		field := config[strings.TrimPrefix(name, "npm_package_config_")]
		switch name {
		case "npm_package_name":
			field = m.Name
		case "npm_package_version":
			field = m.Version
		}
		value := effect.Unknown()
		if text, ok := field.(string); ok {
			value = effect.Text(text)
		}
		env = env.With(name, value)
	}
	return env
}
