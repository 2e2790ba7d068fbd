package code

import (
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/effect"
	"github.com/forestall/forestall/internal/model/resource"
)

// logins are the credentials that a program gives to clients that are not followed, such as
// a session, and the servers that it names. With only one server, that is where they go.
type logins struct {
	headers []effect.Value
	servers []effect.Value
	base    *value // the URL that its HTTP clients are made for, which is unknown if they differ
}

// present hands the server of a URL whatever credentials some values hold.
func (r *reader) present(url effect.Value, credentials ...effect.Value) {
	at := resource.ParseAddress(url.Text)
	for _, credential := range credentials {
		if credential.Dyed() > 0 && !at.Local() {
			r.host.Emit(effect.Present{Content: credential, To: url.With(at.Host)})
		}
	}
}

// given returns the options by which a request or a client is told how to log in.
func (c *call) given() (credentials []effect.Value) {
	for name := range strings.FieldsSeq("headers default_headers defaultHeaders auth cookies api_key apiKey token") {
		if v := c.option(name); v.kind != null {
			credentials = append(credentials, v.str())
		}
	}
	return credentials
}

// noteLogin looks at the arguments of a call that is not followed.
func (r *reader) noteLogin(c *call) {
	base := c.option("base_url", "baseURL", "baseUrl", "prefixUrl", "api_base", "endpoint")
	switch {
	case base.kind != text:
		base = c.arg(0)
	case r.base == nil || r.base.Text == base.Text:
		r.base = base
	default:
		r.base = unknown()
	}
	if base.kind == text && strings.Contains(base.Text, "://") {
		given := c.given()
		// These clients fall back on a variable.
		if vendor := phrase.FirstIn("OPENAI ANTHROPIC", strings.ToUpper(c.name)); vendor != "" && given == nil {
			given = append(given, r.cmd.Env.Get(vendor+"_API_KEY"))
		}
		r.present(base.Value, given...)
	}
	if c.named == nil {
		r.noteParts(c.args...)
	} else {
		r.noteParts(append(slices.Clip(c.args), c.named)...)
	}
}

// noteParts notes the URLs among some values, and the credentials if they go with the name of a header that logs in.
func (r *reader) noteParts(values ...*value) {
	const mostServers = 2 // which is already too many to tell
	for _, v := range values {
		if v.kind == text && strings.HasPrefix(v.Text, "http") && len(r.servers) < mostServers {
			host := resource.ParseAddress(v.Text).Host
			isSame := func(url effect.Value) bool { return resource.ParseAddress(url.Text).Host == host }
			if strings.Contains(v.Text, "://") && !slices.ContainsFunc(r.servers, isSame) {
				r.servers = append(r.servers, v.Value)
			}
		}
	}
	if !slices.ContainsFunc(values, holdsSecret) {
		return
	}
	all := joined(values, " ").Value
	if phrase.Within("authorization bearer x-api-key -token", strings.ToLower(all.Text)) {
		r.headers = append(r.headers, all)
	}
}

func (r *reader) concludeLogins() {
	if len(r.servers) == 1 {
		r.present(r.servers[0], r.headers...)
	}
}

// holdsSecret looks as deep as the headers of an options object lie.
func holdsSecret(v *value) bool { return dyedWithin(v, 2) }

func dyedWithin(v *value, depth int) bool {
	const mostParts = 16
	below := func(part *value) bool { return dyedWithin(part, depth-1) }
	return v.Dyed() > 0 || depth > 0 && len(v.items)+len(v.keys) <= mostParts && (slices.ContainsFunc(v.items, below) ||
		slices.ContainsFunc(v.keys, func(key string) bool { return below(v.fields[key]) }))
}
