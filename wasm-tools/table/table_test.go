package table_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hubbub/hubbub/sdk/sdktest"
	"github.com/hubbub/hubbub/wasm-tools/table"
)

const parts = `SKU,Item,Region,Unit Price,On time,Date
007,Brake pads,North,"¥1,200",98%,01/02/2024
7,Chain,south,¥0.10,91%,13/01/2024 08:30
12,Café filter,NORTH,0.2,,02/01/2024
13,Plug,South,,99.5%,
`

// query asks about a file that holds content. arguments are JSON members.
func query(t testing.TB, content, arguments string) (string, error) {
	t.Helper()
	name := "f.csv"
	if strings.HasPrefix(content, "[") {
		name = "f.json"
	}
	hub := sdktest.Hub{Plugin: table.Plugin, Files: fstest.MapFS{name: {Data: []byte(content)}}}
	return hub.Tool(t, "table_query", fmt.Sprintf(`{"file":%q,%s}`, name, arguments))
}

func where(column, op, value string) string {
	return fmt.Sprintf(`"columns":["sku"],"where":[{"column":%q,"op":%q,"value":%s}]`, column, op, value)
}

const sumOfN = `"totals":[{"op":"sum","column":"n"}]`

func TestRows(t *testing.T) {
	for name, c := range map[string]struct{ content, arguments, want string }{
		"leading zeros make a code":     {parts, where("sku", "=", `"007"`), "[[007]]"},
		"a number is not a code":        {parts, where("sku", "=", `7`), "[[7]]"},
		"equal by value":                {parts, where("unit_price", "", `"1200.00"`), "[[007]]"},
		"none of a list":                {parts, where("item", "!=", `["chain","PLUG"]`), "[[007] [12]]"},
		"empty cells":                   {parts, where("date", "=", `""`), "[[13]]"},
		"accents in either form":        {parts, where("item", "contains", `"CAFE\u0301"`), "[[12]]"},
		"empty is not less":             {parts, where("unit price", "<", `1`), "[[7] [12]]"},
		"percentages":                   {parts, where("on time", ">=", `"98%"`), "[[007] [13]]"},
		"a date is its whole day":       {parts, where("date", "<=", `"2024-01-13"`), "[[7] [12]]"},
		"long ids keep their digits":    {"sku\n9007199254740992\n9007199254740993\n", where("sku", "=", "9007199254740993"), "[[9007199254740993]]"},
		"a later row settles dates":     {parts, `"columns":["sku"],"sort":[{"column":"date"}]`, "[[12] [7] [007] [13]]"},
		"empty sorts last in reverse":   {parts, `"columns":["sku"],"sort":[{"column":"unit price","desc":true}]`, "[[007] [12] [7] [13]]"},
		"sums are exact":                {"n\n0.1\n0.2\n9007199254740993\n", sumOfN, "[[9007199254740993.3]]"},
		"a later row settles numbers":   {"a;n\nx;1.200\ny;(0,5)\n", sumOfN, "[[1199.5]]"},
		"an argument settles numbers":   {"n\n1.200\n", sumOfN + `,"decimal":","`, "[[1200]]"},
		"JSON numbers have no style":    {`[{"n":1.234},{"n":"1,5"}]`, sumOfN, "[[2.734]]"},
		"a total is not counted twice":  {"a,n\nx,1\ny,2\n合计,3\n", sumOfN, "[[3]]"},
		"a firm named Total":            {"a,n\nShell,1\nTotal,2\n", sumOfN + `,"keep_total_rows":true`, "[[3]]"},
		"no rows still have a count":    {"n\n", `"totals":[{"op":"count"},{"op":"avg","column":"n"}]`, "[[0 ]]"},
		"extremes keep the file's text": {parts, `"totals":[{"op":"max","column":"unit price"},{"op":"min","column":"date"}]`, "[[¥1,200 02/01/2024]]"},
		"groups ignore case":            {parts, `"group_by":["region"],"totals":[{"op":"avg","column":"unit price"}],"sort":[{"column":"AVG(unit price)"}]`, "[[south 0.1] [North 600.1]]"},
		"group keys do not run on":      {"a,b\nx,yz\nxy,z\n", `"group_by":["a","b"]`, "[[x yz 1] [xy z 1]]"},
		"a condition shields the next":  {"n\nask\n5\n", `"where":[{"column":"n","op":"!=","value":"ask"},{"column":"n","op":">","value":1}]`, "[[5]]"},
	} {
		output, err := query(t, c.content, c.arguments)
		var result struct{ Rows [][]string }
		if err == nil {
			err = json.Unmarshal([]byte(output), &result)
		}
		if got := fmt.Sprint(result.Rows); err != nil || got != c.want {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, c.want)
		}
	}
}

