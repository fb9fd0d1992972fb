package search

import (
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

func TestQueriesFindWhatWasTyped(t *testing.T) {
	s := newShelf(t)
	s.put("api", "The user-service answers GET /users/{id} since v1.2, with an order_id. Call getUser() or getOrder(id, name).")
	s.put("old", "A service for each user: id first, then /users. See v1.3 and 2 more. The order has an id.")
	s.put("cpp", "Written in C++17 and C#, with the a:b syntax. Do NOT count++")
	s.put("c", "Written in C, see c#anchor; b:a")
	s.put("zh", "我们的用户服务负责处理API订\n单。")
	s.put("zh2", "这个不能用。户外服装，业务")
	s.put("fr", "Le CAFÉ de la Straße, re\u0301sume\u0301, ＦＵＬＬ, ΟΔΌΣ, サーバーが")
	for query, want := range map[string]string{
		"user service": "api old", "user-service": "api", `"USER service"`: "api", "user nothing": "",
		"/users/{id}": "api", "v1.2": "api", "v1.3": "old", "order_id": "api", "order": "api old",
		"getUser()": "api", "getuser(": "api", "getOrder(id, name)": "api", "(getUser() OR b:a)": "api c",
		"a:b": "cpp", "C++": "cpp", "c#": "cpp", "C": "c cpp", "count": "cpp", `"NOT" - count`: "cpp", "not": "cpp",
		"serv*": "api old", "serv": "", "user-serv*": "api", `"service for ea"*`: "old", "/users/*": "api old",
		"user AND first": "old", "first OR syntax": "cpp old", "user NOT first": "api", "NOT(first) user": "api",
		"user AND (NOT first)": "api", "user NOT user-service": "old", "written NOT (syntax OR first)": "c",
		"anchor OR user first": "c old", "(anchor OR user) first": "old", "written NOT (c NOT syntax)": "cpp",
		"用户": "zh", "用户服务": "zh", "服务": "zh", "服": "zh zh2", "订单": "zh", "api": "zh", "处理api": "zh", "能用，户外": "zh2",
		"cafe": "fr", "strasse": "fr", "RÉSUMÉ": "fr", "full": "fr", "οδος": "fr", "ｻｰﾊﾞｰ": "fr", "が": "fr", "か": "",
	} {
		s.expect(query, strings.Fields(want)...)
	}
}

func TestBadQueriesSayWhatIsWrong(t *testing.T) {
	s := newShelf(t)
	for query, want := range map[string]string{
		"": "no word", " * -> ": "no word", `""`: "no word", `"a b`: `" that is never closed`,
		"(a": "( that is never closed", "a)": ") with no (", ") a": ") with no (", "a ()": "word after (",
		"a AND": "word after AND", "a OR OR b": "word after OR", "a NOT": "word after NOT", "OR a": "word before OR",
		"NOT a": "exclude from", "a OR NOT b": "exclude from", "a NOT (NOT b)": "exclude from",
		strings.Repeat("a", maxQueryBytes+1):       "4097 bytes",
		strings.Repeat("字", maxQueryWords+1):       "more than 128 words",
		strings.Repeat("(", maxQueryDepth+1) + "a": "more than 16 deep",
	} {
		_, err := s.index.Search(t.Context(), Query{Text: query})
		if refusal.CodeOf(err) != InvalidQuery || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %q", query, err, want)
		}
	}
}

