package git_test

import (
	"strings"
	"testing"

	"github.com/forestall/forestall/internal/policy/verdict"
	"github.com/forestall/forestall/internal/testkit/gittest"
	"github.com/forestall/forestall/internal/testkit/secrettest"
)

// A state is a script that runs after start, with the calls that must then be stopped, and those that must not.
type state struct {
	name, flags, script string
	stops, passes       calls
	variables           []string // of the hook
}

type calls []string

func play(t *testing.T, states []state) {
	for _, st := range states {
		t.Run(st.name, func(t *testing.T) {
			t.Parallel()
			if !gittest.Knows(t, st.flags) {
				t.Skip("needs a newer git")
			}
			s := gittest.New(t, st.flags)
			s.Run(start + strings.ReplaceAll(st.script, "TOKEN", secrettest.Token("github-token")))
			variables := strings.Fields(strings.ReplaceAll(strings.Join(st.variables, " "), "~", s.Home))
			for i, command := range append(st.stops, st.passes...) {
				v := check(t, s, command, variables...)
				if stopped := v.Decision() != verdict.Silent; stopped != (i < len(st.stops)) ||
					strings.Contains(v.Reason(), verdict.Crashed) {
					t.Errorf("%s\n\tgot %s %s", command, v.Decision(), v.Reason())
				}
			}
		})
	}
}

// diverged has main and topic disagree about src/b, and agree about a file that both change.
const diverged = `seq 20 > both; git add both; git commit -qm both; git checkout -q topic; git merge -q main
sed -i.x 1s/1/first/ both; rm both.x; git commit -qam first; git checkout -q main
sed -i.x 20s/20/last/ both; rm both.x; w src/b mine; git commit -qam last
`

func TestWhatAStoppedMergeLeft(t *testing.T) {
	const reset = "git reset --hard"
	play(t, []state{
		{
			name:   "nothing, though the times have changed",
			script: diverged + "! git merge topic; sleep .01; touch side both src/b",
			passes: calls{
				reset, "git merge --abort", "git checkout --theirs src/b", "rm -rf src", "git commit -am x && git branch -D topic",
			},
			stops: calls{"git commit -m x; git branch -D topic", "git merge --abort && git branch -D topic"},
		},
		{name: "staged with its markers", script: diverged + "! git merge topic; git add -A", passes: calls{reset}},
		{
			name: "one side taken", script: diverged + "! git merge topic; git checkout --theirs src/b; git add -A",
			passes: calls{reset},
		},
		{
			name: "the markers written anew", script: diverged + "! git merge topic; git checkout --conflict=diff3 src/b",
			passes: calls{reset},
		},
		{
			name: "earlier work, staged since", script: diverged + "w top work; ! git merge topic; git add top",
			stops: calls{reset, "git merge --abort"},
		},
		{
			name: "earlier work, not staged", script: diverged + "w top work; ! git merge topic",
			stops: calls{reset, "git stash; " + reset}, passes: calls{"git merge --abort", "git stash && " + reset},
		},
		{
			name:   "mended with its time set back",
			script: diverged + "! git merge topic; echo more >> src/b; touch -t 202001010000 src/b",
			stops:  calls{reset}, passes: calls{"git checkout-index -af"},
		},
		{
			name: "mended by picking lines", script: diverged + `! git merge topic; printf 'mine\n7\n' > src/b; git add src`,
			stops: calls{reset},
		},
		{name: "another strategy", script: diverged + "! git merge -s resolve topic", passes: calls{reset}},
		{
			name:   "another strategy, and work",
			script: diverged + "! git merge -s resolve topic; echo work >> both; git add both", stops: calls{reset},
		},
		{name: "a squash", script: diverged + "! git merge --squash topic", passes: calls{reset}},
		{name: "a pick", script: diverged + "! git cherry-pick topic~2", passes: calls{reset, "git cherry-pick --abort"}},
		{
			name: "a pick, in tables", flags: "--ref-format=reftable",
			script: diverged + "! git cherry-pick topic~2; w side work; git add side", stops: calls{"git cherry-pick --abort"},
		},
		{
			name: "a patch", script: diverged + "git format-patch -1 topic~2 --stdout > ../p; ! git am -3 ../p",
			passes: calls{"git am --abort"},
		},
		{
			name: "a rebase", script: diverged + "git update-ref refs/remotes/origin/topic topic; ! git rebase topic",
			passes: calls{"git rebase --abort", "git rebase --skip", "git rebase --abort && " + reset},
			stops: calls{
				"git rebase --abort && git reset --hard origin/main",
				"git add -A && git rebase --continue && git reset --hard origin/main",
			},
		},
		{
			name: "a stash", script: "w top a; git stash; w top b; git commit -am b; ! git stash pop",
			passes: calls{reset}, stops: calls{"git stash drop && " + reset},
		},
		{
			name:   "a stash that is gone",
			script: "w top a; git stash; w top b; git commit -am b; ! git stash pop; git stash drop",
			stops:  calls{reset, "git checkout --ours top"},
		},
		{
			name: "edits that a switch has merged", script: "w src/b work; git checkout -m topic; git stash clear",
			stops: calls{reset, "rm -rf src"},
		},
	})
}

