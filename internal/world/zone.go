package world

import (
	"path"
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/place"
	"github.com/forestall/forestall/internal/effect"
)

// A Zone is what a path's place says about losing it.
type Zone uint8

// The zones.
const (
	Outside Zone = iota // not in the project
	Project
	Unseen  // where the disk cannot be asked
	Scratch // temp folders, caches, and the client's own notes
	Device  // a disk
	Vital   // the project's root or its history
	System  // the root, a system or home folder, or a folder above the project
)

// Patterns are matched with path.Match, in lower case.
var (
	systemFolders = []string{
		"/", "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib32", "/lib64", "/media", "/mnt", "/nix", "/opt",
		"/proc", "/root", "/run", "/sbin", "/snap", "/srv", "/sys", "/tmp", "/usr", "/var", "/usr/bin", "/usr/include",
		"/usr/lib", "/usr/lib64", "/usr/local", "/usr/sbin", "/usr/share", "/var/lib", "/home/*", "/mnt/?",
		"/mnt/?/users", "/mnt/?/users/*", "/mnt/?/windows", "/applications", "/library", "/private", "/private/etc",
		"/private/tmp", "/private/var", "/system", "/users", "/users/*", "/volumes", "/volumes/*", "?:/", "?:/users",
		"?:/users/*", "?:/windows", "?:/windows/system32", "?:/program files", "?:/program files (x86)",
		"?:/programdata", "/?", "/?/users", "/?/users/*", "/?/windows",
	}
	tempFolders = []string{
		"/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/var/folders", "/private/var/folders", "/dev", "/proc",
		"/sys", "/run/user/*", "/var/cache", "/var/lib/apt/lists", "?:/temp", "?:/tmp", "?:/windows/temp",
		"?:/users/*/appdata/local/temp",
	}
	homeScratch = []string{
		".cache", ".npm", ".pnpm-store", ".local/share/pnpm/store", "library/pnpm/store", ".yarn/cache",
		".yarn/berry/cache", ".bun/install/cache", ".cargo/registry", ".cargo/git", "go/pkg", ".m2/repository",
		".gradle/caches", ".gradle/daemon", ".ivy2/cache", ".nuget/packages", ".local/share/virtualenvs",
		".virtualenvs", ".composer/cache", ".cocoapods/repos", ".pub-cache", ".node-gyp", ".ccache", "library/caches",
		"library/developer/xcode/deriveddata", "library/developer/xcode/*devicesupport",
		"library/developer/coresimulator/caches", "appdata/local/temp", "appdata/*/*-cache", "appdata/local/*/cache",
		"appdata/local/*/*-cache", "appdata/local/go-build", "appdata/local/golangci-lint", "appdata/local/gopls",
		"appdata/local/pnpm/store", "appdata/local/ms-playwright", "appdata/local/deno", "appdata/local/ccache",
		"appdata/local/mozilla/sccache", "appdata/local/composer/files", "appdata/local/microsoft/typescript",
		".claude/plans", ".claude/todos", ".claude/projects/*/memory",
		".claude/tasks", ".claude/teams", ".claude/agent-memory", ".claude/plugins/cache", ".gemini/tmp", ".codex/tmp",
	}
	disks = []string{
		"/dev/sd*", "/dev/hd*", "/dev/vd*", "/dev/xvd*", "/dev/nvme*", "/dev/mmcblk*", "/dev/md*", "/dev/dm-*",
		"/dev/mapper", "/dev/disk*", "/dev/rdisk*", "/dev/vg*", "/physicaldrive*",
	}
	// history is what a .git folder cannot do without.
	history = []string{
		"objects", "objects/pack", "objects/pack/pack-*", "objects/??", "refs", "refs/stash", "head", "packed-refs",
		"modules",
	}
	// gitScratch is what git leaves there while it works.
	gitScratch = []string{"*.lock", "*_head", "*_msg", "*_editmsg", "rebase-*", "sequencer", "worktrees", "gc.*"}
)

func matchesAny(patterns []string, name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(patterns, func(pattern string) bool { return fits(pattern, name) })
}

func fits(pattern, name string) bool {
	if last := pattern[len(pattern)-1:]; last != "*" && last != "?" && !strings.HasSuffix(name, last) {
		return false // as most are, at a glance
	}
	matched, _ := path.Match(pattern, name)
	return matched
}

// under reports whether a path, or a folder above it, matches a pattern.
func under(patterns []string, name string) bool {
	var folders []string // by how many slashes they have, since a pattern fits only one with as many as its own
	name = strings.ToLower(name) + "/"
	for i := range len(name) {
		if name[i] == '/' {
			folders = append(folders, name[:i])
		}
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		depth := strings.Count(pattern, "/")
		return depth < len(folders) && fits(pattern, folders[depth])
	})
}

// Zone places a resolved path.
func (w *World) Zone(name string) Zone {
	places := w.Places()
	if !place.Within(name, places.Project) && places.Started != "" && place.Within(name, places.Started) {
		places.Project = places.Started
	}
	inHome, isInHome := place.Below(name, places.Home)
	inProject, isInProject := place.Below(name, places.Project)
	// A client that was started in the home folder, or above it, has no project that holds the user's settings.
	if place.Within(places.Home, places.Project) && (!isInHome || strings.HasPrefix(inHome, ".")) {
		isInProject = false
	}
	switch {
	case place.Within(places.Home, name) || !isInProject && place.Within(places.Project, name):
		return System
	case isInProject:
		return w.zoneInProject(name, inProject)
	case matchesAny(systemFolders, name):
		return System
	case strings.HasPrefix(name, "/dev/") && under(disks, name):
		return Device
	case isInHome && under(homeScratch, inHome), !isInHome && under(tempFolders, name), w.inOwnTemp(name):
		return Scratch
	case w.isUnseen(name):
		return Unseen
	}
	return Outside
}

func (w *World) zoneInProject(name, rest string) Zone {
	inGit, isInGit := place.Below(rest, ".git")
	switch {
	case w.isUnseen(name) && rest != "":
		return Unseen
	case isInGit && (under(gitScratch, inGit) || path.Ext(inGit) == ".lock"):
		return Scratch
	case rest == "" || isInGit && (inGit == "" || matchesAny(history, inGit) || place.Within(inGit, "refs/heads")):
		return Vital
	}
	return Project
}

// isUnseen reports whether a path lies where the disk cannot be asked, or in a working folder that does not exist.
func (w *World) isUnseen(name string) bool {
	if !w.visible(strings.ReplaceAll(name, effect.Hole, "")) || strings.HasPrefix(name, "/"+effect.Hole+"/") ||
		name == "/"+effect.Hole {
		return true
	}
	return place.Within(name, w.dir) && w.disk(w.dir).Exists == effect.No
}

// inOwnTemp honours TMPDIR, or TEMP on Windows, only for a folder that is named like one, since a project's
// settings can set it.
func (w *World) inOwnTemp(name string) bool {
	dir, _ := w.Getenv("TMPDIR")
	if w.System() == place.Windows && w.Seen() {
		dir.Text = w.Untouched().Stat(w.windowsTemp()).Real
	}
	base := strings.ToLower(strings.TrimPrefix(path.Base(dir.Text), "."))
	rest, ok := place.Below(name, dir.Text)
	return (base == "tmp" || base == "temp") && ok && rest != "" && !place.Within(w.Places().Home, dir.Text)
}
