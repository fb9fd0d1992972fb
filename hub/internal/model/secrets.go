package model

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/secret"
)

// secrets are what a model's settings name, by those names.
type secrets map[string]string

func (c *Client) secretsOf(model config.Model) secrets {
	found := secrets{}
	for _, name := range model.Secrets() {
		found[name] = strings.TrimSpace(c.key(name))
	}
	return found
}

func (s secrets) check() error {
	for name, value := range s {
		if value == "" {
			return fmt.Errorf("its key, %s, is not set as a secret or in the hub's environment", name)
		}
	}
	return nil
}

// hide is needed since servers quote what they reject. Any long word of a header or a query may be a secret too.
func (s secrets) hide(message string, model config.Model) string {
	var words []string
	for _, value := range model.Headers {
		words = append(words, strings.Fields(value)...)
	}
	if address, err := url.Parse(model.URL); err == nil {
		for _, values := range address.Query() {
			words = append(words, values...)
		}
	}
	words = slices.DeleteFunc(words, func(word string) bool { return len(word) < 8 })
	return secret.NewScrubber(slices.AppendSeq(words, maps.Values(s))).String(message)
}