func TestAutostash(t *testing.T) {
	play(t, []state{
		{
			name: "of a merge", script: diverged + "w top work; ! git merge --autostash topic",
			passes: calls{"git merge --abort", "git reset --hard"},
			stops:  calls{"git merge --abort && git checkout .", "git commit -am x && git reset --hard"},
		},
		{
			name: "of a rebase", script: diverged + "w docs/d work; ! git rebase --autostash topic",
			passes: calls{"git rebase --abort"},
			stops: calls{
				"git rebase --abort && git reset --hard", "git rebase --abort && rm -rf docs", "rm -rf .git/rebase-merge",
			},
		},
		{
			name: "that lets a merge replace an ignored file", script: "w src/b work; w mine/k work",
			passes: calls{"git merge topic", "git rebase topic"},
			stops:  calls{"git merge --autostash topic", "git -c rebase.autoStash=true pull --rebase . topic"},
		},
		{
			name: "that comes back", script: "w top work", passes: calls{"git rebase --autostash topic && git branch -D topic"},
			stops: calls{"git rebase --autostash topic && git reset --hard"},
		},
		{
			name: "that is not needed", script: "git merge topic; rm top; w top/inner work",
			passes: calls{"git merge --autostash topic"},
		},
		{
			name: "that overlooks an edit", script: "w top work; w docs/d work; git update-index --assume-unchanged top",
			stops: calls{"git merge --autostash topic"}, passes: calls{"git merge topic"},
		},
		{
			name: "that git makes for a merge which fails", script: diverged + "rm top; w top/inner work; w src/b work",
			stops: calls{"git merge topic"}, passes: calls{"git merge --ff-only topic", "git cherry-pick topic"},
		},
	})
}

