package judge_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/forestall/forestall/internal/policy"
	"github.com/forestall/forestall/internal/policy/verdict"
	"github.com/forestall/forestall/internal/testkit/guardtest"
)

// envChanges lose no secret.
var envChanges = []string{
	`echo FEATURE_X=true >> .env`, `echo PORT=80 >> alias`, `printf '\n# Mail\nSMTP_HOST=localhost\n' | tee -a .env > /dev/null`,
	"cat >> .env <<E\nLOG_LEVEL=debug\nMAPS_API_KEY=\nE", `sed -i s/3000/80/ .env`, `sed -i.bak '/^PORT/d' .env && rm .env.bak`,
	`perl -pi -e 's/^PORT=.*/PORT=80/' .env`, `sed -i s/^DB_PASSWORD/PG_PASSWORD/ .env`, `sort -o .env .env`, `dotenvx set PORT 1`,
	`grep -v ^PORT .env > .env.tmp && mv .env.tmp .env`, `awk '!/^PORT/' .env > /tmp/e && cp /tmp/e .env`,
	`echo "SESSION_SECRET=$(openssl rand -base64 32)" >> .env`, `echo "HOOK_TOKEN=$GITHUB_TOKEN" >> .env`,
	`python3 -c "import secrets; open('.env', 'a').write('CSRF_SECRET=' + secrets.token_hex(32) + '\n')"`,
	`python3 -c "p = __import__('pathlib').Path('.env'); p.write_text(p.read_text().replace('3000', '80'))"`,
	`echo VITE_URL=http://localhost:3000 > .env.local`, `cp .env.example .env.local`,
	`cp .env.example docs/.env && sed -i "s/^DB_PASSWORD=.*/DB_PASSWORD=$(openssl rand -hex 16)/" docs/.env`,
	`cp .env docs/.env && echo DB_PASSWORD=test >> docs/.env`, `git worktree add ../two && cp .env ../two/`, `mv .env docs/.env`,
	`sed -i "s/^JWT_SECRET=.*/JWT_SECRET=$(openssl rand -hex 16)/" web/.env`, `echo PORT=1 > web/.env`, `rm cli/.env`, `cp .env web/.env`,
	`sed -i s/db.acme.net/db2.acme.net/ api/.env`, `ssh web 'echo PORT=1 >> app/.env'`,
}

func withEnvFiles(t *testing.T) *guardtest.World {
	w := guardtest.New(t)
	shipped := "JWT_SECRET=" + w.Random(24) + "\n"
	w.Write(files{
		"alias": "-> .env", "cli/.env": "PORT=1\n", "web/.env": "URL=postgres://postgres:postgres@localhost/a\n" + shipped, "web/.env.example": shipped,
		"api/.env": "URL=postgres://app:" + w.Random(20) + "@db.acme.net/a\r\n# OLD_TOKEN={{token}}\r\n", ".env.test": "A=1\n",
	})
	w.Git("add", ".env.test")
	w.Git("commit", "-m", "Track it")
	return w
}

func TestEnvFilesKeepTheirSecrets(t *testing.T) {
	w := withEnvFiles(t)
	w.Expect("silent", envChanges...)
	w.Expect("silent", "echo A=1 >> .env.example", "echo B=2 > .env.test", "echo A=1 > /tmp/x/.env", "rm -f .env.local", "rm alias")
	w.Expect(verdict.SecretEnvFile,
		`echo PORT=1 > .env`, `: > alias`, `rm .env`, `mv .env old`, `mv .env .env.bak`, `cp README.md .env`, `cp .env.example .env`,
		`echo DB_PASSWORD=dev >> .env`, `echo 'export DB_PASSWORD=' >> .env`, `cat .env.example >> .env`, `echo DB_PASSWORD=dev > .env.local`,
		`echo "DB_PASSWORD=$(openssl rand -hex 9)" >> .env`, `sed -i /STRIPE/d .env`, `sed -i 's/^DB_/#DB_/' .env`, `sed -i 's/=.*/=x/' .env`,
		`sed -i 1iDB_PASSWORD=dev .env`, `grep -v DB_ .env > .env.tmp && mv .env.tmp .env`, `some-tool > .env`, `truncate -s 0 .env`,
		`dotenvx set DB_PASSWORD a`, `dotenv unset DB_PASSWORD`, `ln -sf .env.example .env`,
		`python3 -c "import dotenv; dotenv.set_key('.env', 'DB_PASSWORD', 'a')"`, `sed -i /OLD/d api/.env`, `echo URL=sqlite:a >> api/.env`,
		`ssh web 'echo PORT=1 > app/.env'`, `ssh web rm app/.env`, `sed -i 's/^DB_PASSWORD=.*/&x/' .env`,
	)
	w.Expect(verdict.SecretNew, `echo NEW_TOKEN={{token}} >> .env`, "echo NEW_SECRET="+w.Random(32)+" >> .env")
	w.Expect(verdict.SecretCopy, `grep -v ^PORT .env > a.js && mv a.js b.js`, `cp .env .env.bak`)
	w.Run(
		guardtest.Case{Want: "silent", Tool: "Edit", Command: `{"file_path": ".env", "old_string": "3000", "new_string": "3001\nA=b"}`},
		guardtest.Case{Want: "silent", Tool: "Write", Command: `{"file_path": "docs/.env.local", "content": "A=b"}`},
		guardtest.Case{Want: verdict.SecretEnvFile, Tool: "Write", Command: `{"file_path": ".env", "content": "A=b"}`, Says: "DB_PASSWORD"},
		guardtest.Case{Want: verdict.SecretEnvFile, Tool: "Edit", Command: `{"file_path": ".env", "old_string": "PORT", "new_string": "DB_PASSWORD"}`},
	)
	if v := w.Bash(envChanges[0]); !slices.Contains(v.Saves, verdict.Save{Path: w.Path(".env")}) {
		t.Errorf("the old .env is not saved: %+v", v.Saves)
	}
}

