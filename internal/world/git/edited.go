package git

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/forestall/forestall/internal/base/disk"
)

// An Edit is a tracked path whose working file is not what the index holds.
type Edit struct {
	Path string
	Kind EditKind
	// Assumed and Skipped mark assume-unchanged and skip-worktree files, which git
	// neither stages nor stashes. It overwrites the first kind, and leaves the second alone.
	Assumed, Skipped bool
}

// EditKind says how a working file differs.
type EditKind uint8

// The kinds of edit.
const (
	unedited   EditKind = iota
	Modified            // it has other content
	Missing             // it is gone, or a folder has taken its place
	Conflicted          // it has a conflict, and is still as git left it or equals one side
	Settled             // it has a conflict in the index, and content that git could not make again
)

// filesPerTask is enough work to be worth a goroutine.
const filesPerTask = 512

// Edited compares the working files that spec matches with the index. Unlike
// `git status` it looks at assume-unchanged files too, and not into submodules.
func (r *Repo) Edited(spec Pathspec) ([]Edit, error) {
	x, err := r.readIndex()
	if err != nil {
		return nil, err
	}
	// In a sparse checkout git forgets the skip-worktree mark of a file that is there. This also
	// has the settings read before the goroutines share them.
	skips := !r.Config().IsTrue("core.sparseCheckout") || r.Config().IsTrue("sparse.expectFilesOutsideOfPatterns")
	tasks := share(x.within(spec))
	found := make([][]Edit, len(tasks))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for task, runs := range tasks {
		group.Go(func() error {
			folder := folder{root: r.Root}
			defer folder.close()
			for e := range matchingIn(runs, spec) {
				if r.ctx.Err() != nil {
					break
				}
				if !e.compared {
					e.edit, e.compared = r.compare(x, e, &folder), true
				}
				if e.edit != unedited && (e.edit != Missing || !e.skipped) {
					found[task] = append(found[task], Edit{e.path, e.edit, e.assumed, e.skipped && skips})
				}
			}
			return r.ctx.Err()
		})
	}
	err = group.Wait()
	// The sides of a conflict may have fallen to two tasks.
	edits := slices.CompactFunc(slices.Concat(found...), func(a, b Edit) bool { return a.Path == b.Path })
	return edits, cmp.Or(err, r.findConflicted(x, edits))
}

// share divides runs of entries into tasks.
func share(runs [][]entry) (tasks [][][]entry) {
	size := filesPerTask
	for _, run := range runs {
		for part := range slices.Chunk(run, filesPerTask) {
			if size >= filesPerTask {
				tasks, size = append(tasks, nil), 0
			}
			tasks[len(tasks)-1] = append(tasks[len(tasks)-1], part)
			size += len(part)
		}
	}
	return tasks
}

// findConflicted picks out, among the files that have a conflict, those that git could make again.
func (r *Repo) findConflicted(x *index, edits []Edit) error {
	if !slices.ContainsFunc(edits, func(e Edit) bool { return e.Kind == Settled }) {
		return nil
	}
	conflicts, _, _ := r.Unfinished()
	m, err := r.lastMerge(conflicts)
	for i := 0; i < len(edits) && err == nil; i++ {
		if edits[i].Kind != Settled {
			continue
		}
		var left bool
		if left, err = m.leftConflict(edits[i].Path); left {
			edits[i].Kind, x.at(edits[i].Path)[0].edit = Conflicted, Conflicted
		}
	}
	return err
}

// compare holds a working file against the index's entry for its path.
func (r *Repo) compare(x *index, e *entry, in *folder) EditKind {
	if now, ok := in.stat(e.path); ok && e.stage == 0 && x.vouchesFor(e, now) || e.kind() == kindSubmodule {
		return unedited
	}
	info, err := os.Lstat(r.Abs(e.path))
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), err == nil && info.IsDir():
		return Missing
	case err != nil:
		return Modified
	case e.stage != 0:
		return Settled
	case r.StillEdited != nil && r.StillEdited(e.path, info):
		return Modified
	}
	// Git takes a new size for an edit too. A small file is read all the same: it may differ only in line ends.
	size := number(e.stat[sizeAt:])
	if info.Size() > maxTextSize && size != 0 && size != uint32(info.Size()) || !r.HasBlob(e.path, e.blob()) {
		return Modified
	}
	return unedited
}