func TestHitsAreRankedByBM25AndFilteredBeforeTheLimit(t *testing.T) {
	s := newShelf(t)
	s.put("long", "gear one two three four five six seven", "red", "big")
	s.put("twice", "gear gear", "blue")
	s.put("short2", "gear one", "red")
	s.put("short1", "gear two", "red")
	s.put("other", "gone, and no longer part of the average length")
	s.put("other", "red")
	for _, c := range []struct {
		query Query
		want  string
	}{
		{Query{Text: "gear"}, "twice short1 short2 long"},
		{Query{Text: "gear", Limit: 2}, "twice short1"},
		{Query{Text: "gear", Tags: []string{"red", "big"}, Limit: 1}, "long"},
		{Query{Text: "gear", Tags: []string{"Red"}}, ""},
		{Query{Text: "gear OR red", Limit: 1}, "other"},
		{Query{Text: "blue"}, ""},
	} {
		if got := strings.Join(ids(s.search(c.query)), " "); got != c.want {
			t.Errorf("%v found %q, want %q", c.query, got, c.want)
		}
	}
	// Four of five items have it, this one twice in two words, and the average is three words.
	want := math.Log(1+1.5/4.5) * 2 * 2.2 / (2 + 1.2*(0.25+0.75*2/3))
	if got := s.search(Query{Text: "gear"})[0].Score; math.Abs(got-want) > 1e-6 {
		t.Errorf("the score is %v, want %v", got, want)
	}
}

func TestSnippetsMarkTheOriginalText(t *testing.T) {
	s, filler := newShelf(t), strings.Repeat("lorem ipsum ", 100)
	for _, c := range []struct{ text, query, want string }{
		{"Le CAFÉ est là", "cafe", "Le >>>CAFÉ<<< est là"},
		{"a user, the User-Service", "user-service", "a user, the >>>User-Service<<<"},
		{"go go go stop", `"go go stop"`, "go >>>go go stop<<<"},
		{"one two three", "one-two two-three two", ">>>one two three<<<"},
		{"reorder Orders in C++ now", "ord* c++ NOT (now later)", "reorder >>>Orders<<< in >>>C++<<< now"},
		{strings.Repeat("文字", 200) + "用户服务" + strings.Repeat("文字", 200), "用户", "文字>>>用户<<<服务"},
		{"alpha " + filler + "beta " + filler + "alpha and beta " + filler, "alpha beta", "ipsum >>>alpha<<< and >>>beta<<< lorem"},
		{"a List<Order> in <b>order</b>", "order", "List<>>>Order<<<> in <b> >>>order<<< </b>"},
		{">>> order\n<<<<<<< HEAD", "order", ">> > >>>order<<<\n<< << << < HEAD"},
		{"(GET /users/{id}) and f(g(x))", "/users/{id} f-g-x", "(GET />>>users/{id}<<<) and >>>f(g(x))<<<"},
		{filler + "end", "end", "ipsum >>>end<<<"},
		{strings.Repeat("x", 5000), "xx*", ">>>" + strings.Repeat("x", 200) + "<<<…"},
	} {
		s.put("item", c.text)
		hits := s.search(Query{Text: c.query})
		if len(hits) != 1 {
			t.Fatalf("%s found %v", c.query, hits)
		}
		got := hits[0].Snippet
		if !strings.Contains(got, c.want) || !utf8.ValidString(got) || len(got) > 230 || len(got) < min(len(c.text), 170) {
			t.Errorf("%s gave %q, want about 200 bytes with %q", c.query, got, c.want)
		}
	}
}

// The index and the highlighter find phrases in different ways, so each checks the other.
func FuzzQuery(f *testing.F) {
	f.Add(`(getUser(id) OR "a b"*) NOT c`, "call getUser(id) now")
	f.Add("用户 OR C++", "用。户 c++ é\xff用户")
	f.Add("((a) AND", "")
	f.Fuzz(func(t *testing.T, query, text string) {
		wanted, err := parse(query)
		if err != nil {
			if refusal.CodeOf(err) != InvalidQuery {
				t.Fatal(err)
			}
			return
		}
		c := newContents("")
		must(t, c.add("item", Item{Text: text}))
		r, h := ranking{c, func() error { return nil }}, newHighlighter(wanted)
		indexed := slices.ContainsFunc(h.phrases, func(p phrase) bool { counts, _ := r.count(p); return counts != nil })
		if matches, _ := h.findMatches(text); indexed != (matches != nil) {
			t.Fatalf("the index says %v, and the highlighter %v", indexed, matches)
		}
		if hits, err := r.best(wanted, nil, 1); err != nil || hits != nil && !indexed {
			t.Fatal("found with no phrase:", hits, err)
		}
		if got := h.snippet(text); utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Fatalf("the snippet %q splits a character", got)
		}
	})
}
