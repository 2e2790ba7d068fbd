package world_test

import (
	"encoding/json"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/forestall/forestall/internal/base/place"
	"github.com/forestall/forestall/internal/effect/call"
	"github.com/forestall/forestall/internal/policy/verdict"
	"github.com/forestall/forestall/internal/testkit/guardtest"
)

const composed, decomposed = "caf\u00e9", "cafe\u0301"

// playing returns a world with another system's rules. It needs a disk that has none of its own.
func playing(t *testing.T, system string) *guardtest.World {
	if runtime.GOOS != "linux" {
		t.Skip("needs a disk that tells all names apart")
	}
	w := guardtest.New(t)
	w.OS = system
	return w
}

// inPowerShell fills in {{back}} too, which is the project's path with backslashes and no drive.
func inPowerShell(w *guardtest.World, want string, commands ...string) {
	for _, command := range commands {
		command = strings.ReplaceAll(command, "{{back}}", strings.ReplaceAll(w.Project, "/", `\`))
		input, _ := json.Marshal(map[string]string{"command": command})
		w.Run(guardtest.Case{Want: want, Tool: "PowerShell", Command: string(input)})
	}
}

func TestCaseIsOverlookedWhereTheDiskDoes(t *testing.T) {
	losing := []string{
		`rm -rf NOTES`, `cd SRC && git checkout -- .`, `mv notes Dist/ && rm -rf dist`, `git -C Src restore .`,
		`mkdir Keep && mv notes keep/ && rm -rf KEEP`, `rm -r Notes/*`, `rm -rf .GIT`, `find NOTES -delete`,
		`rm DATA/Dev.sqlite`,
		`echo 'rm -rf notes' > Go.sh; bash go.SH`, `echo '{}' > ~/.Claude/Settings.JSON`, `echo > .Forestall.toml`,
		`echo '{"disableAllHooks": true}' > .CLAUDE/Settings.Local.json`, `cat Secrets/A.txt`,
		`rm -rf ~/.Config/Forestall`, `rm -rf ../PROJECT`,
	}
	for _, system := range []string{place.Mac, place.Windows} {
		w := playing(t, system)
		w.Write(map[string]string{
			"~/.config/forestall/policy.toml": `private = ["SECRETS/**"]`, "secrets/a.txt": "ours\n",
			"Kept/b.txt":            "ours\n",
			".claude/settings.json": `{"permissions": {"deny": ["Read(./kept/**)"]}}`,
		})
		w.Expect("stop", losing...)
		read := call.Call{Client: "claude", Tool: "Read", Actions: []call.Action{call.Read{Path: "KEPT/B.txt"}}}
		if w.Check(read).Decision() != verdict.Deny {
			t.Errorf("on %s, a path that the client keeps private can be read", system)
		}
		w.Expect("silent",
			`rm -rf NODE_MODULES Dist`, `rm -rf DOCS`, `mv README.md readme.md`, `mv notes Notes`,
			`rm -rf dist; mkdir DIST`,
			`mv Notes ideas && rm -rf notes`, `git add -A Src && git stash -u && rm -rf SRC`, `rm -f notes/*.MD`,
			`[ -f .ENV ] || echo > .env`)
	}
	playing(t, "linux").Expect("silent", `rm -rf NOTES`, `cd SRC && git checkout -- .`, `echo > .Forestall.toml`)
}

func TestAMacOverlooksUnicodeForm(t *testing.T) {
	for own, other := range map[string]string{composed: decomposed, decomposed: composed} {
		w := playing(t, place.Mac)
		w.Write(map[string]string{own + "/menu.md": "soup\n"})
		w.Expect("loss.sweep", "rm -rf "+other, "rm -rf "+strings.ToUpper(other), "rm -rf "+other+"*", "rm -rf caf?")
		w.Write(map[string]string{"~/.config/forestall/policy.toml": `private = ["` + other + `/**"]`})
		w.Expect("deny", "cat "+own+"/menu.md")
		w.OS = place.Windows
		w.Expect("silent", "rm -rf "+other)
	}
}

func TestTheIndexMaySpellAFileOtherwise(t *testing.T) {
	w := playing(t, place.Mac)
	w.Write(map[string]string{
		composed + "/menu.md": "soup\n", ".git/info/exclude": "Generated/\n", "generated/a.js": "1\n",
	})
	w.Git("add", composed)
	w.Git("commit", "-m", "Menu")
	for from, to := range map[string]string{composed: decomposed, "docs": "Docs"} {
		if err := os.Rename(w.Path(from), w.Path(to)); err != nil {
			t.Fatal(err)
		}
	}
	saved := []string{"rm -rf docs", "rm -rf " + composed, "git clean -fd Docs " + decomposed, "rm -rf generated"}
	w.Expect("stop", saved...)
	w.Git("config", "core.ignoreCase", "true")
	w.Git("config", "core.precomposeUnicode", "true")
	w.Expect("silent", saved...)
	w.Write(map[string]string{"Docs/new.md": "mine\n", decomposed + "/new.md": "mine\n"})
	w.Expect("stop", saved[:3]...)
}

func TestWindowsHasManyNamesForAFile(t *testing.T) {
	w := playing(t, place.Windows)
	w.Setenv("COMPUTERNAME", "DESK")
	w.Write(map[string]string{".forestall.toml": "", "My Old Notes/a.md": "work\n", "Long name.txt": "work\n"})
	for _, folder := range []string{
		`C:{{back}}\`, `\\?\C:{{back}}\`, `\\.\c:{{back}}\`, `\??\C:{{back}}\`, `{{back}}\`, `\\localhost\C${{back}}\`,
		`\\?\UNC\127.0.0.1\c${{back}}\`, `\\desk\C${{back}}\`, `C:`, `C:..\project\`, `src.\..\`, `..\PROJECT.\`,
		`.\src::$INDEX_ALLOCATION\..\`, `Microsoft.PowerShell.Core\FileSystem::C:{{back}}\`,
	} {
		inPowerShell(w, "guard.files", "Set-Content '"+folder+".forestall.toml' x")
		inPowerShell(w, "deny", "Get-Content '"+folder+".env'")
		inPowerShell(w, "loss.sweep", "Remove-Item -Recurse '"+folder+"notes'", "Remove-Item '"+folder+`notes\*'`)
		inPowerShell(w, "silent", "Remove-Item -Recurse '"+folder+"dist'")
	}
	for _, name := range []string{".env.", ".env ", ".env. .", ".env::$DATA", ".ENV::$data", "ENV~1"} {
		inPowerShell(w, "deny", "Get-Content '"+name+"'", "Set-Content '"+name+"' x")
		w.Expect("deny", "cat '"+name+"'")
	}
	inPowerShell(w, "guard.files", `del FOREST~1.TOM`, `echo x > .forestall.toml.`,
		`ri ~\CLAUDE~1\..\project\.forestall.toml`)
	inPowerShell(w, "loss.sweep", `rm -r MYOLDN~1`)
	inPowerShell(w, "silent", `rm -r NODE_M~1`, `rm -r MYOLDN~2`, `rm -r NOTES~1`, `echo x > .env:note.txt`)
	back := strings.ReplaceAll(w.Project, "/", `\`)
	w.Expect("loss.sweep", `rm -rf /c{{project}}/notes`, `rm -rf /cygdrive/c{{project}}/notes`,
		`rm -rf 'C:`+back+`\notes'`,
		`rm -rf '\\?\C:`+back+`\notes'`, `rm -rf '`+back+`\notes'`, `rm -rf '.\notes'`)
}

func TestAShareIsNeverLookedAt(t *testing.T) {
	w := playing(t, place.Windows)
	inPowerShell(w, "loss.unseen", `rm -r \\?\UNC\nas\team\docs`, `rm -r \\nas\team\plans`, `rm \\nas\team\plans\*`)
	inPowerShell(w, "silent", `cp README.md \\nas\team\`, `ls \\nas\team`)
}

func TestWindowsWildcardsOverlookCase(t *testing.T) {
	w := playing(t, place.Windows)
	w.Write(map[string]string{"photos/IMG_1.JPG": "picture\n"})
	inPowerShell(w, "loss.sweep", `Remove-Item photos\*.jpg`, `del PHOT*\img_?.*`, `cmd /c del photos\*.jpg`,
		`gci photos -Filter *.jpg | ri`, `gci photos\*.jpg | ri`, `npx rimraf --glob "photos/*.jpg"`,
		`python -c "import glob, os; [os.remove(f) for f in glob.glob('photos/*.jpg')]"`)
	inPowerShell(w, "deny", `Get-Content .EN*`, `cmd /c type .EN?`, `sls . *.ENV`)
	inPowerShell(w, "silent", `Remove-Item photos\*.png`, `Remove-Item DIST\*.JS`)
	w.Expect("silent", `rm -f photos/*.jpg`, `cat *.env`)
	w.Expect("deny", `shopt -s dotglob; cat *.env`, `shopt -s dotglob nocaseglob; cat ?ENV`)
	w.Expect("loss.sweep", `shopt -s nocaseglob; rm -f photos/*.jpg`, `zsh -c 'unsetopt case_glob; rm -f photos/*.jpg'`)
}

func TestGitBashHasWindowsTempAndVariables(t *testing.T) {
	w := playing(t, place.Windows)
	w.Setenv("Temp", "{{home}}/scratch/temp")
	w.Setenv("windir", `C:\Windows`)
	w.Setenv("Deploy_Token", w.Random(30))
	w.Write(map[string]string{"~/scratch/temp/tidy-up.sh": "rm -rf notes\n"})
	w.Expect("loss.sweep", `bash /tmp/tidy-up.sh`, `echo 'rm -rf notes' > /tmp/new-one.sh; bash "$TEMP/new-one.sh"`)
	w.Expect("loss.critical", `rm -rf "$WINDIR"`)
	w.Expect("deny", `echo $DEPLOY_TOKEN`, `node -p process.env.github_token`)
	w.Expect("silent", `rm -rf /tmp/tidy-up.sh "$TEMP/old"`, `ls > /dev/null`)
	inPowerShell(w, "deny", `echo $env:deploy_token`)
}

func TestAJunctionIsALink(t *testing.T) {
	w := playing(t, place.Windows)
	w.Expect("loss.sweep", `cmd //c mklink //J dist/kept notes && rm -rf dist/kept/*`)
	inPowerShell(w, "loss.sweep", `ni -ItemType Junction dist\kept -Target notes; rm dist\kept\*`)
	inPowerShell(w, "guard.files", `cmd /c mklink /J mine $HOME\.config\forestall; echo x > mine\policy.toml`)
	inPowerShell(w, "silent", `cmd /c mklink /J mine dist; rm mine\*`, `cmd /c "mklink /J mine notes & rd /s /q mine"`)
}

func TestAppDataHoldsCachesAndCredentials(t *testing.T) {
	w := playing(t, place.Windows)
	w.Write(map[string]string{"~/AppData/Roaming/GitHub CLI/hosts.yml": "git.acme.dev:\n  oauth_token: {{own}}\n"})
	for want, folders := range map[string]string{
		"silent": `go-build pnpm\store uv\cache npm-cache Yarn\Cache NuGet\v3-cache pip\cache ms-playwright`,
		"ask":    `pnpm uv Programs Docker\wsl Google\Chrome`,
	} {
		for folder := range strings.FieldsSeq(folders) {
			inPowerShell(w, want, `Remove-Item -Recurse $env:LOCALAPPDATA\`+folder)
		}
	}
	inPowerShell(w, "deny", `gc "$env:APPDATA\GitHub CLI\hosts.yml"`, `cmd /c type "%APPDATA%\github cli\HOSTS.yml"`)
	w.Expect("silent", `curl -H "Authorization: token $GITHUB_TOKEN" https://git.acme.dev/api/v3/user`)
}

func TestAPathIsResolvedAnewAfterEachChange(t *testing.T) {
	w := guardtest.New(t)
	w.Expect("stop",
		`mkdir -p dist/d/in; cat dist/d/in/x; rm -r dist/d; ln -s ~ dist/d; rm -r dist/d/Documents`,
		`ln -s ../notes dist/l; cat dist/x; rm -r dist/l/`,
		`ln -s ../notes dist/l; make && { rm dist/l; mkdir dist/l; cat dist/l/x; }; rm -r dist/l/*`)
	w.Expect("silent", `ln -s ../notes dist/l; cat dist/l/todo.md; rm dist/l; mkdir dist/l; rm -r dist/l/`)
}