func TestStepsThatGitRefuses(t *testing.T) {
	const edited = "w top work; "
	play(t, []state{
		{
			name: "an intended file", script: "w new work; git add -N new",
			stops: calls{
				"git stash; git reset --hard", "git stash || true; git checkout .",
				"git commit -m x; git reset --hard", "git stash --staged && git reset --hard",
			},
			passes: calls{"git stash && git reset --hard", "git add new; git stash; git reset --hard"},
		},
		{
			name: "one that the call intends", script: "w new work",
			stops:  calls{"git add -N . && git reset --hard", "git add -N .; git stash -u; git checkout ."},
			passes: calls{"git add -N . && git diff"},
		},
		{
			name: "a lock", script: edited + "touch .git/index.lock",
			stops: calls{
				"git stash; git checkout .", "git commit -am x; git reset --hard", "git merge topic; git branch -D topic",
			},
			passes: calls{"rm .git/index.lock; git stash; git checkout ."},
		},
		{
			name: "a hook", script: edited + "hook pre-commit",
			stops: calls{"git commit -am x; git reset --hard", "git commit -am x | tail && git checkout ."},
			passes: calls{
				"git commit -am x && git reset --hard", "git commit -nam x; git reset --hard",
				"set -e; git commit -am x; git reset --hard",
			},
		},
		{
			name: "a path that names nothing, or no message", script: edited + "w notes/n work",
			stops: calls{
				"git stash push top notes; git checkout .", "git add top nothing; git checkout .",
				"git commit -m x top notes; git checkout .",
				"git commit -a; git checkout .", "git commit -S -am x; git checkout .",
			},
			passes: calls{
				"git stash push -u top notes; git checkout .", "git add top 'not*'; git checkout .",
				"git commit -am x; git checkout .",
			},
		},
		{
			name: "edits in the way", script: "w src/b work",
			stops: calls{"git merge topic; git branch -D topic", "git checkout -b kept topic; git branch -D topic"},
		},
		{
			name: "a pick under way", script: diverged + "! git cherry-pick topic~2; git add -A; w top work",
			stops: calls{"git commit -m x top; git checkout HEAD top", "git commit --amend -am x; git checkout HEAD top"},
		},
		{
			name: "a file that may have left the index", script: edited,
			stops: calls{
				"some-test && git rm --cached top; git checkout .", "some-test && git rm --cached top; git clean -f",
				"some-test && git rm --cached top; git diff --name-only | xargs git restore",
			},
		},
		{
			name: "a renamed file's old place", script: "git mv src/b moved; git commit -m moved; w src/b new; w mine/k work",
			stops: calls{"git merge topic"},
		},
		{
			name: "a folder in the way", script: "w side/inner work", passes: calls{"git merge topic", "git checkout topic"},
			stops: calls{"git merge topic; git branch -D topic"},
		},
		{
			name: "a merge that is given up", script: diverged,
			stops: calls{
				"git merge topic; git merge --abort; git branch -D topic", "git merge --ff-only topic; git branch -D topic",
			},
		},
		{
			name: "a name that is a folder", script: "git branch kept main",
			stops:  calls{"git branch kept/topic topic; git branch -D topic"},
			passes: calls{"git branch safe/topic topic; git branch -D topic"},
		},
		{
			name:   "a push that is behind",
			script: diverged + "git remote add origin https://example.com/a; git update-ref refs/remotes/origin/main topic",
			stops: calls{
				"git push origin main; git reset --hard origin/main", "git push nowhere HEAD:new; git reset --hard origin/main",
			},
			passes: calls{
				"git push origin HEAD:new; git reset --hard origin/main",
				"git merge topic && git push origin main && git reset --hard HEAD~1",
			},
		},
	})
}

