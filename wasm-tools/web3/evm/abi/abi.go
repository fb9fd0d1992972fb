// Package abi reads a function's signature as Solidity writes it, and encodes and decodes its values.
package abi

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

const (
	word = 32
	// maxSignature bounds the depth of a type too, and maxHead what its fixed arrays multiply to.
	maxSignature, maxHead = 2000, 1 << 20
)

// Type is a value's.
type Type struct {
	base string // "array", "tuple", or a name without its size
	// size is a number's bits, or the length of bytes or of an array. For those two, 0 says that it varies.
	size  int
	parts []Type // a tuple's, or an array's one
	// head is what it takes in place: a word for its offset, if it is dynamic.
	head    int
	dynamic bool
}

// Function is a signature.
type Function struct {
	Name    string
	In, Out Type
}

var (
	piece  = regexp.MustCompile(`[\w$]+|\S`)
	simple = regexp.MustCompile(`^(address|bool|string|bytes|u?int)([1-9]\d{0,2})?$`)
	name   = regexp.MustCompile(`^[A-Za-z_$]`)
)

// parser holds what is left of a signature, and its first fault.
type parser struct {
	pieces []string
	err    error
}

func (p *parser) peek() string { return append(p.pieces[:len(p.pieces):len(p.pieces)], "")[0] }

func (p *parser) next() (piece string) {
	if len(p.pieces) > 0 {
		piece, p.pieces = p.pieces[0], p.pieces[1:]
	}
	return piece
}

func (p *parser) skip(pieces ...string) bool {
	return slices.Contains(pieces, p.peek()) && p.next() != ""
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err, p.pieces = fmt.Errorf(format, args...), nil
	}
}

// Parse reads "balanceOf(address owner) view returns (uint256)", with or without the words that change nothing.
func Parse(signature string) (f Function, err error) {
	if len(signature) > maxSignature {
		return f, fmt.Errorf("a function's signature has at most %d characters", maxSignature)
	}
	p := &parser{pieces: piece.FindAllString(signature, -1)}
	if p.skip("function"); !name.MatchString(p.peek()) {
		p.fail("it has no name")
	}
	f.Name, f.In = p.next(), p.tuple()
	for name.MatchString(p.peek()) {
		p.next()
	}
	if p.peek() == "(" {
		f.Out = p.tuple()
	}
	if p.skip(";"); len(p.pieces) > 0 {
		p.fail("%q is out of place", p.peek())
	}
	if p.err != nil {
		return f, fmt.Errorf(`%.200q is not a signature like "balanceOf(address) returns (uint256)": %w`, signature, p.err)
	}
	return f, nil
}

// Must is Parse for a signature in the code.
func Must(signature string) Function {
	f, err := Parse(signature)
	if err != nil {
		panic(err)
	}
	return f
}

func (p *parser) tuple() Type {
	t := Type{base: "tuple"}
	if !p.skip("(") {
		p.fail("a ( is missing")
	}
	for p.err == nil && !p.skip(")") {
		if len(t.parts) > 0 && !p.skip(",") {
			p.fail("a comma or a ) is missing")
		}
		part := p.value()
		t.parts, t.head, t.dynamic = append(t.parts, part), t.head+part.head, t.dynamic || part.dynamic
		for name.MatchString(p.peek()) {
			p.next()
		}
	}
	return p.placed(t)
}

func (p *parser) placed(t Type) Type {
	if t.head > maxHead {
		p.fail("a type is too large")
	}
	if t.dynamic || p.err != nil {
		t.head = word
	}
	return t
}

func (p *parser) value() (t Type) {
	if p.skip("tuple"); p.peek() != "(" {
		t = p.simple(p.next())
	} else if t = p.tuple(); len(t.parts) == 0 {
		p.fail("a tuple is empty")
	}
	for p.skip("[") {
		size := 0
		if p.peek() != "]" {
			if size, _ = strconv.Atoi(p.next()); size < 1 || size > maxHead/word {
				p.fail("an array's length is out of range")
			}
		}
		if !p.skip("]") {
			p.fail("a ] is missing")
		}
		t = p.placed(Type{base: "array", size: size, parts: []Type{t}, head: size * t.head, dynamic: size == 0 || t.dynamic})
	}
	return t
}

func (p *parser) simple(text string) Type {
	match := append(simple.FindStringSubmatch(text), "", "", "")
	size, _ := strconv.Atoi(match[2])
	t := Type{base: match[1], size: size, head: word, dynamic: size == 0 && (match[1] == "bytes" || match[1] == "string")}
	isNumber := strings.HasSuffix(t.base, "int")
	if isNumber && size == 0 {
		t.size = 256
	}
	if t.base == "" || isNumber && (size%8 != 0 || size > 256) || !isNumber && size > map[string]int{"bytes": word}[t.base] {
		p.fail("%q is not a type", text)
	}
	return t
}

// String gives the type as a selector hashes it.
func (t Type) String() string {
	size, parts := strings.TrimPrefix(strconv.Itoa(t.size), "0"), make([]string, len(t.parts))
	for i, part := range t.parts {
		parts[i] = part.String()
	}
	switch t.base {
	case "tuple":
		return "(" + strings.Join(parts, ",") + ")"
	case "array":
		return parts[0] + "[" + size + "]"
	}
	return t.base + size
}

// Hash is an event's first topic, and starts with a function's selector.
func (f Function) Hash() []byte { return chain.Keccak(f.Name + f.In.String()) }

// Returns reports whether the signature says what the function gives.
func (f Function) Returns() bool { return len(f.Out.parts) > 0 }

// each gives the types of so many items of an array, or those of a tuple.
func (t Type) each(items int) []Type {
	if t.base == "array" {
		return slices.Repeat(t.parts, items)
	}
	return t.parts
}
