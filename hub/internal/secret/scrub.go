package secret

import (
	"bytes"
	"encoding/json"
	"errors"
	"html"
	"io"
	"net/url"
	"slices"
	"strings"
)

const mask = "[redacted]"

// Scrubber replaces literal echoes of secrets, none of which has a line break.
type Scrubber struct{ forms []string }

// NewScrubber knows each secret as it is, and as it stands in a URL, in JSON and in HTML.
func NewScrubber(secrets []string) Scrubber {
	all := slices.Clone(secrets)
	for _, secret := range secrets {
		all = append(all, piecesOf(secret)...)
	}
	var forms []string
	for _, secret := range all {
		quoted, _ := json.Marshal(secret)
		inJSON, plainJSON := string(quoted[1:len(quoted)-1]), strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(secret)
		forms = append(forms, secret, url.QueryEscape(secret), url.PathEscape(secret), html.EscapeString(secret),
			inJSON, plainJSON, strings.ReplaceAll(plainJSON, "/", `\/`))
	}
	slices.Sort(forms)
	forms = slices.DeleteFunc(slices.Compact(forms), func(form string) bool { return form == "" })
	slices.SortStableFunc(forms, func(a, b string) int { return len(b) - len(a) })
	return Scrubber{forms}
}

// piecesOf gives those of a URL, beside its host, that could be a key.
func piecesOf(address string) []string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return nil
	}
	query, _ := url.QueryUnescape(u.RawQuery)
	password, _ := u.User.Password()
	pieces := strings.FieldsFunc(strings.Join([]string{u.Path, u.EscapedPath(), query, u.RawQuery, u.User.Username()}, "/"), func(r rune) bool { return strings.ContainsRune("/&=", r) })
	return slices.DeleteFunc(append(pieces, password), ordinary)
}

// ordinary reports whether a piece is likely to be in an answer by chance, as "v2", "12ab34" or "ethereum" is.
func ordinary(piece string) bool {
	return len(piece) < 6 || len(piece) < longKey && (isWord(piece) || strings.Trim(piece, "0123456789abcdef") == "")
}

func isWord(piece string) bool { return strings.Trim(piece, "abcdefghijklmnopqrstuvwxyz-_") == "" }

// Idle reports whether there is nothing to scrub.
func (s Scrubber) Idle() bool { return len(s.forms) == 0 }

// Bytes scrubs a whole text.
func (s Scrubber) Bytes(text []byte) []byte {
	for _, form := range s.forms {
		if bytes.Contains(text, []byte(form)) {
			text = bytes.ReplaceAll(text, []byte(form), []byte(mask))
		}
	}
	return text
}

// String scrubs a whole text.
func (s Scrubber) String(text string) string { return string(s.Bytes([]byte(text))) }

// Reader scrubs a stream. It holds back the end of an unfinished line, whatever
// that says: holding only what starts like a secret would confirm guesses at
// it, letter by letter.
func (s Scrubber) Reader(r io.Reader) io.Reader {
	if s.Idle() {
		return r
	}
	return &scrubbing{Scrubber: s, source: r, hold: len(s.forms[0]) | 0xff}
}

type scrubbing struct {
	Scrubber
	source      io.Reader
	hold        int
	ready, held []byte
	err         error
}

func (s *scrubbing) Read(p []byte) (int, error) {
	for len(s.ready) == 0 && s.err == nil && len(p) > 0 {
		var n int
		n, s.err = s.source.Read(p)
		text := s.Bytes(append(s.held, p[:n]...))
		end := max(bytes.LastIndexByte(text, '\n')+1, len(text)-s.hold)
		if errors.Is(s.err, io.EOF) { // After any other error, what is held may be half a secret.
			end = len(text)
		}
		s.ready, s.held = text[:end], text[end:]
	}
	n := copy(p, s.ready)
	if s.ready = s.ready[n:]; n == 0 {
		return 0, s.err
	}
	return n, nil
}