// So many values are looked up through an index, which must answer as a plain search does.
func TestALargeEnvFileKeepsEachSecret(t *testing.T) {
	w := guardtest.New(t)
	var env strings.Builder
	for i := range 500 {
		fmt.Fprintf(&env, "K%d_TOKEN=%s\n", i, w.Random(24))
	}
	shipped := "JWT_SECRET=" + w.Random(24) + "\n"
	last := "URL=postgres://app:" + w.Random(20) + "@db.acme.net/a\nLAST_TOKEN=" + w.Random(24) + "\n"
	w.Write(files{".env": env.String() + shipped + last, ".env.example": shipped, "api/.env": env.String() + last})
	const renameAll = `sed -i -e 's/^/NEW_/' `
	w.Expect("silent", `echo PORT=1 >> .env`, `sed -i /^JWT/d .env`, renameAll+`.env`)
	w.Expect(verdict.LossPrecious, `rm api/.env`) // its secrets are all in .env, but it is no copy of that
	w.Run(
		guardtest.Case{Want: verdict.SecretEnvFile, Command: renameAll + `-e /URL/d .env`, Says: "remove the secret value of URL"},
		guardtest.Case{Want: verdict.SecretEnvFile, Command: renameAll + `-e '/LAST/s/$/x/' .env`, Says: "LAST_TOKEN"},
		guardtest.Case{Want: verdict.SecretEnvFile, Command: `sed -i /^K499_/d .env`, Says: "K499_TOKEN"},
		guardtest.Case{Want: verdict.SecretShow, Command: `set -a; . ./.env; env | grep ^LAST_`, Says: "LAST_TOKEN"},
	)
}

func TestAnEnvFileThatSetsOneNameManyTimes(t *testing.T) {
	w := guardtest.New(t)
	var env strings.Builder
	for range 2000 {
		fmt.Fprintf(&env, "API_TOKEN=%s\n", w.Random(24))
	}
	w.Write(files{".env": env.String()})
	w.Expect("silent", `echo PORT=1 >> .env`, `sed -i 's/^/NEW_/' .env`)
	w.Run(
		guardtest.Case{Want: verdict.SecretEnvFile, Command: `sed -i '$d' .env`, Says: "remove the secret value of API_TOKEN"},
		guardtest.Case{Want: verdict.SecretEnvFile, Command: `echo API_TOKEN=dev >> .env`, Says: "override"},
	)
}

func TestTheStarterPolicysRuleAgainstAnyChange(t *testing.T) {
	w := withEnvFiles(t)
	if err := policy.Init(w.ProjectPolicy()); err != nil {
		t.Fatal(err)
	}
	starter, _ := os.ReadFile(w.ProjectPolicy())
	rule := regexp.MustCompile(`(?m)^#\[\[rule\]\]\n#name = "env"\n(#.+\n)+`).Find(starter)
	w.Write(files{".forestall.toml": regexp.MustCompile(`(?m)^#`).ReplaceAllString(string(rule), "")})
	w.Expect("project.env", envChanges[:len(envChanges)-1]...)
	w.Run(guardtest.Case{Want: "project.env", Tool: "Edit", Command: `{"file_path": ".env", "old_string": "3000", "new_string": "1"}`})
	w.Expect("silent", `echo A= >> .env.example`, `grep ^PORT .env`, `. ./.env && npm test`, `echo a > src/env.js`)
}
