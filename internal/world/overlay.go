package world

import (
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/place"
	"github.com/forestall/forestall/internal/effect"
)

// A node is what lies at a path. The zero node may or may not exist.
type node struct {
	effect.File
	// origin is the path on disk whose content lies here, after any moves. It is "" for what the call made.
	origin  string
	copied  bool          // the content is only a copy of origin's
	built   bool          // the copy was made into a build folder, or from one that was, so it is no backup
	filled  bool          // a folder that the call made, with entries that cannot be foreseen
	content *effect.Value // of a file that the call wrote
	target  string        // of a symlink
	blob    string        // the id of what git checked out here
}

var absent = node{File: effect.File{Exists: effect.No}}

// An overlay holds the call's changes, by resolved path.
type overlay struct {
	changes  map[string]node
	children map[string]map[string]bool // the names in a folder that are, or lead to, changes
	madeAs   map[string]string          // their names, by the key of each, where the disk overlooks case
	copies   []string                   // where copies were put
	surveys  map[string]survey          // of folders on disk, for as long as no change touches them
	// lastFolder is the folder of the last path that was resolved, until the next change.
	lastFolder string
}

// parent returns the folder of a resolved path. That is clean already, so it only has to be cut.
func parent(name string) string {
	if effect.HasDrive(name) && strings.Count(name, "/") <= 1 {
		return name[:2] + "/"
	}
	if last := strings.LastIndexByte(name, '/'); last > 0 {
		return name[:last]
	}
	return path.Dir(name)
}

func join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

// at returns the node at a resolved path.
func (w *World) at(name string) node {
	if n, ok := w.changes[name]; ok {
		return n
	}
	for dir := name; len(w.changes) > 0 && dir != parent(dir); {
		dir = parent(dir)
		above, changed := w.changes[dir]
		switch {
		case !changed:
			continue
		case above.origin != "":
			n := w.disk(above.origin + name[len(dir):])
			n.copied, n.built = above.copied, above.built
			return n
		case above.filled:
			return node{}
		}
		return absent
	}
	return w.disk(name)
}

// Changed reports whether the call has made, changed or removed what is at a resolved path, or a folder above it.
func (w *World) Changed(name string) bool {
	for ; name != parent(name); name = parent(name) {
		if _, ok := w.changes[name]; ok {
			return true
		}
	}
	return false
}

// InUnseenFolder reports whether a resolved path lies in a folder that this user may not look into.
func (w *World) InUnseenFolder(name string) bool {
	n := w.at(name)
	return n.origin != "" && w.visible(n.origin) && w.disk(n.origin).Exists == effect.Maybe
}

// changed yields the overlay's paths below a folder.
func (w *World) changed(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
			for _, name := range slices.Sorted(maps.Keys(w.children[queue[0]])) {
				child := join(queue[0], name)
				queue = append(queue, child)
				if _, ok := w.changes[child]; ok && !yield(child) {
					return
				}
			}
		}
	}
}

// put replaces whatever is at and below a path.
func (w *World) put(name string, n node) {
	if w.changes == nil {
		w.changes, w.children = map[string]node{}, map[string]map[string]bool{}
	}
	for _, below := range slices.Collect(w.changed(name)) {
		old := w.changes[below]
		delete(w.changes, below)
		w.onLeavingMaybe(func() { w.set(below, old) })
	}
	if w.maybes > 0 {
		old := w.at(name)
		w.onLeavingMaybe(func() { w.set(name, perhaps(old, w.at(name))) })
	}
	w.set(name, n)
	w.index(name)
	w.noteSpelling(name)
}

func (w *World) set(name string, n node) { w.changes[name], w.lastFolder = n, "" }

func (w *World) index(name string) {
	for name := name; name != parent(name) && !w.children[parent(name)][path.Base(name)]; name = parent(name) {
		if w.children[parent(name)] == nil {
			w.children[parent(name)] = map[string]bool{}
		}
		w.children[parent(name)][path.Base(name)] = true
	}
}

