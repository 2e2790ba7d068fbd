package world

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/place"
	"github.com/forestall/forestall/internal/effect"
)

// visible reports whether the disk can be asked about a path.
func (w *World) visible(name string) bool {
	return w.Seen() && !strings.Contains(name, effect.Hole) && !w.isOnShare(name) &&
		(runtime.GOOS == "windows" || !effect.HasDrive(name))
}

// disk returns what really lies at a resolved path.
func (w *World) disk(name string) node {
	if !w.visible(name) {
		return node{origin: name}
	}
	if n, ok := w.onDisk[name]; ok {
		return n
	}
	n := absent
	info, err := os.Lstat(name)
	switch {
	case strings.HasPrefix(name, "/dev/fd") || strings.HasPrefix(name, "/dev/std"): // these would be our own
	case errors.Is(err, fs.ErrPermission):
		n = node{origin: name}
	case err == nil:
		n.File = effect.File{Exists: effect.Yes, Mode: info.Mode(), Size: info.Size(), ModTime: info.ModTime()}
		n.origin = name
		if n.Mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			n.target, n.Mode = linkAt(name, n.Mode)
		}
	}
	w.onDisk[name] = n
	return n
}

// linkAt returns where a symlink or a junction leads, and the mode that either has here. Go calls a junction
// irregular, unless the program asks otherwise, as ours does. One that mounts a volume is only a folder.
func linkAt(name string, mode fs.FileMode) (string, fs.FileMode) {
	switch target, err := os.Readlink(name); {
	case err != nil:
		return "", mode
	case strings.HasPrefix(target, `\\?\Volume{`):
		return "", mode.Perm() | fs.ModeDir
	default:
		return filepath.ToSlash(target), mode.Perm() | fs.ModeSymlink
	}
}

// Past these the system refuses a path, so it names nothing.
const (
	maxLinks      = 40
	maxPathLength = 4096
)

// resolve follows symlinks and ".." as the system does, and returns the path and its node.
// The path is "" if it names nothing.
func (w *World) resolve(name string, followLast bool) (string, node) {
	if name == "" || len(name) > maxPathLength {
		return "", absent
	}
	dir, rest := w.start(name)
	for links := 0; rest != ""; {
		var element string
		var more bool
		element, rest, more = strings.Cut(rest, "/")
		if w.System() == place.Windows {
			dir, element = w.windowsElement(dir, element)
		}
		switch element {
		case "", ".":
			continue
		case "..":
			dir = parent(dir)
			continue
		}
		next := join(dir, w.spelled(dir, element))
		target := w.at(next).target
		if target == "" || !more && !followLast {
			dir = next
			continue
		}
		if links++; links > maxLinks {
			return "", absent
		}
		if effect.IsAbs(target) {
			dir, target = w.root(target)
		}
		if rest = target + "/" + rest; !more {
			rest = target
		}
	}
	w.lastFolder = parent(dir)
	return dir, w.at(dir)
}

// start splits a path after the part that needs no resolving. Most paths lie near the one before,
// and what they share with a resolved folder is resolved too.
func (w *World) start(name string) (top, rest string) {
	shared := 0
	for i := 1; i < len(name) && i <= len(w.lastFolder) && name[i-1] == w.lastFolder[i-1]; i++ {
		if name[i] == '/' && (i == len(w.lastFolder) || w.lastFolder[i] == '/') {
			shared = i
		}
	}
	if shared == 0 || name[0] != '/' || w.System() == place.Windows {
		return w.root(name)
	}
	return name[:shared], name[shared:]
}

// root splits a path after its root. One that begins with a hole has the hole for its root.
func (w *World) root(name string) (top, rest string) {
	if w.System() == place.Windows {
		return w.windowsRoot(name)
	}
	return plainRoot(name)
}

func plainRoot(name string) (top, rest string) {
	if effect.HasDrive(name) {
		return strings.ToUpper(name[:2]) + "/", strings.ReplaceAll(name[2:], `\`, "/")
	}
	if strings.HasPrefix(name, "/") {
		return "/", name
	}
	return "/", effect.Hole + "/" + strings.TrimPrefix(name, effect.Hole+"/")
}

func (w *World) describe(name string, n node) effect.File {
	n.Real, n.Origin = name, n.origin
	if _, known := w.changes[name]; n.Exists == effect.No && w.unknownWrites && !known {
		n.Exists = effect.Maybe
	}
	return n.File
}

// Stat implements effect.FS.
func (w *World) Stat(name string) effect.File { return w.describe(w.resolve(name, true)) }

// Lstat implements effect.FS.
func (w *World) Lstat(name string) effect.File { return w.describe(w.resolve(name, false)) }

// OnDisk describes a resolved path as it really is, whatever the call has done to it.
func (w *World) OnDisk(name string) effect.File {
	file := w.disk(name).File
	file.Real = name
	return file
}

// List implements effect.FS.
func (w *World) List(dir string) (entries []effect.Entry) {
	dir, n := w.resolve(dir, true)
	whole := n.Exists == effect.No || n.Exists == effect.Yes && (!n.IsDir() || !n.filled)
	if n.origin != "" && n.IsDir() && w.visible(n.origin) {
		onDisk, err := os.ReadDir(n.origin)
		whole = err == nil
		for _, e := range onDisk {
			kind := e.Type()
			if kind&fs.ModeIrregular != 0 {
				kind = w.disk(join(n.origin, e.Name())).Mode.Type()
			}
			entries = append(entries, effect.Entry{Name: e.Name(), Type: kind})
		}
	}
	if changed := w.children[dir]; len(changed) > 0 {
		entries = slices.DeleteFunc(entries, func(e effect.Entry) bool { return changed[e.Name] })
		for name := range changed {
			if child := w.at(join(dir, name)); child.Exists != effect.No {
				entries = append(entries, effect.Entry{Name: name, Type: child.Mode.Type()})
			}
		}
		slices.SortFunc(entries, func(a, b effect.Entry) int { return strings.Compare(a.Name, b.Name) })
	}
	if !whole {
		entries = append(entries, effect.Entry{Name: effect.Hole})
	}
	return entries
}

// Below yields the paths that are known to lie below a resolved folder. It does not go into the
// folders that skips names. Each path is a step, so only the end of the budget cuts it short.
func (w *World) Below(dir string, skips func(name string) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for queue := []string{dir}; len(queue) > 0 && w.at(queue[0]).IsDir(); queue = queue[1:] {
			for _, e := range w.List(queue[0]) {
				name := join(queue[0], e.Name)
				if !w.budget.Step() || e.Known() && !yield(name) {
					return
				}
				if e.Type.IsDir() && !skips(e.Name) {
					queue = append(queue, name)
				}
			}
		}
	}
}
