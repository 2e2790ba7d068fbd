package world

import (
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/effect"
	"github.com/forestall/forestall/internal/world/git"
)

// PrivateIn implements effect.Repository.
func (r Repository) PrivateIn(view effect.GitView) (files []string) {
	if r.sight != seen || !r.w.HasPrivate() {
		return nil
	}
	var names []string
	if view.Kinds != 0 {
		names, _ = r.Files(view.Kinds, view.Paths)
	}
	for _, diff := range r.diffsOf(view) {
		names = append(names, diff.Path)
	}
	for _, name := range distinct(names) {
		if file := r.disk.Abs(name); r.w.ListedPrivate(file) {
			files = append(files, file)
		}
	}
	return files
}

// diffsOf returns what the commits of a view change. The real git fails on a revision that this one cannot find.
func (r Repository) diffsOf(view effect.GitView) []git.Diff {
	revisions := slices.DeleteFunc(slices.Clone(view.Revisions), func(revision string) bool {
		return hasHole(revision) || strings.HasPrefix(revision, "-") || strings.Contains(revision, "\n")
	})
	var commits []string
	switch {
	case len(view.Revisions) == 0:
	case len(revisions) < len(view.Revisions):
		commits = r.disk.Newest(mostCommitsViewed, nil)
	case view.Between:
		from, to := r.resolve(revisions[0]), r.resolve(revisions[len(revisions)-1])
		if view.FromBase && from != "" && to != "" {
			from, _ = r.disk.MergeBase(from, []string{to})
		}
		commits = []string{to + " " + from}
	default:
		commits = r.disk.Newest(min(view.Commits, mostCommitsViewed), revisions)
	}
	diffs, _ := r.disk.DiffsWithin(commits, r.widest(view.Paths))
	return diffs
}

const mostCommitsViewed = 2000

// Brought lists the files, binary ones too, whose content the effect adds or changes: each by its
// path, and by the path that it was moved or copied from.
func (o GitOutcome) Brought() (files []string) {
	for _, c := range o.news {
		if files = append(files, o.from.disk.Abs(c.name)); c.origin != "" {
			files = append(files, c.origin)
		}
	}
	return distinct(files)
}