func TestResultTellsWhatItLeftOut(t *testing.T) {
	for _, c := range []struct{ content, arguments, want string }{
		{parts, `"columns":["item"],"offset":1,"limit":2,"lines":true`,
			`{"columns":["Item"],"rows":[["Chain"],["Café filter"]],"lines":[3,4],"header_line":1,"matched":4,"next_offset":3}`},
		{"n\n$5\nn/a\nn/a\n", sumOfN, `"units":{"sum(n)":"$"},"notes":["f.csv:3: n: skipped \"n/a\", and any like it, as empty"]`},
		{"a,n\nx,$5\ny,€5\n", sumOfN + `,"group_by":["a"]`, `"groups":2,"units":{"sum(n)":"varies by group"}`},
		{"Title\na,n\nx,1\n", sumOfN, `f.csv:2: took this line as the header`},
		{"a,n\nx,1\nTotal,1\n", sumOfN, `f.csv:3: left out as totals`},
		{"n\n5\n2 kg\n900 g\n", `"sort":[{"column":"n"}]`, `f.csv:4: n mixes \"900 g\" with \"2 kg\"`},
	} {
		if got, err := query(t, c.content, c.arguments); err != nil || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, %v; want %s", c.arguments, got, err, c.want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for name, c := range map[string]struct{ content, arguments, want string }{
		"misspelt column":     {parts, `"columns":["regoin"]`, `f.csv:1: no column "regoin" (did you mean "Region"?`},
		"two columns alike":   {"ab,AB\n1,2\n", `"columns":["Ab"]`, `could be column "ab" or "AB"`},
		"ambiguous number":    {"n\n5\n1.234\n", sumOfN, `f.csv:3: n: "1.234" is ambiguous: set decimal to "." if it means 1.234, or to "," if it means 1234`},
		"ambiguous date":      {"d\n01/02/2024\n", `"sort":[{"column":"d"}]`, `f.csv:2: d: "01/02/2024" is ambiguous: set date_order`},
		"two decimal marks":   {"a;n\nx;1.5\ny;2,5\n", sumOfN, `f.csv:3: n: "2,5" does not fit`},
		"two currencies":      {"n\n1\n$5\n€5\n", sumOfN, `f.csv:4: n: "€5" is not of the same kind or unit`},
		"ten thousands":       {"单位：万元\na,n\nx,5000\ny,3万\n", sumOfN, `f.csv:4: n: "3万" is not of the same kind or unit`},
		"words in a sum":      {"n\n1\nabout 2\n", sumOfN, `f.csv:3: n: "about 2" is not a number`},
		"share or percentage": {parts, where("on time", ">", "0.95"), `f.csv:2: On time: cannot compare "98%" with "0.95"`},
		"unknown op":          {parts, where("sku", "like", `"7"`), `unknown op "like"`},
		"unknown total":       {parts, `"totals":[{"op":"median","column":"sku"}]`, `unknown op "median"`},
		"columns with totals": {parts, `"columns":["sku"],"group_by":["region"]`, "leave out columns"},
		"limit too high":      {parts, `"limit":20001`, "limit must be from 1 to 20000"},
		"deep sorted page":    {parts, `"sort":[{"column":"sku"}],"offset":9223372036854775807`, "only its first 100000 rows"},
		"too many groups":     {numbered(50_001, ""), `"group_by":["n"]`, "f.csv:50002: too many groups"},
		"result too large":    {numbered(50, strings.Repeat("x", 100_000)), `"limit":50`, "more than 3 MiB"},
	} {
		if _, err := query(t, c.content, c.arguments); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func numbered(rows int, note string) string {
	var content strings.Builder
	content.WriteString("n,note\n")
	for i := range rows {
		fmt.Fprintf(&content, "%d,%s\n", i, note)
	}
	return content.String()
}

func TestToolIsReadOnly(t *testing.T) {
	if description, err := table.Plugin.Describe(); err != nil || !description.Tools[0].ReadOnly {
		t.Fatal(description, err)
	}
}
