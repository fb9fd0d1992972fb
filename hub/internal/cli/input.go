package cli

import (
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// readBytes reads a file, or standard input for "-".
func readBytes(path string, limit config.Size) (_ []byte, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if config.Size(len(content)) > limit {
		return nil, refusal.TooLarge.Errorf("%s is over %s", path, limit)
	}
	return content, err
}

// readText is readBytes for a text file.
func readText(path string, limit config.Size) (string, error) {
	content, err := readBytes(path, limit)
	if err != nil {
		return "", err
	}
	text, err := config.Text(path, content)
	if err == nil && strings.ContainsRune(text, 0) {
		err = refusal.Invalid.Errorf("%s is not a text file", path)
	}
	return text, err
}

// readExactly gives a document byte for byte, since that is what a diff applies to.
func readExactly(path string) (string, error) {
	content, err := readBytes(path, config.MaxDocument)
	if err == nil && !utf8.Valid(content) {
		err = refusal.Invalid.Errorf("%s is not UTF-8 text; save it as UTF-8", path)
	}
	return string(content), err
}