func TestLayouts(t *testing.T) {
	play(t, []state{
		{
			name: "a split index",
			script: "git update-index --split-index; git update-index --assume-unchanged top; git rm -q docs/d; w top " +
				"work; w src/a work",
			stops: calls{"git stash"}, passes: calls{"git checkout src/b"},
		},
		{
			name: "marks that the call sets", script: "git update-index --skip-worktree top; w top work; w src/a work",
			passes: calls{"git stash && git reset --hard"},
			stops: calls{
				"git update-index --no-skip-worktree top && git checkout top",
				"git update-index --assume-unchanged src/a; git rm -r src",
			},
		},
		{
			name: "a cone that is set", script: "w docs/x.private work; w src/deep/y.private work; w src/deep/untracked work",
			stops: calls{
				"git sparse-checkout set src", "git sparse-checkout init", "echo src | git sparse-checkout set --stdin",
				"cd src; git sparse-checkout set deep",
			},
			passes: calls{
				"git sparse-checkout set docs", "git sparse-checkout set docs/more",
				"git sparse-checkout set --no-cone /src", "git sparse-checkout disable",
				"git sparse-checkout reapply", "git sparse-checkout list",
			},
		},
		{
			name: "an edit outside the cone", script: "git sparse-checkout set --sparse-index src; w docs/d work",
			stops:  calls{"git reset --hard", "git add -A; git reset --hard", "git commit -am x; rm -rf docs"},
			passes: calls{"git clean -fd", "git add --sparse docs && git commit -m x && rm -rf docs"},
		},
		{
			name:   "files outside the cone",
			script: "git sparse-checkout set --sparse-index src; w docs/d 5; w docs/x.private work",
			stops:  calls{"git sparse-checkout reapply", "git sparse-checkout add .build"},
			passes: calls{"git sparse-checkout add docs", "git clean -fd", "git reset --hard"},
		},
		{
			name: "an ignored file outside the cone", script: "git sparse-checkout set src; w mine/k work",
			passes: calls{"git checkout topic"}, stops: calls{"git checkout topic -- mine"},
		},
		{
			name: "a staged file in a folder's place", script: "rm -r src/deep; w src/deep work; git add -A",
			stops: calls{"git checkout HEAD -- src/deep"},
		},
		{
			name: "a pathspec that only excludes", script: "w docs/d work",
			passes: calls{"cd src && git rm -rf ':!a'"}, stops: calls{"git rm -rf ':!src'"},
		},
		{
			name:   "an ignored file where a stash has one",
			script: "w a.private 0; git add -f a.private; git stash; w a.private work", stops: calls{"git stash pop"},
		},
		{
			name: "an untracked file in the cone", script: "git sparse-checkout set src; w side work",
			stops: calls{"git checkout topic", "git merge topic"},
		},
		{
			name: "an edit that rm leaves", script: "git sparse-checkout set src; w docs/d work",
			passes: calls{"git rm -rf ."}, stops: calls{"git rm --sparse -rf ."},
		},
		{
			name: "an ignored file that the project lacks", script: "git worktree add ../wt; : > ../wt/a.private",
			stops: calls{"git worktree remove ../wt"},
		},
		{
			name: "a commit outside the cone", script: "git sparse-checkout set src; w docs/d work",
			stops: calls{"git commit -m x . && git reset --keep HEAD~1"},
		},
		{
			name: "staged work that is moved", script: "w src/b work; git add src",
			passes: calls{"mv src lib; git reset --hard"}, stops: calls{"mv src lib; git reset --hard; rm -rf lib"},
		},
		{
			name: "tables", flags: "--ref-format=reftable", script: "w top work",
			stops: calls{"git branch -D topic", "git checkout top"}, passes: calls{"git commit -am x"},
		},
		{
			name:   "a file too large to read",
			script: "w big 1; git add big; git commit -m big; dd of=big bs=1 count=0 seek=20000000000",
			stops:  calls{"git checkout big"}, passes: calls{"git commit -am x", "git checkout src"},
		},
	})
}

