package config

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"golang.org/x/net/http/httpguts"
)

// Outside says where an agent of another vendor's answers, over A2A.
type Outside struct {
	URL string `yaml:"url"`
	// Endpoint is another origin to which its card may lead.
	Endpoint string `yaml:"endpoint"`
	// Secret names what is sent as a bearer token or, with a Header, in that.
	Secret string `yaml:"secret"`
	Header string `yaml:"header"`
	// Timeout is the longest that it may send nothing new.
	Timeout Duration `yaml:"timeout"`
}

// Reaches reports whether a URL is at an origin that the file names.
func (o *Outside) Reaches(u *url.URL) bool {
	origin, ok := OriginOf(u)
	return ok && slices.ContainsFunc([]string{o.URL, o.Endpoint}, func(named string) bool {
		u, _ := url.Parse(named) // The file has been checked.
		known, ok := OriginOf(u)
		return ok && known == origin
	})
}

func (o *Outside) settle(source Source) error {
	for _, key := range []string{"model", "plugin", "config", "system_prompt", "tools", "unattended", "delegates", "public"} {
		if source.lines[key] != 0 {
			return source.Errorf(key, "an agent with `a2a:` runs elsewhere, and so has no `%s:`", key)
		}
	}
	for _, named := range [][2]string{{"a2a.url", o.URL}, {"a2a.endpoint", cmp.Or(o.Endpoint, o.URL)}} {
		if err := source.checkURL(named[0], named[1]); err != nil {
			return err
		} else if u, _ := url.Parse(named[1]); u.User != nil || u.RawQuery != "" {
			return source.Errorf(named[0], "%s cannot hold a key; name a secret under `secret:`", named[0])
		} else if o.Secret != "" && InTheClear(u) {
			return source.Errorf(named[0], "%s must start with https://, as the secret would cross the network in the clear", named[0])
		}
	}
	switch o.Timeout = cmp.Or(o.Timeout, Duration(5*time.Minute)); {
	case o.Secret != "" && !variableName.MatchString(o.Secret): // It may be a pasted key, so it is not repeated.
		return source.Errorf("a2a.secret", "a2a.secret is the name of a secret or an environment variable, such as ACME_TOKEN, and never the key itself")
	case o.Header != "" && (o.Secret == "" || !httpguts.ValidHeaderFieldName(o.Header)):
		return source.Errorf("a2a.header", "a2a.header is the name of the header that carries a2a.secret, such as X-API-Key")
	}
	return nil
}
