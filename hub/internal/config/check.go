package config

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"

	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/protocol/wire"
)

func checkRange[T cmp.Ordered](source Source, path string, value, least, most T) error {
	if value < least || value > most {
		return source.Errorf(path, "%s must be from %v to %v", path, least, most)
	}
	return nil
}

// NameRule says what wire.ValidName takes.
var NameRule = fmt.Sprintf(`up to %d letters, digits, "-", "_" and "."`, wire.MaxName)

func (s Source) checkName(path, name string) error {
	if !wire.ValidName(name) {
		return s.Errorf(path, "%q cannot be a name: use %s, as in %q", name, NameRule, cmp.Or(wire.Name(name), "ada-laptop"))
	}
	return nil
}

func (s Source) checkAddress(path, address string) error {
	_, port, err := net.SplitHostPort(address)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return s.Errorf(path, "%s: %q is not an address; write HOST:PORT, as in 127.0.0.1:%s", path, address, DefaultPort)
	}
	return nil
}

func (s Source) checkChoice(path, value string, choices ...string) error {
	if !slices.Contains(choices, value) {
		return s.Errorf(path, "%s cannot be %q%s", path, value, refusal.Hint(value, slices.Values(choices)))
	}
	return nil
}

func (s Source) checkURL(path, value string) error {
	if u, err := url.Parse(value); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return s.Errorf(path, "%s must be a URL that starts with http:// or https://", path)
	}
	return nil
}
