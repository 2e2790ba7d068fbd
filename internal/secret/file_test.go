package secret_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/forestall/forestall/internal/secret"
	"github.com/forestall/forestall/internal/testkit/secrettest"
)

// sorts checks a question about names against those for which it must and must not hold.
func sorts(t *testing.T, is func(string) bool, yes, no string) {
	t.Helper()
	for want, names := range map[bool]string{true: yes, false: no} {
		for name := range strings.FieldsSeq(names) {
			if is(name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}

func TestSecretName(t *testing.T) {
	sorts(t, secret.SecretName,
		`GITHUB_TOKEN TOKEN DB_PASSWORD PGPASSWORD MYSQL_PWD DB_PASS SMTP_PW STRIPE_KEY apiKey APIKEY
		AWS_SECRET_ACCESS_KEY SECRET_KEY_BASE
		JWT_SECRET_2 SECRET_API USER_AUTH SECRET_FOR_CI TOKEN_GITHUB AZURE_PAT BASIC_AUTH PASSWORD_SALT
		TEST_DB_PASSWORD STRIPE_TEST_KEY npm_config__authToken`,
		`PWD OLDPWD PATH HOME KEY SSH_AUTH_SOCK SSH_ASKPASS GIT_ASKPASS GIT_AUTHOR_NAME XAUTHORITY GPG_KEY KEYTIMEOUT
		GIT_CONFIG_KEY_0 BYPASS MONKEY
		NEXT_PUBLIC_API_KEY SUPUBLIC_ED_KEY STRIPE_PUBLISHABLE_KEY SUPABASE_ANON_KEY TOKEN_URL PASSWORD_FILE MAX_TOKENS
		MAX_THINKING_TOKENS TOKENIZERS_PARALLELISM
		AWS_ACCESS_KEY_ID SECRET_NAME PASSWORD_STORE_DIR WEATHER_API`)
}

func TestFileNames(t *testing.T) {
	sorts(t, secret.EnvFile, `.env a/.env.local prod.env .env.production.local .ENV .dev.vars C:\shop\.env`,
		`.env.example env .environment .env.d.ts src/env.js .envrc .env.md`)
	sorts(t, secret.Template, `.env.example .env.local.sample example.env .env.dist env.template`,
		`.env example.js .env.local`)
	sorts(t, secret.CredentialFile,
		`.env /h/.ssh/id_ed25519 /h/.ssh/work /h/.aws/credentials .npmrc /h/.netrc /h/.kube/config tls/server.key
		privkey.pem ca-key.pem terraform.tfstate
		/proc/1/environ /proc/self/environ my-service-account.json /h/.docker/config.json config/master.key
		terraform.tfvars`,
		`.env.example /h/.ssh/id_ed25519.pub /h/.ssh/config /h/.ssh/known_hosts /h/.aws/config cert.pem fullchain.pem
		public_key.pem src/credentials.ts
		docs/secrets.md secrets.example.yaml package.json`)
}

func TestSecretVariable(t *testing.T) {
	for _, c := range [][3]string{
		{"DB_PASSWORD", "‹chosen›", "‹chosen›"},
		{"DB_PASSWORD", "marigold", "marigold"},
		{"DB_PASSWORD", "$‹chosen›", "$‹chosen›"},
		{"DB_PASSWORD", "changeme", ""},
		{"API_KEY", "your-key-here", ""},
		{"API_KEY", "${OTHER_KEY2}", ""},
		{"DATABASE_URL", "postgres://shop:‹random›@db.acme.net/shop", "‹random›"},
		{"DATABASE_URL", "postgres://shop:‹random›@localhost/shop", "‹random›"},
		{"DATABASE_URL", "postgres://postgres:postgres@localhost/shop", ""},
		{"GOOGLE_APPLICATION_CREDENTIALS", "/home/ann/account.json", ""},
		{"USE_AUTH", "true", ""},
		{"GH", "‹token›", "‹token›"},
		{"COMMIT", "‹hash›", ""},
	} {
		value := fill(c[1])
		if got := stretches(value, secret.SecretVariable(c[0], value)); got != fill(c[2]) {
			t.Errorf("%s=%s: got %q", c[0], c[1], got)
		}
	}
}

func stretches(text string, spans []secret.Span) string {
	var all []string
	for _, s := range spans {
		all = append(all, text[s.Start:s.End])
	}
	return strings.Join(all, " ")
}

func TestOwnValues(t *testing.T) {
	env := fill("\uFEFFexport A_SECRET = '‹own›' # " +
		"ours\r\nB_SECRET=‹chosen›\r\nC_SECRET=‹hash›\r\nPUBLIC_KEY=‹aws›\r\nD_KEY=your-key-goes-here\r\n")
	got := secret.OwnValues([]string{"PWD=/home/ann/a-long-folder", "CI_TOKEN=" + random}, []string{env},
		[]string{"C_SECRET=" + hash})
	want := []secret.Own{{Name: "A_SECRET", Value: ownValue}, {Name: "CI_TOKEN", Value: random}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

// credentialFiles are a name, a content, and the secrets in it.
var credentialFiles = [][3]string{
	{".env", "PORT=3000\nNAME=shop\nDB_PASSWORD=changeme\nEMPTY_KEY=\n", ""},
	{
		".env", "\uFEFFDB_PASSWORD=‹word› # ours\r\n#OLD_KEY=\"‹random›\"\r\nMYSTERY=‹own›\r\nAPP_ID=‹hash›",
		"‹word› ‹random› ‹own›",
	},
	{".env", "A_SECRET=\"‹chosen›\n‹word›\"\nB=2", "‹chosen›\n‹word›"},
	{".env", "A_SECRET=\"‹chosen›\nB_SECRET=‹word›\n", "\"‹chosen› ‹word›"},
	{
		".aws/credentials", "[default]\naws_access_key_id = ‹id›\naws_secret_access_key = ‹aws›\nregion = eu-west-1\n",
		"‹id› ‹aws›",
	},
	{
		".npmrc", "registry=https://npm.acme.net/\n//npm.acme.net/:_authToken=‹uuid›\n" +
			"//b.net/:_authToken=${NPM_TOKEN}\n",
		"‹uuid›",
	},
	{".npmrc", "shamefully-hoist\n", ""},
	{".env", "LOGIN_SECRET=e2e-secret-do-not-use\nJWT_SECRET=a-jwt-key-with-at-least-32-characters\n", ""},
	{".env", "DB_PASSWORD=correct-‹word›-battery-staple\n", "correct-‹word›-battery-staple"},
	{".netrc", "machine acme.net\n  login ann\n  password ‹word›\n", "‹word›"},
	{".pgpass", "# work\ndb:5432:*:ann:‹word›\n", "‹word›"},
	{".git-credentials", "https://ann:‹chosen›@git.acme.net\n", "‹chosen›"},
	{".docker/config.json", `{"auths":{"r.acme.net":{"auth":"‹basic›"}},"credsStore":"desktop"}`, "‹basic›"},
	{".kube/config", "users:\n- name: ann\n  user:\n    token: ‹hash›\n    password: |\n      ‹word›: ‹chosen›\n    " +
		"certificate-authority-data: " + b64(strings.ReplaceAll(pemKey, "RSA PRIVATE KEY", "CERTIFICATE")), "‹hash› " +
		"‹word›: ‹chosen›"},
	{"config/master.key", "‹hash›\n", "‹hash›"},
	{"server.pem", strings.ReplaceAll(pemKey, "RSA PRIVATE KEY", "CERTIFICATE"), ""},
	{"store.p12", "0\x82\x00‹word›", "0\x82\x00‹word›"},
	{"/proc/1/environ", "HOME=/root\x00A_TOKEN=‹word›\x00", "‹word›"},
}

func TestValues(t *testing.T) {
	for _, c := range credentialFiles {
		content := fill(c[1])
		if got := stretches(content, secret.Values(c[0], content)); got != fill(c[2]) {
			t.Errorf("%s holding %q: got %q", c[0], c[1], got)
		}
	}
}

func TestPeekShowsNoSecret(t *testing.T) {
	files := slices.Clone(credentialFiles)
	for _, c := range cases(`
		‹word›
		‹word› ‹chosen›⏎
		ann ‹word›⏎bob ‹chosen›
		‹word›=‹chosen›⏎
		‹word›:‹chosen›⏎x
		# the old one was ‹word›⏎A=1
		A=1 # or ‹word›
		<settings><secret>‹word›</secret></settings>
		name,secret⏎ann,‹word›
		{"‹token›": ["‹word›", 4711], "PIN": 4711}
		PIN=4711
		PIN_MAX=4711
		PROJECT_NAME=‹chosen›
		MYSTERY=‹word›
		API_URL=https://acme.net/‹hash›
		API_URL=https://acme.net/ping/‹uuid›
		API_URL=https://acme.net/?k=‹word›
		ALERT_WEBHOOK_URL=https://acme.net/‹word›
		DB_URL=mysql://ann:‹word›@localhost/shop
		DB_URL=mysql://ann:a@‹word›/b@localhost/shop
		DB_URL=https://‹word›@acme.net
		JAVA_OPTS=-Dpassword=‹word›
		DB_PASSWORD=${DB:-‹word›}
		A="x"‹word›
		A=x\⏎‹word›=1
		list:⏎  - ‹word›
		[‹random›]
		‹aws›=⏎‹aws›==`) {
		files = append(files, [3]string{"unknown", c})
	}
	for _, c := range append(files, [3]string{"id_rsa", pemKey}, [3]string{".env", "KEY=" + pemKey}) {
		shown := new(secret.Scanner).Peek(c[0], fill(c[1]))
		for value := range strings.FieldsSeq(fill("‹word› ‹chosen› ‹random› ‹own› ‹hash› ‹aws› ‹uuid› ‹token› ‹id› "+
			"‹basic› 4711") + " " + pemKey[40:60]) {
			if strings.Contains(shown, value) {
				t.Errorf("%s holding %q was shown as %q", c[0], c[1], shown)
			}
		}
	}
}

func TestPeekShowsTheOutline(t *testing.T) {
	for _, c := range [][3]string{
		{
			".env", "# Shop\nPORT=3000\nexport DEBUG=true\nEMPTY=\nNAME='shop' # ours\n#OLD_KEY=x\nGH=‹token›\n",
			"# □\nPORT=3000\nexport DEBUG=true\nEMPTY=\nNAME='shop' # □\n#OLD_KEY=□\nGH=%s\n",
		},
		{"credentials", "[default]\naws_secret_access_key = ‹word›\n", "[default]\naws_secret_access_key = □\n"},
		{"a.json", `{"db": {"port": 5432, "password": "‹word›"}}`, `{"db": {"port": 5432, "password": "□"}}`},
		{"a.yaml", "db:\n  password: ‹word›\n  host: localhost\n", "db:\n  password: □\n  host: localhost\n"},
		{".netrc", "machine acme.net login ann password ‹word›\n", "machine □ login □ password □\n"},
	} {
		want := strings.NewReplacer("□", secret.Blank, "%s",
			fmt.Sprint(token[:4], "************", token[len(token)-4:])).Replace(c[2])
		if got := new(secret.Scanner).Peek(c[0], fill(c[1])); got != want {
			t.Errorf("%s was shown as\n%s", c[0], got)
		}
	}
}

func TestCredentialFilesUnderAnyName(t *testing.T) {
	for _, sample := range cases(credentialFilesInOutput) {
		content := fill(unmarked(sample))
		for _, text := range []string{content, "\uFEFF" + strings.ReplaceAll(content, "\n", "\r\n")} {
			if !secret.CredentialContent("/h/tool/main.config", text) {
				t.Errorf("%q is not known", sample)
			}
		}
		want := fill(unmarked(strings.Join(marked.FindAllString(sample, -1), " ")))
		if got := stretches(content, secret.Values("/h/tool/main.config", content)); got != want {
			t.Errorf("%q holds %q", sample, got)
		}
		for _, name := range []string{"notes.md", "client_test.go", "run.log", "config.example.yaml"} {
			if secret.CredentialContent(name, content) {
				t.Errorf("%q is a credential file as %s", sample, name)
			}
		}
	}
	for _, c := range []struct {
		name, content string
		want          bool
	}{
		{"/h/.claude.json", `{"mcpServers": {"a": {"headers": {"Authorization": "Bearer ‹aws›"}}}}`, true},
		{"/h/.claude.json", `{"numStartups": 4, "userID": "‹hash›", "mcpServers": {}}`, false},
		{"/p/.claude/settings.local.json", `{"env": {"GH": "‹token›"}}`, true},
		{"/p/.claude/settings.json", `{"env": {"API_TOKEN": "${API_TOKEN}"}}`, false},
		{"/h/servers.json", `{"mcpServers": {"a": {"headers": {"Authorization": "Bearer ‹aws›"}}}}`, true},
		{"/h/servers.json", `{"mcpServers": {"a": {"env": {"GITHUB_TOKEN": "‹token›"}}}}`, true},
		{"/h/aws.bak", "[default]\naws_access_key_id = ‹id›\naws_secret_access_key = ‹aws›\n", true},
		{"/h/cluster", "kind: Config\nusers:\n- name: a\n  user:\n    client-key-data: " + b64(pemKey) + "\n", true},
		{"/h/cluster", "kind: Config\nusers:\n- name: a\n  user:\n    token: my-token\n", false},
		{"/h/deploy", "#!/bin/sh\ncat <<E\nusers:\n- user:\n    token: ‹random›\nE\n", false},
		{"/h/key", pemKey, true},
		{"package.json", `{"name": "shop", "token": "‹random›"}`, false},
	} {
		if got := secret.CredentialContent(c.name, fill(c.content)); got != c.want {
			t.Errorf("%s holding %.80q: got %v", c.name, c.content, got)
		}
	}
}

func TestOwnSpansLieAtTheirAssignments(t *testing.T) {
	one, two, shown := secrettest.Password("one"), secrettest.Password("two"), secrettest.Password("shown")
	env := "# DB_URL had " + two + "\nTOKEN=" + one + "\nOLD_TOKEN=" + one + "\nTEST_TOKEN=" + shown +
		"\nDB_URL=postgres://ann:" + two + "@db.internal/shop\n"
	last := func(part string) secret.Span {
		return secret.Span{Start: strings.LastIndex(env, part), End: strings.LastIndex(env, part) + len(part)}
	}
	first := func(part string) secret.Span {
		return secret.Span{Start: strings.Index(env, part), End: strings.Index(env, part) + len(part)}
	}
	want := []secret.Span{first("TOKEN"), first(one), last("DB_URL"), last(two)}
	if got := secret.OwnSpans(env, []string{"TEST_TOKEN=" + shown}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAScannerAnswersAlikeOnceItHasAnIndex(t *testing.T) {
	value := secrettest.Password("own")
	s := secret.Scanner{Own: []secret.Own{{Name: "SHORT", Value: value}, {Name: "LONG", Value: value + "-2"}}}
	for _, text := range []string{value, "a " + value + "-2", value + value + "-2" + value} {
		want := (&secret.Scanner{Own: s.Own}).Redact(text)
		for range 2000 {
			if got := s.Redact(text); got != want || strings.Contains(got, value) {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	}
}

func TestManyOwnValuesAreEachFound(t *testing.T) {
	var s secret.Scanner
	var text strings.Builder
	for i := range 3000 {
		// They share a prefix, and some begin others.
		s.Own = append(s.Own, secret.Own{Name: fmt.Sprint("V", i), Value: fmt.Sprint("acme-production-", i)})
		fmt.Fprintf(&text, "%*s%s.\n", i%9, "", s.Own[i].Value)
	}
	found := s.FindSure(text.String() + "acme-production-x")
	if !slices.EqualFunc(found, s.Own, func(m secret.Match, o secret.Own) bool { return m.Secret == o.Value }) {
		t.Errorf("found %d of %d", len(found), len(s.Own))
	}
}

func TestCredentialContent(t *testing.T) {
	key := "-----BEGIN PRIVATE KEY-----\\n" + b64(random+awsKey+hash) + "\\n-----END PRIVATE KEY-----"
	for _, c := range []struct {
		name, content string
		want          bool
	}{
		{"shop-4f2a.json", `{"type": "service_account", "private_key": "` + key + `"}`, true},
		{"deploy", key, true},
		{".cursor/mcp.json", "{}", true},
		{"shop.json", `{"type": "service_account", "private_key": "<paste it here>"}`, false},
		{"ca", "-----BEGIN CERTIFICATE-----\n" + b64(random+awsKey+hash), false},
		{"sign.js", "const key = '" + key + "'", false},
	} {
		if got := secret.CredentialContent(c.name, c.content); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}

func TestPeekShowsWhatIsPlainlyNoSecret(t *testing.T) {
	for _, line := range cases(`
		AWS_REGION=eu-west-1
		OPENAI_MODEL=gpt-4o-mini
		MODEL="claude-sonnet-4-5-20250929"
		LLM_MODEL=meta-llama/Llama-3.1-70B
		NEXTAUTH_URL=http://localhost:3000/api/auth
		TOKEN_URL=https://login.acme.net/oauth2/token
		REDIS_URL=redis://cache:6379/0
		DATABASE_URL=postgres://shop:□@localhost:5432/shop
		DB_HOST=db.internal.acme.net
		SMTP_PORT=587
		JWT_EXPIRES_IN=15m
		MAX_TOKENS=4096
		TEMPERATURE=0.7
		ENABLE_SIGNUP=False
		NODE_OPTIONS=--max-old-space-size=4096
		TZ=Europe/Berlin
		UPLOAD_DIR=./data/uploads
		API_KEY=${SHARED_KEY}`) {
		got := new(secret.Scanner).Peek(".env", strings.ReplaceAll(line, "□", "marigold"))
		if boxed(got) != line {
			t.Errorf("%s was shown as %s", line, got)
		}
	}
}