// perhaps returns the node for a change that may not have happened: whichever has more to lose.
func perhaps(old, changed node) node {
	isNewFolder := changed.IsDir() && changed.origin == ""
	if changed.Exists == effect.No || isNewFolder && old.target != "" && old.origin == "" {
		if old.Exists == effect.Yes {
			old.Exists = effect.Maybe
		}
		return old
	}
	if old.origin != "" && !old.copied && (changed.origin == "" || changed.copied) {
		changed.origin, changed.copied = old.origin, false
	}
	if old.Exists != effect.Yes {
		changed.Exists = effect.Maybe
	}
	return changed
}

func made(mode fs.FileMode) node { return node{File: effect.File{Exists: effect.Yes, Mode: mode}} }

func (w *World) remove(e effect.Delete) {
	name, n := w.resolve(e.Path.Text, false)
	// Two holes need not stand for the same text, so removing one such path says nothing of the next.
	if hasHole(name) && n.Exists != effect.Yes {
		return
	}
	if name != "" && n.Exists != effect.No && (e.Recursive || !n.IsDir()) {
		w.promoteCopies(name)
		w.put(name, absent)
	}
}

// promoteCopies makes the copies of what is about to be lost count as originals.
func (w *World) promoteCopies(name string) {
	if len(w.copies) == 0 {
		return
	}
	for _, origin := range w.Origins(name) {
		for _, at := range w.copies {
			if n := w.changes[at]; n.copied && (place.Within(n.origin, origin) || place.Within(origin, n.origin)) {
				n.copied = false
				w.changes[at] = n
			}
		}
	}
}

func (w *World) write(e effect.Write) {
	name, old := w.resolve(e.Path.Text, true)
	if name == "" || old.IsDir() || name == "/dev/null" {
		return
	}
	n := made(old.Mode.Perm() | 0o600)
	if e.Mode != effect.Truncate {
		n.origin, n.copied, n.built = old.origin, old.copied, old.built
	} else {
		w.promoteCopies(name)
	}
	if e.Mode == effect.Append && old.Exists != effect.No {
		e.Content = effect.Concat(w.Glance(name), e.Content)
	}
	n.content, n.Size = &e.Content, int64(len(e.Content.Text))
	w.put(name, n)
}

func (w *World) transfer(from, to string, copied bool) {
	source, n := w.resolve(from, copied)
	dest, _ := w.resolve(to, copied)
	if source == "" || dest == "" || source == dest {
		return
	}
	if n.Exists == effect.No { // an earlier step may have made it
		if w.at(dest).Exists == effect.No {
			w.put(dest, node{filled: true})
		}
		return
	}
	nodes := map[string]node{"": n}
	for below := range w.changed(source) {
		nodes[below[len(source):]] = w.changes[below]
	}
	if copied {
		count := len(w.copies)
		w.copies = append(w.copies, dest)
		w.onLeavingMaybe(func() { w.copies = w.copies[:count] })
	} else {
		w.put(source, absent)
	}
	built := copied && w.inBuildFolder(dest)
	for _, rest := range slices.Sorted(maps.Keys(nodes)) {
		n := nodes[rest]
		n.copied, n.built = n.copied || copied, n.built || built
		w.put(dest+rest, n)
	}
}

func (w *World) link(e effect.Link) {
	if name, _ := w.resolve(e.Path.Text, false); name != "" {
		n := made(fs.ModeSymlink)
		n.target = e.Target.Text
		w.put(name, n)
	}
}

func (w *World) makeDir(e effect.MakeDir) {
	name, old := w.resolve(e.Path.Text, true)
	// Where the world cannot be seen the folder may be there already, with all that it holds.
	if name == "" || old.Exists == effect.Yes || old.origin != "" {
		return
	}
	if above := parent(name); above != name {
		w.makeDir(effect.MakeDir{Path: effect.Text(above)})
	}
	n := made(fs.ModeDir)
	n.filled = e.Filled
	w.put(name, n)
}
