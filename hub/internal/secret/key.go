package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
)

const (
	// shortestKey is the least length that can be told from ordinary text.
	shortestKey = 4
	// longKey is the length from which a key is in no text by chance, and cannot be guessed.
	longKey = 12
)

// The form of a hub's token, of which it keeps only the hash.
const (
	tokenPrefix = "hubbub_"
	tokenLength = 26
)

var token = regexp.MustCompile(tokenPrefix + `[A-Z2-7]{` + strconv.Itoa(tokenLength) + `}`)

// anyToken allows no gap after the prefix. With the white space that marks leave out, a sentence about Hubbub would fit.
var anyToken = slices.Concat(literal(marksOf(tokenPrefix)),
	[]element{{fits: func(marks []mark, at int) bool { return isPlain(marks[at].r) && !marks[at].space }}},
	slices.Repeat([]element{{fits: func(marks []mark, at int) bool { return !atEdge(marks, at) }}}, tokenLength-1))

// spelling has a short key match only as a word of its own: "4821" is not in "148215".
func spelling(key string) []element {
	elements := literal(marksOf(key))
	if len(key) >= longKey || len(elements) == 0 {
		return elements
	}
	elements[0].fits = atEdge
	return append(elements, wordEnd)
}

// wordEnd follows a pattern that must not go on into a longer word.
var wordEnd = element{fits: atEdge, beyond: true}

// atEdge reports whether a character does not go on with a word.
func atEdge(marks []mark, at int) bool {
	return at == 0 || marks[at].skipped || !isPlain(marks[at-1].r) || !isPlain(marks[at].r)
}

var (
	placeholder = regexp.MustCompile(`^([A-Za-z_ -]*|\d*)$`)
	namesKey    = regexp.MustCompile(`(?i)(key|token|secret|auth|password|sig|signature)$`)
	// random is a short piece that mixes letters and digits, or more letters than a word has.
	random = regexp.MustCompile(`^[[:alnum:]]*([[:alpha:]]\d|\d[[:alpha:]])[[:alnum:]]*$|^[a-z]{20,}$`)
)

// Placeholder reports whether a key is an ordinary word or number, which would stop ordinary talk: "ollama", "true" or "1234".
func Placeholder(key string) bool { return len(key) < longKey && placeholder.MatchString(key) }

// NamedKeys gives what a URL itself calls a key: its password, unless that is a placeholder, and the values of parameters such as api_key.
func NamedKeys(address string) (keys []string) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return nil
	}
	for name, values := range u.Query() {
		if namesKey.MatchString(name) {
			keys = append(keys, values...)
		}
	}
	if password, _ := u.User.Password(); !Placeholder(password) {
		keys = append(keys, password)
	}
	return slices.DeleteFunc(keys, func(key string) bool { return len(key) < shortestKey })
}

// keysIn gives those of a secret that is a URL. It takes fewer pieces than the scrubber does, since each would stop a turn.
func keysIn(address string) []string {
	keys := NamedKeys(address)
	for _, piece := range piecesOf(address) {
		if len(piece) >= longKey && !isWord(piece) || len(piece) >= 8 && random.MatchString(piece) {
			keys = append(keys, piece)
		}
	}
	return keys
}
