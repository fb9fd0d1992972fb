package conformance

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/hubbub/hubbub/protocol/wire"
)

var (
	reference = regexp.MustCompile(`\$([a-z][a-z0-9]*)(\(?)`)
	alone     = regexp.MustCompile(`^\$([a-z][a-z0-9]*)$`)
)

// expand gives a copy of a value with its $names, $functions(...) and {times, of} lists worked out.
func (r *run) expand(value any) (_ any, err error) {
	switch value := value.(type) {
	case string:
		if name := alone.FindStringSubmatch(value); name != nil && name[1] == "each" {
			return r.expand(r.values["each"])
		} else if name != nil && r.values[name[1]] != nil {
			return r.values[name[1]], nil
		}
		return r.substitute(value)
	case []any:
		list := make([]any, len(value))
		for i := 0; i < len(list) && err == nil; i++ {
			list[i], err = r.expand(value[i])
		}
		return list, err
	case map[string]any:
		if value["times"] != nil {
			list := make([]any, number(value["times"]))
			for i := 0; i < len(list) && err == nil; i++ {
				r.values["n"] = i
				list[i], err = r.expand(value["of"])
			}
			return list, err
		}
		fields := map[string]any{}
		for key, field := range value {
			if fields[key], err = r.expand(field); err != nil {
				break
			}
		}
		return fields, err
	}
	return value, nil
}

func (r *run) substitute(s string) (string, error) {
	at := reference.FindStringSubmatchIndex(s)
	if at == nil {
		return s, nil
	}
	end := at[1]
	for depth := at[5] - at[4]; depth > 0; end++ {
		if end == len(s) {
			return "", fmt.Errorf("%q lacks a closing bracket", s)
		}
		depth += map[byte]int{'(': 1, ')': -1}[s[end]]
	}
	argument, err := r.substitute(strings.TrimSuffix(s[at[1]:end], ")"))
	if err != nil {
		return "", err
	}
	result, err := r.evaluate(s[at[2]:at[3]], argument)
	if err != nil {
		return "", err
	}
	rest, err := r.substitute(s[end:])
	return s[:at[0]] + string(result) + rest, err
}

func (r *run) evaluate(name, argument string) ([]byte, error) {
	switch name {
	case "name":
		return []byte(r.peer.Name), nil
	case "identity":
		return r.peer.Identity(), nil
	case "address":
		return []byte(r.peer.Addr()), nil
	case "random":
		return []byte(randomID()), nil
	case "uuid":
		return []byte(uuid.NewString()), nil
	case "fill":
		return []byte(strings.Repeat("x", number(argument))), nil
	case "repeat":
		count, piece, _ := strings.Cut(argument, " ")
		return []byte(strings.Repeat(piece, number(count))), nil
	case "sized":
		return append(binary.AppendUvarint(nil, uint64(len(argument))), argument...), nil
	case "zeros":
		return make([]byte, number(argument)), nil
	case "bytes":
		return hex.DecodeString(argument)
	case "hex":
		return hex.AppendEncode(nil, []byte(argument)), nil
	case "sha256":
		return hash([]byte(argument)), nil
	case "hubid":
		return []byte(wire.HubID([]byte(argument))), nil
	case "psk":
		code, err := wire.ParseCode(argument)
		return code[:], err
	case "sign":
		return ed25519.Sign(r.peer.Key, []byte(argument)), nil
	case "exporter":
		state := r.conn.ConnectionState().TLS
		return state.ExportKeyingMaterial(argument, nil, 32)
	case "body":
		return r.conversation().log[number(argument)-1].Body, nil
	case "hash":
		return r.conversation().log[number(argument)-1].Hash, nil
	case "digest":
		return r.digest(argument), nil
	}
	if value := r.values[name]; value != nil {
		return []byte(text(value)), nil
	}
	return nil, fmt.Errorf("$%s has no value", name)
}

func hash(parts ...[]byte) []byte {
	sum := sha256.New()
	for _, part := range parts {
		sum.Write(part)
	}
	return sum.Sum(nil)
}

func randomID() string {
	var id [8]byte
	rand.Read(id[:])
	return hex.EncodeToString(id[:])
}

func text(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func number(value any) int {
	n, _ := strconv.Atoi(text(value))
	return n
}