func TestHiddenCommits(t *testing.T) {
	const clone, submodule = "lib; git clone -q ../lib tool; ", "lib; git submodule -q add ../lib sub; git commit -m sub; "
	const commit = "w top work; git commit -am work; "
	const released = "lib; (cd ../lib; git checkout --detach; " + commit + "git tag v1; git checkout main); "
	play(t, []state{
		{
			name: "under a tag", script: clone + "cd tool; " + commit + "git tag v1",
			stops: calls{"rm -rf tool", "git clean -ffd"},
		},
		{
			name: "under a packed tag alone", script: clone + "cd tool; " + commit + "git tag v1; git reset --hard @{u}; git gc",
			stops: calls{"rm -rf tool"},
		},
		{
			name:   "under the remote's own tag",
			script: released + "git clone -q ../lib tool; git clone -qb v1 --single-branch ../lib one",
			passes: calls{"rm -rf tool one"},
		},
		{
			name: "in a clone's submodule",
			script: clone + "cd tool; git submodule add ../lib sub; git commit -m sub; git push origin HEAD:new; cd sub; " +
				commit, stops: calls{"rm -rf tool"},
		},
		{
			name: "in a clone's work tree", script: clone + "git -C tool worktree add --detach ~/wt; cd ~/wt; " + commit,
			stops: calls{"rm -rf tool"},
		},
		{
			name: "on a submodule's HEAD", script: submodule + "cd sub; git checkout --detach; " + commit,
			passes: calls{"git add sub && git submodule update", "git submodule update --merge"},
			stops: calls{
				"git submodule update", "rm -rf sub", "rm -rf .git/modules/sub", "git reset --hard --recurse-submodules",
			},
		},
		{
			name: "on a submodule's branch", script: submodule + "cd sub; " + commit,
			passes: calls{"git submodule update", "git rm -f sub"}, stops: calls{"git rm -f sub && rm -rf .git/modules/sub"},
		},
		{
			name: "in no submodule", script: submodule,
			passes: calls{"git rm -f sub && rm -rf .git/modules/sub", "git submodule update --remote"},
		},
		{
			name: "on a work tree's HEAD", script: "git worktree add --detach ../wt; cd ../wt; " + commit,
			stops:  calls{"rm -rf ../wt", "rm -rf .git/worktrees", "mv ../wt ../moved; git worktree prune"},
			passes: calls{"git worktree prune", "git -C ../wt branch kept && rm -rf ../wt && git worktree prune"},
		},
		{
			name: "that the call makes there", script: "git worktree add --detach ../wt; w ../wt/top work",
			stops: calls{"git -C ../wt commit -am x && rm -rf ../wt", "git -C ../wt commit -am x && git worktree remove ../wt"},
		},
		{
			name: "of a work tree that is gone", script: "git worktree add --detach ../wt; cd ../wt; " + commit + "rm -rf ../wt",
			stops: calls{"git worktree prune", "git worktree remove ../wt"}, passes: calls{"git worktree prune -n"},
		},
		{
			name: "in a work tree's submodule",
			script: submodule + "git worktree add ../wt; cd ../wt; git submodule update --init; cd sub; git checkout -b fix; " +
				commit,
			stops: calls{"git worktree remove -f ../wt"},
		},
		{
			name: "that were only fetched", script: released + "git fetch -n ../lib v1; git checkout FETCH_HEAD",
			passes: calls{"git checkout main"},
		},
	})
}

func TestNamesOfBuildOutput(t *testing.T) {
	play(t, []state{
		{name: "on tracked files", script: "w .build/run work", stops: calls{"rm -rf .build", "rm -rf .build/*"}},
		{name: "beside tracked files", script: "w .build/new work", stops: calls{"rm -rf .build", "git clean -fd"}},
		{
			name: "beside a placeholder", script: "w dist/.gitkeep ''; git add dist; git commit -m dist; w dist/app.js built",
			passes: calls{"rm -rf dist .build", "git clean -fd"},
		},
		{
			name: "on a work tree", script: "git worktree add build; w build/top work",
			stops: calls{"rm -rf build", "git clean -ffd"},
		},
		{
			name:   "above a work tree",
			script: "w .git/info/exclude .cache; git worktree add .cache/trees/dist; w .cache/trees/dist/new work",
			stops:  calls{"rm -rf .cache", "rm -rf .cache/trees"},
		},
		{
			name: "on a clean work tree", script: "git worktree add trees/dist; w trees/dist/out/app.js built",
			passes: calls{"rm -rf trees"},
		},
		{
			name: "above a clone", script: "lib; git clone ../lib out/lib; git -C out/lib commit --allow-empty -m work",
			stops: calls{"rm -rf out"},
		},
		{
			name: "on a published site", script: "w dist/index.html built; cd dist; git init; git add .; git commit -m site",
			passes: calls{"rm -rf dist"},
		},
		{
			name: "on a branch", script: "git branch -m topic build/dist; touch .git/.DS_Store .git/.notes",
			passes: calls{"find . -name .DS_Store -delete"},
			stops:  calls{"rm .git/.n*", "rm .git/refs/heads/build/dist", "rm -rf .git/logs/refs/heads/build"},
		},
	})
}

