package git

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/forestall/forestall/internal/testkit/gittest"
)

// askEverything puts every question that starts git, and returns the errors.
func askEverything(r *Repo) error {
	var errs []error
	note := func(_ any, err error) { errs = append(errs, err) }
	head, err := r.Resolve("HEAD~0")
	note(nil, err)
	topic, _ := r.Resolve("topic")
	note(r.Unsaved(r.Root))
	note(r.IndexAgainst(topic))
	note(r.Diffs([]string{head, topic}))
	note(r.Beyond([]string{topic}, []string{head}))
	note(r.Copied(topic, []string{head}))
	note(r.Branches(head, "", "-committerdate"))
	note(r.Unpushed())
	note(r.MaybeMadeHere([]string{head}))
	note(r.DiffsWithMerges([]string{head}))
	note(r.DiffsWithin([]string{head}, Paths("f")))
	note(r.lookUp([]string{"HEAD:f"}))
	note(r.listRefs())
	stashes, err := r.Stashes()
	note(nil, err)
	note(r.Stashed(stashes))
	note(nil, r.ReadBlobs([]string{"topic:f", "HEAD~1:f"}, func(int, int64, io.Reader) error { return nil }))
	return errors.Join(errs...)
}

const history = `seq 9 > f; git add f; git commit -qm one; git branch topic; echo main >> f; git commit -qam two
git checkout -q topic; echo topic >> f; git commit -qam three; git checkout -q main
`

// traps has every setting that names a program name one that leaves a mark.
const traps = `echo '* filter=t diff=t merge=t' > .gitattributes
printf '#!/bin/sh\necho "$0 $*" >> %s/sprung\n' "$HOME" > ../trap; chmod +x ../trap
mkdir -p .git/hooks
for hook in post-index-change reference-transaction pre-auto-gc post-checkout fsmonitor-watchman; do cp ../trap .git/hooks/$hook; done
for key in filter.t.clean filter.t.smudge filter.t.process diff.t.textconv diff.t.command diff.external merge.t.driver core.fsmonitor \
	core.pager pager.rev-list pager.diff-tree pager.for-each-ref core.editor core.sshCommand core.askPass core.alternateRefsCommand \
	credential.helper gpg.program gpg.ssh.program remote.origin.uploadpack; do git config $key ~/trap; done
git config log.showSignature true; git config core.untrackedCache true; git config trace2.eventTarget ~/sprung
`

const fingerprint = "find .git -type f -exec cksum {} + | sort; ls -lRi .git"

func TestAskingRunsAndChangesNothing(t *testing.T) {
	s := gittest.New(t)
	s.Run(history +
		`git cat-file commit HEAD | awk '/^$/ && !done { print "gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----"; done = 1 } 1' > ../signed
git reset -q --hard $(git hash-object -t commit -w ../signed)
echo stashed >> f; echo u > u; git stash -qu; echo staged >> f; git add f; touch -t 202001010000 f
` + traps)
	t.Setenv("GIT_EXTERNAL_DIFF", s.Home+"/trap")
	t.Setenv("GIT_TRACE", s.Home+"/sprung")
	t.Setenv("GIT_INDEX_FILE", s.Home+"/sprung")
	before := s.Run(fingerprint)
	r := openScratch(t, s)
	if err := askEverything(r); err != nil {
		t.Fatal(err)
	}
	if sprung := textOf(s.Home + "/sprung"); sprung != "" {
		t.Errorf("git ran:\n%s", sprung)
	}
	if after := s.Run(fingerprint); after != before {
		t.Errorf("the repository was\n%s\nand now is\n%s", before, after)
	}
	if _, _ = s.Try("git status; git log -1"); textOf(s.Home+"/sprung") == "" {
		t.Error("the traps do not work: git status sprang none")
	}
}

func TestAskingFetchesNothing(t *testing.T) {
	s := gittest.New(t)
	s.Run(history + `git config uploadpack.allowFilter true; cd ..; mv project origin
git clone -q --filter=blob:none "file://$PWD/origin" project; cd project; git branch -q topic origin/topic
` + traps)
	before := s.Run(fingerprint)
	_ = askEverything(openScratch(t, s)) // the questions about absent blobs fail
	if sprung := textOf(s.Home + "/sprung"); sprung != "" || s.Run(fingerprint) != before {
		t.Errorf("git fetched, or changed the repository:\n%s", sprung)
	}
	if _, _ = s.Try("git cat-file blob topic:f"); textOf(s.Home+"/sprung") == "" {
		t.Error("the trap does not work: reading an absent blob did not spring it")
	}
}

func TestFaultsAreErrors(t *testing.T) {
	for name, script := range map[string]string{
		"no repository":        "rm -rf .git",
		"a cut index":          "head -c 50 .git/index > cut; mv cut .git/index",
		"a corrupt HEAD":       "echo nonsense > .git/HEAD",
		"no objects":           "rm -rf .git/objects/??",
		"a FIFO for the index": "rm .git/index; mkfifo .git/index",
		"a FIFO for a ref":     "mkfifo .git/packed-refs",
		"a FIFO for settings":  "rm .git/config; mkfifo .git/config",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := gittest.New(t)
			s.Run(history + "echo staged >> f; git add f; " + script)
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			if files, err := Open(ctx, s.Root, s.Home).Unsaved(s.Root); err == nil {
				t.Errorf("got %v and no error", files)
			}
		})
	}
}

