// Command bench times forestall as whole processes, against a baseline and against other guards,
// and prints a Markdown table. Run it with `make bench`, and pass arguments in ARGS:
//
//	make bench ARGS='-commands mine.jsonl.gz -rounds 2000 commands scan'
//
// Everything runs in scratch home folders. The commands that it feeds to hooks are never run.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/forestall/forestall/tools/scratch"
)

// A row is one kind of work.
type row struct {
	name    string
	target  string
	rounds  int
	prepare func(*bench) (contest, error)
}

var rows = []row{
	{"commands", "median 1.4x, p99 10x", 1000, (*bench).ordinaryCommands},
	{"write-1m", "5x, 26 MiB", 100, largePayload(writeEvent, 1)},
	{"write-12m", "5x, 92 MiB", 20, largePayload(writeEvent, 12)},
	{"output-1m", "5x, 26 MiB", 100, largePayload(outputEvent, 1)},
	{"output-12m", "5x, 92 MiB", 20, largePayload(outputEvent, 12)},
	{"filter", "adds 3x", 200, (*bench).filterCost},
	{"filter-size", "10x, 200 MB/s", 10, tenfold(10, "MiB of output", (*bench).filterOutput)},
	{"scan", "3x", 20, (*bench).scan},
	{"reset", "2x", 20, inLargeRepository("git reset --hard", names("/m0/f"))},
	{"rm", "2x", 20, inLargeRepository("rm -rf packages/p0", names("/m0/f"))},
	{"search", "50 ms", 20, inLargeRepository("rg parser", silent)},
	{"commit", "1x", 20, inLargeRepository("git commit -am 'Mend the parser'", silent)},
	{"turn-30k", "1.5x", 20, turn(30_000)},
	{"turn-300k", "1.5x", 10, turn(300_000)},
	{"hooks-30k", "3x each", 100, laterHooks(30_000)},
	{"hooks-300k", "3x each", 20, laterHooks(300_000)},
	{"changes", "10x", 5, tenfold(200, "changed files", afterATurn("changes", "--diff"))},
	{"undo-turn", "10x", 5, tenfold(200, "changed files", afterATurn("undo", "--turn"))},
	{"log", "1x", 20, tenfold(2000, "entries in the journal", (*bench).log)},
	{"env", "10x", 10, tenfold(2000, "secrets in .env", (*bench).env)},
	{"replay", "10x", 5, tenfold(2000, "calls in transcripts", (*bench).replay)},
	{"history", "10x", 5, tenfold(500, "commits", (*bench).history)},
	{"undo", "10x", 5, tenfold(50, "files", (*bench).undo)},
	{"api", "10x", 5, tenfold(2000, "checks", (*bench).api)},
	{"typescript", "10x", 5, tenfold(200, "callbacks", callbacks("node", "sdk/typescript/build/test/bench.js"))},
	{"python", "10x", 5, tenfold(200, "callbacks", callbacks("python3", "sdk/python/tests/bench.py"))},
}

// A bench is what the rows share.
type bench struct {
	checkout string
	scratch  string
	scale    float64
	commands []string

	large map[int]*scratch.Home // the large repositories that rows have made, by size
}

func main() {
	b := bench{large: map[int]*scratch.Home{}}
	commands := flag.String("commands", "bench/testdata/commands.txt",
		"a `file` of ordinary commands: .txt with blank lines between them, or .jsonl(.gz) of "+
			"{\"tool_input\":{\"command\":…}}")
	rounds := flag.Int("rounds", 0, "how often to time each row (default: the row's own number)")
	flag.Float64Var(&b.scale, "scale", 1, "multiplies the size of the work; a small one shows quickly that every row runs")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: bench [flags] [row...]\nrows: %s\n", strings.Join(rowNames(), " "))
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := b.run(*commands, *rounds, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func rowNames() []string {
	var names []string
	for _, r := range rows {
		names = append(names, r.name)
	}
	return names
}

func (b *bench) run(commands string, rounds int, picked []string) (err error) {
	for _, name := range picked {
		if !slices.Contains(rowNames(), name) {
			return fmt.Errorf("no row is named %q; there are: %s", name, strings.Join(rowNames(), " "))
		}
	}
	if rounds < 0 || b.scale <= 0 {
		return errors.New("-rounds and -scale must be positive")
	}
	if b.commands, err = loadCommands(commands); err != nil {
		return err
	}
	if b.checkout, err = os.Getwd(); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "forestall-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if err := b.build("./cmd/forestall", "./bench/empty"); err != nil {
		return err
	}

	fmt.Printf("%s/%s, %d cores, %s. A ratio compares with the row's first program in the same round.\n\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Print(tableHead)
	for _, r := range rows {
		if len(picked) > 0 && !slices.Contains(picked, r.name) {
			continue
		}
		if rounds > 0 {
			r.rounds = rounds
		}
		if err := b.runRow(r); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return nil
}

func (b *bench) runRow(r row) error {
	c, err := r.prepare(b)
	if err != nil {
		return err
	}
	results, err := measure(c.entrants, r.rounds, filepath.Join(b.scratch, "peak"))
	if err != nil {
		return err
	}
	fmt.Print(tableRows(r, c.work, results))
	return nil
}

// build builds programs as `make install` does.
func (b *bench) build(packages ...string) error {
	cmd := exec.Command("go", append([]string{"build", "-trimpath", "-o", b.program("") + "/"}, packages...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("go build: %w", err)
	}
	return nil
}

// program returns the path of a program that the benchmark built.
func (b *bench) program(name string) string { return filepath.Join(b.scratch, "bin", name) }

// scaled returns a count at this run's scale.
func (b *bench) scaled(n int) int { return max(1, int(float64(n)*b.scale)) }
