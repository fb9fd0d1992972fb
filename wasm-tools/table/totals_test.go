package table_test

import (
	"strings"
	"testing"
)

// answer is a query of a file, and the parts of its result or error, with a newline between them.
// In those, ' stands for a quote within a message.
type answer struct{ content, arguments, want string }

func checkAnswers(t *testing.T, cases map[string]answer) {
	t.Helper()
	for name, c := range cases {
		got, err := query(t, c.content, c.arguments)
		if err != nil {
			got = err.Error()
		}
		for want := range strings.SplitSeq(c.want, "\n") {
			if !strings.Contains(strings.ReplaceAll(got, `\"`, `"`), strings.ReplaceAll(want, `'`, `"`)) {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
}

func TestTotalsAreNotCountedTwice(t *testing.T) {
	const two = "item,currency,n\na,USD,100\nb,USD,200\n"
	checkAnswers(t, map[string]answer{
		"beside a currency":   {two + "Total,USD,300\n", sumOfN, `[["300"]]` + "\nf.csv:4: left out as totals: 'Total' (line 4)"},
		"one a currency":      {two + "c,EUR,5\nTotal,USD,300\nTotal,EUR,5\n", sumOfN + `,"group_by":["currency"]`, `[["USD","300"],["EUR","5"]]`},
		"of sales":            {two + "Total sales,USD,300\n", sumOfN, `[["300"]]` + "\nsums of the rows above: 'Total sales' (line 4)"},
		"with a hyphen":       {two + "Sub-total,,300\nc,USD,5\nSub Total,,5\n", sumOfN, `[["305"]]` + "\n'Sub-total' (line 4), 'Sub Total' (line 6)"},
		"beside words":        {two + "Total,all of them,300\n", sumOfN, `[["300"]]`},
		"of each block":       {"a,n\nx,1\ny,2\nTotal,3\nz,4\nTotal,4\nw,8\n", sumOfN, `[["15"]]`},
		"above the rows":      {"a,n\nTotal,3\nx,1\ny,2\n", sumOfN, `[["3"]]`},
		"of rounded figures":  {"a,n\nx,33.33\ny,33.33\nz,33.33\nTotal cost,100.00\n", sumOfN, `[["99.99"]]`},
		"with decimal commas": {"a;n\nOst;1.200\nOst;0,5\nOst Ergebnis;1.200,5\nGesamtergebnis;1.200,5\n", sumOfN, `[["1200.5"]]`},
		"in JSON":             {`[{"a":"x","n":1.125},{"a":"y","n":2},{"a":"Total due","n":3.125}]`, sumOfN, `[["3.125"]]`},
		"labelled last":       {"n,item,region\n10,a,East\n20,b,East\n30,,East Total\n", sumOfN, `[["30"]]`},
		"AutoSum":             {two + ",,300\n", sumOfN, `[["300"]]` + "\nsums of the rows above: line 4"},
		"an average":          {two + "Total,,300\nAverage,,150\n", sumOfN, `[["300"]]`},
		"many":                {"a,n\n" + strings.Repeat("x,1\nx Total,1\n", 20_000) + "Total sales,20000\n", sumOfN, `[["20000"]]` + "\nand 19990 more\n'Total sales' (line 40002)"},
		"Excel's subtotals, nested": {
			"region,rep,n\nEast,Al,1\nEast,Al,2\n,Al Total,3\nEast,Bo,4\n,Bo Total,4\nEast Total,,7\nWest,Cy,8\n,Cy Total,8\nWest Total,,8\nGrand Total,,15\n",
			sumOfN, `[["15"]],"matched":4`,
		},
	})
}

func TestRowsNamedLikeTotalsAreKeptAndNamed(t *testing.T) {
	checkAnswers(t, map[string]answer{
		"a firm":             {"a,n\nShell,10\nBP,20\nTotal Energies,45\n", sumOfN, `[["75"]]` + "\nkept as data, but may be totals or balances: 'Total Energies' (line 4)"},
		"a firm named Total": {"a,c,n\nShell,EUR,10\nTotal,EUR,45\nBP,EUR,20\n", sumOfN, `[["75"]]` + "\n'Total' (line 3)"},
		"the same price":     {"a,n\nLevel,500\nTotal station,500\n", sumOfN, `[["1000"]]`},
		"a count that fits":  {"a,qty,n\nLevel,1,500\nTripod,2,90\nTotal station,3,4000\n", sumOfN, `[["4590"]]`},
		"the third row":      {"id,loss,n\n1,Partial,10\n2,Partial,20\n3,Total,900\n", sumOfN, `[["930"]]`},
		"a date of its own":  {"a,d,n\nShell,2024-01-01,10\nBP,2024-01-02,20\nTotal Energies,2024-01-03,30\n", sumOfN, `[["60"]]`},
		"a code of its own":  {"sku,a,n\nA1,Colgate,4\nA2,Colgate Total,4\n", sumOfN, `[["8"]]`},
		"a rating":           {"a,rating,n\nx,Good,4\ny,Poor,2\nz,Average,3\n", sumOfN, `[["9"]]`},
		"a kind of loss":     {"a,loss,n\nx,Partial,1\ny,Partial,2\nz,Total,3\n", sumOfN, `[["6"]]`},
		"a regular supplier": {"a,n\n" + strings.Repeat("Total Energies,50\nShell,20\nBP,30\n", 5000), sumOfN, `[["500000"]]`},
		"no remark":          {"a,n,remark\nEast,2,late\nEast,3,torn\nEast,5,\n", sumOfN, `[["10"]],"matched":3}`},
		"no name":            {"a,n\nx,2\ny,3\n,7\n", sumOfN, `[["12"]]`},
		"asked for by name":  {"sku,n\nx,1\ny,2\nTotal sales,3\n", where("sku", "=", `"total sales"`), `[["Total sales"]],"matched":1}`},
	})
}
