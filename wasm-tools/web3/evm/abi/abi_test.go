package abi

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// made gives a type, and a maker of its values as Decode gives them.
func made(r *rand.Rand, depth int) (string, func() any) {
	bits := 8 + 8*r.IntN(32)
	number := func() *big.Int {
		return new(big.Int).Rsh(new(big.Int).Sub(modulus, big.NewInt(1)), uint(256-r.IntN(bits+1)))
	}
	switch r.IntN(5 + 2*min(depth, 2)) {
	case 0:
		return fmt.Sprint("uint", bits), func() any { return number().String() }
	case 1:
		return fmt.Sprint("int", bits), func() any { n := number(); return n.Not(n.Rsh(n, 1)).String() }
	case 2:
		return "bool", func() any { return r.IntN(2) == 0 }
	case 3:
		return "string", func() any { return strings.Repeat("é", r.IntN(40)) }
	case 4:
		return fmt.Sprint("bytes", bits/8), func() any { return "0x" + strings.Repeat("7f", bits/8) }
	case 5, 7:
		a, first := made(r, depth-1)
		b, second := made(r, depth-1)
		return "(" + a + "," + b + ")", func() any { return []any{first(), second()} }
	}
	of, item := made(r, depth-1)
	fixed := r.IntN(3)
	return of + strings.Replace(fmt.Sprintf("[%d]", fixed), "0", "", 1), func() any {
		items := make([]any, map[bool]int{true: r.IntN(3), false: fixed}[fixed == 0])
		for i := range items {
			items[i] = item()
		}
		return items
	}
}

func TestAnyValueComesBackAsItWent(t *testing.T) {
	for seed := range uint64(2000) {
		name, value := made(rand.New(rand.NewPCG(seed, 1)), 3)
		f, want := Must("f("+name+"[1])"), []any{value()}
		text, _ := json.Marshal(want)
		data, err := f.Encode(string(text))
		values, decodeErr := f.In.Decode(data[4:])
		if got, _ := json.Marshal(values); err != nil || decodeErr != nil || string(got) != "["+string(text)+"]" || f.In.String() != "("+name+"[1])" {
			t.Fatalf("seed %d: %s of %s gave %s, %v, %v", seed, name, text, got, err, decodeErr)
		}
	}
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	for signature, argument := range map[string]string{
		"f(uint8)": "256", "f(uint)": "-1", "f(int8)": "128", "f(int16)": "-32769", "f(uint256)": "1.5", "f(bytes2)": "0x01", "f(bool)": "1", "f(uint[2])": "[1]", "f(uint[])": "1,2",
	} {
		if _, err := Must(signature).Encode(argument); err == nil {
			t.Errorf("%s took %s", signature, argument)
		}
	}
	for _, signature := range []string{"", "f", "(uint)", "f(uint7)", "f(bytes33)", "f(address20)", "f(uint[0])", "f(uint,)", "f(())", "f(uint[999][999][999])", "f() returns (uint) )"} {
		if _, err := Parse(signature); err == nil {
			t.Errorf("%q was read", signature)
		}
	}
}

func TestOffsetsThatOverlapMultiplyNothing(t *testing.T) {
	const width = 100
	level := slices.Concat(count(width), slices.Repeat(count(width*word), width)) // Each item is the next level.
	if values, err := Must("f(uint[][][][][][])").In.Decode(slices.Concat(count(word), slices.Repeat(level, 6))); err == nil {
		t.Errorf("it gave %d values", len(values))
	}
}

func FuzzSignatureAndData(f *testing.F) {
	f.Add("f((int24,string[],address[2])[] x, bytes) returns (bool)", slices.Concat(count(64), count(96), count(0), count(1), count(7)), `[[1,["a"],[]]]`)
	f.Fuzz(func(t *testing.T, signature string, data []byte, argument string) {
		parsed, err := Parse(signature)
		if err != nil || len(signature) > maxSignature/2 { // Written out, it may be longer.
			return
		}
		if again := Must("f" + parsed.In.String()); again.In.String() != parsed.In.String() {
			t.Errorf("%s became %s", parsed.In, again.In)
		}
		_, _ = parsed.In.Decode(data)
		if encoded, err := parsed.Encode(argument); err == nil {
			if _, err := parsed.In.Decode(encoded[4:]); err != nil {
				t.Error(err)
			}
		}
	})
}
