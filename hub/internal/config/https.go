package config

import (
	"crypto/tls"
	"fmt"
)

// HTTPS is a second port for the console and the API. Cert and Key are PEM files.
type HTTPS struct {
	Listen string `yaml:"listen"`
	Cert   string `yaml:"cert"`
	Key    string `yaml:"key"`
}

func (h HTTPS) check(source Source) error {
	if h == (HTTPS{}) {
		return nil
	} else if h.Listen == "" || h.Cert == "" || h.Key == "" {
		return source.Errorf("https", "https needs `listen:`, `cert:` and `key:`, as in {listen: \":443\", cert: fullchain.pem, key: privkey.pem}")
	}
	return source.checkAddress("https.listen", h.Listen)
}

// Load reads the two files.
func (h HTTPS) Load(home Home) (tls.Certificate, error) {
	pair, err := tls.LoadX509KeyPair(home.Resolve(h.Cert), home.Resolve(h.Key))
	if err != nil {
		err = fmt.Errorf("the certificate and its key, both in PEM, do not load: %w", err)
	}
	return pair, err
}