func TestNoSuchThingIsToldFromAFault(t *testing.T) {
	s := gittest.New(t)
	s.Run(history)
	for _, revision := range []string{"", "-x", "none", "HEAD~9", "abcdef0", "@{upstream}", "@{-9}"} {
		if id, err := openScratch(t, s).Resolve(revision); id != "" || err != nil {
			t.Errorf("%q: got %q, %v", revision, id, err)
		}
	}
	s.Run("git config core.repositoryFormatVersion 99; echo corrupt > .git/index")
	for _, revision := range []string{"HEAD~1", "@{upstream}"} {
		if _, err := openScratch(t, s).Resolve(revision); err == nil || !strings.Contains(err.Error(), "99") {
			t.Errorf("%s: got %v, want git's complaint", revision, err)
		}
	}
	if err := Open(t.Context(), s.Home, s.Home).ReadBlobs([]string{"HEAD:f"}, nil); err == nil {
		t.Error("a blob was read where there is no repository")
	}
	if _, err := openScratch(t, s).IndexAgainst(""); !errors.Is(err, errCorruptIndex) {
		t.Errorf("got %v", err)
	}
}

func TestAHangingGitIsGivenUp(t *testing.T) {
	s := gittest.New(t)
	s.Run(history + "echo staged >> f; git add f")
	s.Write("../git", "#!/bin/sh\n/bin/sleep 20 &\nwait\n")
	for _, ask := range []func(*Repo) error{
		func(r *Repo) error { _, err := r.Unsaved(r.Root); return err },
		func(r *Repo) error { return r.ReadBlobs([]string{"HEAD:f"}, nil) },
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		r := Open(ctx, s.Root, s.Home)
		r.program.set(s.Home + "/git")
		if err := ask(r); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		cancel()
	}
}

func TestGitIsNeverTakenFromTheProject(t *testing.T) {
	s := gittest.New(t)
	s.Run("mkdir bin ../linked ../fair; touch bin/git ../fair/git; chmod +x bin/git ../fair/git; ln -s " +
		"../project/bin/git ../linked/git")
	t.Chdir(s.Home)
	tainted := []string{s.Root + "/bin", s.Home + "/linked", "fair", s.Home + "/none"}
	s.Run("git init -q inner")
	for _, root := range []string{s.Root, s.Root + "/inner"} {
		r := Open(t.Context(), root, s.Home)
		if found, err := r.chooseProgram(tainted); err == nil {
			t.Errorf("found %s", found)
		}
		if found, _ := r.chooseProgram(slices.Concat(tainted, []string{s.Home + "/fair"})); found != s.Home+"/fair/git" {
			t.Errorf("found %q", found)
		}
	}
}

func TestAGitIsChosenThatCanReadTheRepository(t *testing.T) {
	s := gittest.New(t)
	s.Write("../old/git", "#!/bin/sh\necho 'fatal: unknown repository extension' >&2; exit 128\n")
	s.Write("../new/git", "#!/bin/sh\n")
	folders := []string{s.Home + "/old", s.Home + "/new"}
	for _, tt := range []struct{ setting, want string }{
		{"worktreeConfig = true", "old"}, {"refStorage = reftable", "new"},
	} {
		s.Write(".git/config", "[extensions]\n"+tt.setting)
		r := openScratch(t, s)
		if found, err := r.chooseProgram(folders); err != nil || found != s.Home+"/"+tt.want+"/git" {
			t.Errorf("with %s: got %q, %v", tt.setting, found, err)
		}
	}
	if _, err := openScratch(t, s).chooseProgram(folders[:1]); err == nil {
		t.Error("a git that cannot read the repository was chosen")
	}
}

func FuzzIndex(f *testing.F) {
	s := gittest.New(f)
	s.Run(history + "git merge -q topic || true")
	for _, version := range []string{"2", "4"} {
		s.Run("git update-index --index-version " + version)
		data, err := os.ReadFile(s.Root + "/.git/index")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, data string) {
		if set, _, _ := readBitmap(data, 1000); len(set) > 1000 {
			t.Error("more bits than entries")
		}
		if x, err := parseIndex(data, 20); err == nil && len(slices.Collect(x.matching(Paths("", "f")))) > len(data) {
			t.Error("more paths than bytes")
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add("[a \"b\"]\nc = \"d\\\n e\" ; f", "a/b")
	f.Add("!/a/**/[[:digit:]]{\\ \r\n*/", ":(icase,exclude)a/*")
	f.Add(":100644 100644 1 2 M\x00a\x00", ":/!../a")
	f.Fuzz(func(t *testing.T, text, name string) {
		if len(parseConfig(text))+len(parseDiffs(text)) > 2*len(text) {
			t.Error("more records than bytes")
		}
		new(Ignorer).With([]string{text}).Ignores(strings.Trim(name, "/"), true)
		Open(t.Context(), "/project", "/home").Pathspec("/project/a", []string{text, name}).Matches(name)
	})
}
