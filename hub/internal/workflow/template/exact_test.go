package template

import (
	"strings"
	"testing"
)

func TestMisspelledFieldNeverVanishesFromAText(t *testing.T) {
	for _, source := range []string{"user.namme", "user?.namme", "user['namme']", "[user][0].namme", "last([user])?.namme?.first", "unset ?? user.namme", "let f = 'namme'; user[f]"} {
		for _, text := range []any{"${{ " + source + " }}", "<${{ " + source + " }}>", Prose("<${{ " + source + " }}>")} {
			if got, err := render(text); err == nil || !strings.Contains(err.Error(), `no field "namme" (did you mean "name"?)`) {
				t.Errorf("%s: got %s, %v", text, got, err)
			}
		}
	}
	for _, source := range []string{"unset", "unset?.a.b", "{a: nil}.a", "list[2]", "user.namme ?? ''", "get(user, 'namme')", "user.namme == nil ? '' : 'x'"} {
		if got, err := render("<${{ " + source + " }}>"); got != `"<>"` {
			t.Errorf("%s: got %s, %v", source, got, err)
		}
	}
}

func TestMissThatIsAllowedForFailsNoNil(t *testing.T) {
	const given = "let body = {comment: nil}; let items = [{urgent: false}, {}]; "
	for _, source := range []string{
		"body.note ?? body.comment", "body?.note?.text ?? nil", "find(items, .urgent == true)", "find(items, .tag contains 'x')?.id", "body.note != nil ? 'x' : body.comment",
	} {
		if got, err := render("${{ " + given + source + " }}"); got != "null" {
			t.Errorf("%s: got %s, %v", source, got, err)
		}
	}
	for _, source := range []string{"body.note ?? body.namme", "let n = body.namme; len(items) == 2 ? n : 'x'", "find(items, .urgent == false).namme"} {
		if got, err := render("${{ " + given + source + " }}"); err == nil || !strings.Contains(err.Error(), `no field "namme"`) {
			t.Errorf("%s: got %s, %v", source, got, err)
		}
	}
}

func TestNumberKeepsItsDigits(t *testing.T) {
	for _, number := range []string{"0.123456789012345678", "0.12345678901234567", "9007199254740993.0", "1e-999", "1e999"} {
		if got := Text(Decode([]byte(number))); got != number {
			t.Errorf("%s has become %s", number, got)
		}
	}
	for _, number := range []string{"0.1", "-41.50", "0.0", "100.0", "5E18", "0.30000000000000004", "1.25e-7"} {
		if _, isFloat := Decode([]byte(number)).(float64); !isFloat {
			t.Errorf("%s is no use in sums", number)
		}
	}
}

func TestWholeNumbersNeverWrapAround(t *testing.T) {
	const wei = "let a = 5000000000000000000; "
	for _, source := range []string{"a + a > 0", "-a - a", "a * n", "sum([a, a])", "[{v: a}, {v: a}] | sum(.v)", "int(1e19)", "5000000000000000000 * 2"} {
		if got, err := render("${{ " + wei + source + " }}"); err == nil || !strings.Contains(err.Error(), "too large for a whole number") {
			t.Errorf("%s: got %s, %v", source, got, err)
		}
	}
	for source, want := range map[string]string{
		"a + 1 - n": "4999999999999999998", "float(a) * 2": "10000000000000000000", "sum([])": "0", "sum([reduce ?? 1])": "1", "sum([1, 0.5])": "1.5", "sum([[1], [2, 3]], sum(#))": "6",
		"int(2.5) + int('3')": "5", "'a' + user.name": `"aAda"`, "(date('2027-01-02') + duration('24h') * 2).Day()": "4",
	} {
		if got, err := render("${{ " + wei + source + " }}"); got != want {
			t.Errorf("%s: got %s, %v", source, got, err)
		}
	}
}
