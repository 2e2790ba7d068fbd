package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/forestall/forestall/tools/scratch"
)

// A job lays out n units of work in a project, and returns the program that does them.
type job func(b *bench, home *scratch.Home, n int) (entrant, error)

// tenfold sets a job of the usual size against one ten times as large. Linear growth keeps the ratio at ten or less.
func tenfold(usual int, units string, lay job) func(*bench) (contest, error) {
	return func(b *bench) (contest, error) {
		c := contest{work: "usual size and ten times that"}
		for _, n := range []int{b.scaled(usual), 10 * b.scaled(usual)} {
			home, err := b.newProject()
			if err != nil {
				return contest{}, err
			}
			e, err := lay(b, home, n)
			if err != nil {
				return contest{}, err
			}
			e.name, e.home = fmt.Sprintf("%d %s", n, units), home
			c.entrants = append(c.entrants, e)
		}
		return c, nil
	}
}

// reports accepts a run that found the token which the job planted at the very end of its input.
func reports(token string) judge {
	return func(o outcome) (bool, error) {
		if o.status > 1 || !o.says("*"+token[len(token)-4:]) {
			return false, o.unexpected()
		}
		return false, nil
	}
}

// replay writes transcripts of 200 calls each, every call with 2 KiB of output.
func (b *bench) replay(home *scratch.Home, calls int) (entrant, error) {
	code, err := goSource(1 << 20)
	if err != nil {
		return entrant{}, err
	}
	token := scratch.Token()
	for first := 0; first < calls; first += 200 {
		session := fmt.Sprint("session-", first)
		var transcript []byte
		add := func(role string, block object) {
			transcript = append(transcript, jsonLine(object{
				"type": role, "cwd": home.Project, "sessionId": session, "timestamp": "2026-01-01T12:00:00.000Z",
				"message": object{"role": role, "content": []object{block}},
			})...)
		}
		for i := first; i < min(first+200, calls); i++ {
			id, output := fmt.Sprint("toolu_", i), code[i%512*2048:][:2048]
			if i == calls-1 {
				output = token
			}
			add("assistant", object{
				"type": "tool_use", "id": id, "name": "Bash", "input": object{"command": b.command(home, i)},
			})
			add("user", object{"type": "tool_result", "tool_use_id": id, "content": output})
		}
		if err := home.Write(map[string]string{"~/transcripts/" + session + ".jsonl": string(transcript)}); err != nil {
			return entrant{}, err
		}
	}
	return entrant{
		argv: []string{b.program("forestall"), "replay", home.Path("~/transcripts")}, judge: reports(token),
	}, nil
}

// log asks for the last few entries of a journal that holds one stop many times over.
func (b *bench) log(home *scratch.Home, entries int) (entrant, error) {
	const journal = "~/.local/state/forestall/journal.jsonl"
	stop := b.forestallHook(home, always(payload(home, bashEvent("git reset --hard"))), names("app.js"))
	if _, _, err := stop.run(0); err != nil {
		return entrant{}, err
	}
	entry, err := os.ReadFile(home.Path(journal))
	err = errors.Join(err, home.Write(map[string]string{journal: strings.Repeat(string(entry), entries)}))
	lists := func(o outcome) (bool, error) {
		_, err := names("git reset")(o)
		return false, err
	}
	return entrant{argv: []string{b.program("forestall"), "log", "-n", "5"}, judge: lists}, err
}

// env has the hook check a call after each change of a .env, so that it must learn the values anew.
func (b *bench) env(home *scratch.Home, values int) (entrant, error) {
	var text []byte
	for i := range values {
		text = fmt.Appendf(text, "K%d_TOKEN=%s\n", i, rand.Text())
	}
	hook := b.forestallHook(home, always(payload(home, bashEvent("ls"))), silent)
	hook.reset = func() error { return home.Write(map[string]string{".env": string(text)}) }
	return hook, nil
}

// history adds commits that each rewrite one of 200 files with 4 KiB of code.
func (b *bench) history(home *scratch.Home, commits int) (entrant, error) {
	code, err := goSource(4 << 20)
	if err != nil {
		return entrant{}, err
	}
	token, random := scratch.Token(), seeded()
	stream := []byte("reset refs/heads/main\nfrom refs/heads/main^0\n")
	for i := range commits {
		content := code[random.IntN(len(code)-4096):][:4096]
		if i == commits-1 {
			content = token
		}
		stream = fmt.Appendf(stream, "commit refs/heads/main\ncommitter Test <test@example.com> %d +0000\ndata 7\nChange\n",
			1_700_000_000+i)
		stream = fmt.Appendf(stream, "M 644 inline lib/f%d.go\ndata %d\n%s\n", i%200, len(content), content)
	}
	load := home.Command("git", "fast-import", "--quiet")
	load.Stdin, load.Stderr = bytes.NewReader(stream), os.Stderr
	return entrant{argv: []string{b.program("forestall"), "scan", "--history"}, judge: reports(token)}, load.Run()
}

// undo has the hook save a folder of untracked files, then removes it, before each round.
func (b *bench) undo(home *scratch.Home, n int) (entrant, error) {
	code, err := goSource(4096)
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("drafts/d%d/f%d.txt", i/20, i)] = fmt.Sprint(i, code)
	}
	hook := b.forestallHook(home, always(payload(home, bashEvent("rm -rf drafts"))), names("drafts"))
	return entrant{
		argv: []string{b.program("forestall"), "undo"},
		reset: func() error {
			if err := home.Write(files); err != nil {
				return err
			}
			_, _, err := hook.run(0)
			return errors.Join(err, os.RemoveAll(home.Path("drafts")))
		},
		judge: func(o outcome) (bool, error) {
			for name, want := range files {
				if got, _ := os.ReadFile(home.Path(name)); string(got) != want {
					return false, fmt.Errorf("%s did not come back: %w", name, o.unexpected())
				}
			}
			return exits(0)(o)
		},
	}, err
}

func (b *bench) api(home *scratch.Home, checks int) (entrant, error) {
	var commands []string
	for i := range checks {
		commands = append(commands, b.command(home, i))
	}
	input := always([]byte(strings.Join(commands, "\x00")))
	return entrant{argv: []string{b.program("api")}, input: input, judge: exits(0)}, b.build("./bench/api")
}

// callbacks has an SDK package's driver hand one ordinary call to its callback over and over.
func callbacks(interpreter, driver string) job {
	return func(b *bench, home *scratch.Home, times int) (entrant, error) {
		// A version manager's shim needs the user's environment, so ask it for the real program.
		if interpreter == "python3" {
			path, err := exec.Command(interpreter, "-c", "import sys; print(sys.executable, end='')").Output()
			if err != nil {
				return entrant{}, err
			}
			interpreter = string(path)
		}
		home.Env = append(home.Env, "PYTHONPATH="+filepath.Join(b.checkout, "sdk/python/src"))
		return entrant{
			argv:  []string{interpreter, filepath.Join(b.checkout, driver), b.program("forestall"), strconv.Itoa(times)},
			input: always(payload(home, bashEvent("git log --oneline | head -5"))),
			judge: exits(0),
		}, nil
	}
}
