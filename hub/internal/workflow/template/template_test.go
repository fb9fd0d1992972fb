package template

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/words"
)

func scope(key string) json.RawMessage {
	return json.RawMessage(map[string]string{
		"n": "3", "count": "2", "list": `[1,"<a>",null]`, "sly": `"${{ n }}"`, "user": `{"name":"Ada","tags":["x"]}`,
		"id": "9007199254740993", "huge": "123456789012345678901234567890", "fine": "0.12345678901234567890123",
	}[key])
}

func render(value any) (string, error) {
	t, fault := Parse("at", value)
	if fault != nil {
		return "", fault
	}
	value, err := t.Render(scope)
	if err != nil {
		return "", err
	}
	text, err := words.JSON(value)
	return string(text), err
}

func TestValuesKeepTheirTypesAndAreNeverEvaluatedAgain(t *testing.T) {
	for _, c := range [][2]any{
		{"", `""`}, {"${{ n }}", `3`}, {"${{n}} ", `"3 "`}, {"${{ n / 2 }}", `1.5`}, {"${{ count > 1 }}", `true`},
		{"${{ list }}", `[1,"<a>",null]`}, {"a ${{ list }}${{ unset }}", `"a [1,\"<a>\",null]"`}, {"${{ unset?.a ?? 'no' }}", `"no"`},
		{"${{ sly }}", `"${{ n }}"`}, {"${{ '$' }}{{ n }} ${{ sly }}", `"${{ n }} ${{ n }}"`}, {"${{ '}}' }}", `"}}"`},
		{"${{ {a: {b: n}} }}", `{"a":{"b":3}}`}, {"${{ let m = n; m + 1 }}", `4`},
		{"${{ id + 1 }}", `9007199254740994`}, {"${{ [huge, fine] }}", `[123456789012345678901234567890,0.12345678901234567890123]`},
		{"#${{ huge }}", `"#123456789012345678901234567890"`},
		{"${{ 1..4 | filter(# > 1) | map(# * n) | sum() }}", `27`}, {"${{ n in [1, 3] && all([user], .name == 'Ada') }}", `true`},
		{"${{ first([])?.name }}", `null`}, {"${{ uniq(sortBy([2, 1, 2], #)) }}", `[1,2]`}, {"${{ date('2027-01-02').Year() }}", `2027`},
		{"${{ groupBy(1..3, # % 2) }}", `{"0":[2],"1":[1,3]}`}, {"${{ len(map(1..50000, # * 2)) }}", `50000`},
		{map[string]any{"${{ n }}": []any{"${{ user.tags }}", true, nil}}, `{"${{ n }}":[["x"],true,null]}`},
	} {
		if got, err := render(c[0]); err != nil || got != c[1] {
			t.Errorf("%v: got %s, %v", c[0], got, err)
		}
	}
}

func TestExpressionCannotHangOrExhaustTheHub(t *testing.T) {
	const large = "give work of that size to a tool" // Which bound stops it first depends on the machine.
	for source, want := range map[string]string{
		"1..1000000000": large, "1..1e9": "invalid operation", "repeat('x', 1000000000)": large,
		"map(1..1000, map(1..1000, map(1..1000, #)))":           large,
		"let s = repeat('x', 500000); map(1..100000, s)":        large,
		"reduce(1..60, #acc + #acc, 'x')":                       large,
		"reduce(1..60, [#acc, #acc], 0)":                        large,
		"let a = 1..1000; all(a, all(a, all(a, all(a, true))))": large,
		"let a = 1..400000; count(a, -1 in a)":                  large,
		"uniq(1..900000)":                                       "uniq takes up to",
	} {
		if _, err := render("${{ " + source + " }}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func FuzzTextIsPutInAsItIs(f *testing.F) {
	for _, seed := range []string{"${{ n }}", "a ${{ {a: '}}'} }} ${{", "${{ map(list, [#]) }}", "${{ $env }}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		_, _ = render(text) // Whatever it is, it must not panic.
		around, _ := Parse("at", "<${{ value }}>")
		if got, err := around.Render(func(string) json.RawMessage { value, _ := words.JSON(text); return value }); err != nil || got != "<"+text+">" {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