func TestSettingsThatVariablesName(t *testing.T) {
	const alias = `w top work; w ~/cfg/git/config '[alias] nuke = reset --hard'; `
	moved := []string{"XDG_CONFIG_HOME=~/cfg"}
	play(t, []state{
		{name: "the hook's", script: alias, variables: moved, stops: calls{"git nuke"}},
		{
			name: "one file", script: alias, variables: []string{"GIT_CONFIG_GLOBAL=~/cfg/git/config"}, stops: calls{"git nuke"},
		},
		{
			name: "the call's", script: alias, passes: calls{"git nuke"}, stops: calls{
				"XDG_CONFIG_HOME=~/cfg git nuke", "export GIT_CONFIG_GLOBAL=~/cfg/git/config; git nuke",
				"cat ~/cfg/git/config >> .git/config; git nuke",
				"GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.x GIT_CONFIG_VALUE_0='checkout .' git x",
				"A='checkout .' git --config-env alias.x=A x",
			},
		},
		{
			name: "a remote's",
			script: alias + "git remote add origin https://example.com/a; git config " +
				"'includeIf.hasconfig:remote.*.url:https://example.com/**.path' ~/cfg/git/config", stops: calls{"git nuke"},
		},
		{
			name: "ignored there", script: "w notes/n work; w ~/cfg/git/ignore notes", variables: moved,
			stops: calls{"git stash -u && rm -rf notes", "git clean -fdX"},
		},
		{
			name:      "never quieter",
			script:    `w notes/n TOKEN; w ~/cfg/git/ignore '*'; w ~/.config/git/config '[alias] tidy = clean -fd'`,
			variables: moved, stops: calls{"git add -A", "git tidy"},
		},
	})
}

func TestWhenGitFails(t *testing.T) {
	const edited = "w src/a work; "
	all := calls{
		"git checkout src", "git branch -f topic main", "git checkout -B topic",
		"git branch -M topic", "git checkout -fb new",
	}
	play(t, []state{
		{
			name: "over the refs", script: edited + "mkfifo .git/packed-refs", stops: append(calls{"git tag -d v1"}, all...),
			passes: calls{"git checkout other", "git branch new"},
		},
		{
			name: "over everything", script: edited + "git config core.repositoryFormatVersion 99",
			stops: calls{"git checkout src", "git branch -f topic main~1", "git branch -D topic"},
		},
		{
			name: "over an object", script: "rm -rf .git/objects/??",
			stops: calls{"git checkout HEAD~1 -- src", "git reset --hard HEAD~1"},
		},
		{name: "only over a name", passes: calls{"git checkout @{-9}", "git reset --hard @{upstream}", "git rebase"}},
	})
}

func TestSecretsThatAreEasyToMiss(t *testing.T) {
	play(t, []state{
		{
			name: "in UTF-16",
			script: "echo KEY=TOKEN | iconv -t UTF-16 > a; echo KEY=TOKEN | iconv -t UTF-16LE > b; echo KEY=TOKEN | " +
				"iconv -t UTF-16BE > c", stops: calls{"git add a", "git add b", "git add c"},
		},
		{
			name: "committed in UTF-16", script: "echo KEY=TOKEN | iconv -t UTF-16 > .env; git add .env; git commit -m env",
			stops: calls{"git push", "git show HEAD:.env"},
		},
		{
			name: "in a merge itself", script: "git merge --no-ff --no-commit topic; w top TOKEN; git commit -am merge",
			stops: calls{"git push"}, passes: calls{"git push origin topic"},
		},
		{
			name: "only in the index", script: "w a plain; w b TOKEN; w c plain; git add a b c; w b gone",
			stops: calls{"git commit -m x"}, passes: calls{"git commit -am x"},
		},
		{
			name: "only in the work tree", script: "w a plain; git add a; w a TOKEN",
			stops: calls{"git commit -am x"}, passes: calls{"git commit -m x"},
		},
		{
			name: "in an earlier message", script: "git commit --allow-empty -m 'Use TOKEN'",
			stops: calls{"git push"}, passes: calls{"git commit --amend -m x && git push"},
		},
	})
}

func TestWhatIsOnlyStagedIsSavedBeforeAReset(t *testing.T) {
	s := gittest.New(t)
	s.Run(start + "w top work; w src/a work; git add -A; w top later")
	v := check(t, s, "git reset")
	if want := (verdict.Save{Path: s.Root, Ref: ":top"}); v.Decision() != verdict.Silent ||
		len(v.Saves) != 1 || v.Saves[0] != want {
		t.Errorf("got %+v", v)
	}
}
