package secret

import (
	"path"
	"strings"

	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/secret/lex"
	"github.com/forestall/forestall/internal/secret/looks"
)

const (
	templateWords = "example examples sample samples template templates tmpl tpl dist default defaults schema skel " +
		"stub j2 jinja"
	configTypes = ".env .ini .cfg .cnf .conf .properties .yml .yaml .npmrc .pypirc .netrc"

	credentialNames = ".netrc _netrc .npmrc .pypirc .pgpass pgpass.conf .pg_service.conf .my.cnf .mylogin.cnf " +
		".git-credentials .htpasswd .s3cfg .boto .passwd-s3fs .vault-token .vault_pass .vault-pass .vault_password " +
		".terraformrc .dockercfg .databrickscfg .sentryclirc .authinfo .envrc .dev.vars .secrets .credentials.json " +
		"kubeconfig credentials.json credentials.toml credentials.yml credentials.yaml credentials.csv " +
		"credentials.tfrc.json secrets.json secrets.toml secrets.yml secrets.yaml rclone.conf " +
		"application_default_credentials.json wallet.dat logins.json key4.db"
	credentialTypes = ".pem .key .p8 .p12 .pfx .ppk .jks .keystore .keytab .kdbx .keychain .keychain-db .ovpn " +
		".kubeconfig .tfstate .tfstate.backup .tfvars _accesskeys.csv"
	credentialPaths = "/.aws/credentials /.kube/config /.docker/config.json /containers/auth.json /gh/hosts.yml " +
		"/glab-cli/config.yml /.config/hub /git/credentials /.gem/credentials /.cargo/credentials /.m2/settings.xml " +
		"/.gradle/gradle.properties /.composer/auth.json /composer/auth.json /pypoetry/auth.toml " +
		"/gcloud/credentials.db /gcloud/access_tokens.db /.azure/accesstokens.json /.azure/msal_token_cache.json " +
		"/doctl/config.yaml /.fly/config.yml /com.vercel.cli/auth.json /netlify/config.json " +
		"/.wrangler/config/default.toml /stripe/config.toml /huggingface/token /.huggingface/token " +
		"/.kaggle/kaggle.json /.codex/auth.json /.gemini/oauth_creds.json /opencode/auth.json " +
		"/github-copilot/hosts.json /github-copilot/apps.json /age/keys.txt /etc/shadow /etc/gshadow /k3s/k3s.yaml " +
		"/kubernetes/admin.conf /serviceaccount/token /.gnupg/secring.gpg /github-cli/hosts.yml " +
		"/com.vercel.cli/data/auth.json /netlify/config/config.json /roaming/terraform.rc"
	credentialDirs = "/.aws/sso/cache/ /.aws/cli/cache/ /gcloud/legacy_credentials/ /.gnupg/private-keys-v1.d/ " +
		"/.password-store/ /run/secrets/"
	accountFiles = "service-account service_account serviceaccount client_secret firebase-adminsdk"
	sshKeys      = "id_rsa id_dsa id_ecdsa id_ed25519 ssh_host_"
	sshPlain     = "config known_hosts authorized_keys allowed_signers environment rc agent"
	publicWords  = "pub public pubkey cert certs certificate crt ca cacert cacerts chain fullchain csr dhparam " +
		"dhparams"
	privateWords = "key priv private privkey"
)

// normal returns a path in lower case, with slashes and a leading one, and its last element.
func normal(name string) (whole, base string) {
	whole = "/" + strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
	return whole, path.Base(whole)
}

func envName(base string) bool {
	rest, dotted := strings.CutPrefix(base, ".env")
	named := dotted && !lex.Letter.At(rest, 0) || strings.HasSuffix(base, ".env") ||
		strings.HasPrefix(base, ".dev.vars")
	return named && !phrase.Has(looks.SourceTypes, path.Ext(base)) && !phrase.Has(looks.ProseTypes, path.Ext(base))
}

// EnvFile reports whether a path names a file of real variables, such as .env.local or prod.env.
func EnvFile(name string) bool {
	_, base := normal(name)
	return envName(base) && !lex.NamedWith(base, templateWords)
}

// Template reports whether a path names the pattern for a file of variables, such as .env.example.
func Template(name string) bool {
	_, base := normal(name)
	return (envName(base) || strings.HasPrefix(base, "env.") || strings.Contains(base, ".env.")) &&
		lex.NamedWith(base, templateWords) && !phrase.Has(looks.SourceTypes, path.Ext(base))
}

// SourceFile reports whether a name ends like a program's source, and so is never that of a credential file.
func SourceFile(name string) bool {
	return phrase.Has(looks.SourceTypes, strings.ToLower(path.Ext(name)))
}

// CredentialFile reports whether a path, by its name alone, is a file that exists to hold secrets.
func CredentialFile(name string) bool {
	whole, base := normal(name)
	ext := path.Ext(base)
	switch {
	case phrase.Has(looks.SourceTypes, ext), phrase.Has(looks.ProseTypes, ext), ext == ".pub",
		lex.NamedWith(base, templateWords):
		return false
	case envName(base), phrase.Has(credentialNames, base):
		return true
	case len(whole) > len(base)+1 && (phrase.Within(credentialDirs, whole) ||
		phrase.Ends(credentialPaths, strings.ReplaceAll(whole, " ", "-"))): // a list cannot hold "GitHub CLI"
		return true
	case phrase.Ends(credentialTypes, base):
		return !lex.NamedWith(strings.TrimSuffix(base, ext), publicWords) ||
			lex.NamedWith(base, privateWords) && !strings.Contains(base, "pub")
	case strings.HasSuffix(path.Dir(whole), "/.ssh"):
		return !phrase.Begins(sshPlain, base) && ext != ".d" && ext != ".conf" && ext != ".sock"
	}
	return phrase.Begins(sshKeys, base) ||
		ext == ".json" && phrase.Within(accountFiles, base) ||
		base == "environ" && strings.Contains(whole, "/proc/")
}