// A stat is what the index notes of a file or a symlink, to tell whether it has changed.
type stat struct {
	size              int64
	isSymlink         bool
	modified, changed time.Time // the second is zero on a system that does not keep it
}

// vouchesFor reports whether a file's size and times show it to be as it was when
// staged. They cannot if it may have changed again within the clock's same tick.
func (x *index) vouchesFor(e *entry, now stat) bool {
	at := func(offset int, t time.Time) bool {
		recorded := number(e.stat[offset+4:]) // 0 from a git that keeps whole seconds
		return number(e.stat[offset:]) == uint32(t.Unix()) && (recorded == 0 || recorded == uint32(t.Nanosecond()))
	}
	written := x.written
	if number(e.stat[modifiedAt+4:]) == 0 {
		written = written.Truncate(time.Second)
	}
	return number(e.stat[sizeAt:]) == uint32(now.size) && (e.kind() == kindSymlink) == now.isSymlink &&
		at(modifiedAt, now.modified) && now.modified.Before(written) &&
		(now.changed.IsZero() || at(changedAt, now.changed))
}

// Past these sizes a file's line ends are not looked at, and it is not read at all. It then counts as changed.
const (
	maxTextSize     = 32 << 20
	MaxComparedSize = 256 << 20
)

// HasBlob reports whether a working file has the content of a blob: as it is,
// apart from CRLF line ends, or by way of a Git LFS pointer.
func (r *Repo) HasBlob(name, blob string) bool {
	is := func(content []byte) bool { return r.blobID(content) == blob }
	if target, err := os.Readlink(r.Abs(name)); err == nil {
		return is([]byte(filepath.ToSlash(target)))
	}
	file, info, err := disk.Open(r.Abs(name))
	if err != nil {
		return false
	}
	defer file.Close()
	if info.Size() > MaxComparedSize {
		return false
	}

	d, _ := r.locate()
	plain, large := r.blobHash(info.Size()), sha256.New()
	sinks := []io.Writer{plain}
	if exists(d.common + "/lfs") {
		sinks = append(sinks, large)
	}
	var text bytes.Buffer
	if info.Size() <= maxTextSize {
		text.Grow(int(info.Size()))
		sinks = append(sinks, &text)
	}
	for left := info.Size(); left > 0; left -= maxTextSize {
		_, err := io.CopyN(io.MultiWriter(sinks...), file, min(left, maxTextSize))
		if err != nil || r.ctx.Err() != nil {
			return false
		}
	}
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n"
	return hex.EncodeToString(plain.Sum(nil)) == blob ||
		is(fmt.Appendf(nil, pointer, large.Sum(nil), info.Size())) ||
		bytes.Contains(text.Bytes(), []byte("\r\n")) && is(bytes.ReplaceAll(text.Bytes(), []byte("\r\n"), []byte("\n")))
}

// WorkingCopy returns a blob's content if a small working file has exactly that, which spares starting git.
func (r *Repo) WorkingCopy(name, blob string) (content string, found bool) {
	const small = 1 << 20
	content, err := disk.Read(r.Abs(name), small)
	return content, err == nil && r.blobID([]byte(content)) == blob
}

func (r *Repo) blobID(content []byte) string {
	h := r.blobHash(int64(len(content)))
	h.Write(content)
	return hex.EncodeToString(h.Sum(nil))
}

// blobHash returns the hash that gives the id of a blob, once it has been fed its content.
func (r *Repo) blobHash(size int64) hash.Hash {
	h := r.newHash()
	fmt.Fprintf(h, "blob %d\x00", size)
	return h
}
