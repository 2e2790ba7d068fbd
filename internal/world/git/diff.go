package git

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// A Diff is a path whose content differs between two trees.
type Diff struct {
	Path     string
	Old, New string // the ids of blobs; "" where the path is absent
	Commit   string // the commit that made the change, if one did
}

// IndexAgainst returns how the index differs from a commit, which is "" before the first one.
func (r *Repo) IndexAgainst(commit string) ([]Diff, error) {
	x, err := r.readIndex()
	if err != nil || x.tree != "" && x.tree == r.treeOf(commit) { // which spares starting git if nothing is staged
		return nil, err
	}
	if commit != "" {
		out, err := r.ask("", "diff-index", "--cached", "-z", "--no-renames", "--ignore-submodules", commit, "--")
		return parseDiffs(out), err
	}
	var diffs []Diff
	for e := range x.matching(Paths("")) {
		if e.kind() != kindSubmodule {
			diffs = append(diffs, Diff{Path: e.path, New: e.blob()})
		}
	}
	return diffs, nil
}

// Diffs returns what commits changed, each against its parent, or against
// another commit that follows it after a space. A merge changes nothing.
func (r *Repo) Diffs(commits []string) ([]Diff, error) { return r.diffTree(commits) }

// DiffsWithMerges is Diffs in which a merge changes the files that it has from none of its parents.
func (r *Repo) DiffsWithMerges(commits []string) ([]Diff, error) { return r.diffTree(commits, "-c") }

// DiffsWithin is DiffsWithMerges for the paths that a Pathspec picks.
func (r *Repo) DiffsWithin(commits []string, spec Pathspec) ([]Diff, error) {
	const few = 20 // as many as surely fit a command line
	flags := []string{"-c", "--"}
	if len(spec.roots) <= few && !slices.Contains(spec.roots, "") {
		flags = append(flags, spec.roots...)
	}
	diffs, err := r.diffTree(commits, flags...)
	return slices.DeleteFunc(diffs, func(d Diff) bool { return !spec.Matches(d.Path) }), err
}

func (r *Repo) diffTree(commits []string, flags ...string) ([]Diff, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	args := []string{"diff-tree", "--stdin", "-r", "-z", "--raw", "--root", "--no-renames", "--ignore-submodules"}
	out, err := r.ask(lines(commits), append(args, flags...)...)
	return parseDiffs(out), err
}

func lines(items []string) string { return strings.Join(items, "\n") + "\n" }

// parseDiffs reads git's raw format: ":mode mode id id status", then the path. A merge has a mode and
// an id for each parent.
func parseDiffs(out string) []Diff {
	var diffs []Diff
	commit := ""
	for out != "" {
		var record, name string
		record, out, _ = strings.Cut(out, "\x00")
		fields := strings.Fields(record)
		if len(fields) < 5 {
			commit = record
			continue
		}
		name, out, _ = strings.Cut(out, "\x00")
		ids := fields[len(fields)/2 : len(fields)-1]
		if d := (Diff{name, unlessZero(ids[0]), unlessZero(ids[len(ids)-1]), commit}); d.Old != d.New {
			diffs = append(diffs, d)
		}
	}
	return diffs
}

// unlessZero returns "" for the id that stands for nothing.
func unlessZero(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// ReadBlobs streams blobs, named by id or as "commit:path", to visit, in order.
// A commit reads as its header and message. What is missing is left out. An error from visit ends it.
func (r *Repo) ReadBlobs(names []string, visit func(i int, size int64, content io.Reader) error) (err error) {
	if len(names) == 0 {
		return nil
	}
	cmd, err := r.Command("cat-file", "--batch=%(objecttype) %(objectsize)", "--buffer")
	if err != nil {
		return err
	}
	cmd.Stdin = strings.NewReader(lines(names))
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() {
		pipe.Close()
		if err = cmp.Or(err, cmd.Wait()); err != nil {
			err = fmt.Errorf("git cat-file: %w", cmp.Or(r.ctx.Err(), err))
		}
	}()
	defer context.AfterFunc(r.ctx, func() { pipe.Close() })() // a child of a killed git may hold it open
	out := bufio.NewReader(pipe)
	for i := range names {
		header, err := out.ReadString('\n')
		if err != nil {
			return err
		}
		kind, digits, _ := strings.Cut(strings.TrimSpace(header), " ")
		size, missing := strconv.ParseInt(digits, 10, 64)
		if missing != nil {
			continue
		}
		content := &io.LimitedReader{R: out, N: size}
		if kind != "tree" {
			if err := visit(i, size, content); err != nil {
				return err
			}
		}
		if _, err := io.CopyN(io.Discard, out, content.N+1); err != nil {
			return err
		}
	}
	return nil
}
