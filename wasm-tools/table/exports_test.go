package table_test

import "testing"

func TestEqualsTellsPartNumbersApart(t *testing.T) {
	const codes = "sku\n12\n12A\n12C\n12 B\n012A\n12E3\n12000\n"
	checkAnswers(t, map[string]answer{
		"digits":          {codes, where("sku", "=", `"12"`), `[["12"]]`},
		"a JSON number":   {codes, where("sku", "=", `12000`), `[["12000"]]`},
		"a letter":        {codes, where("sku", "=", `"12a"`), `[["12A"]]`},
		"no exponent":     {codes, where("sku", "=", `"12E3"`), `[["12E3"]]`},
		"all others":      {codes, where("sku", "!=", `12`), `"matched":6`},
		"amounts":         {"sku\n$12\n12EUR\n12 kg\n12个\n1.2E+01\n", where("sku", "=", `12`), `"matched":5}`},
		"a unit's space":  {"sku\n12kg\n12 KG\n12g\n", where("sku", "=", `"12 kg"`), `[["12kg"],["12 KG"]]`},
		"a near miss":     {"sku\n12kg\n", where("sku", "=", `12`), `"matched":0` + "\n'12kg' is not taken to equal '12'"},
		"a month of days": {"sku\n2024-01-31\n2024-02-01\n2024-01\n", where("sku", "=", `"2024-01"`), `[["2024-01-31"],["2024-01"]]`},
		"a year of days":  {"sku\n2024-12-31\n2025-01-01\n2024\n", where("sku", "=", `2024`), `[["2024-12-31"],["2024"]]`},
		"a date's digits": {"sku\n20240131\n", where("sku", "=", `"2024-01-31"`), "'20240131' is not taken to equal"},
	})
}

const (
	quickBooksDetail = `Bell Cycles,,,,
Transaction Detail by Account,,,,
"January 1-31, 2024",,,,

,Date,Name,n,Balance
Checking,,,,
,01/05/2024,Shell,-50.00,-50.00
,01/15/2024,Total Energies,-70.00,-120.00
Total for Checking,,,-$120.00,
Sales,,,,
,01/20/2024,Ada,"1,000.00","1,000.00"
Total for Sales,,,"$1,000.00",

"Accrual basis Friday, February 2, 2024",,,,
`
	quickBooksProfit = `,n
Income,
Design,200.00
Repairs,100.00
Labour,40.00
Parts,60.00
Total Repairs,$200.00
Total Income,$400.00
Gross Profit,$400.00
Expenses,
Rent,150.00
Total Expenses,$150.00
`
	sapList = `05.02.2024          Dynamic List Display          1
------------------------------------------
| |Vendor|Document  |Date      |        n|Crcy|
|-----------------------------------------|
| |100234|5100000001|15.01.2024|1.200,00 |EUR |
| |100234|5100000002|16.01.2024|  200,00-|EUR |
|*|100234|          |          |1.000,00 |EUR |
------------------------------------------
| |Vendor|Document  |Date      |        n|Crcy|
| |100235|5100000003|17.01.2024|   50,00 |EUR |
|*|100235|          |          |   50,00 |EUR |
|**|     |          |          |1.050,00 |EUR |
------------------------------------------
`
	sapGrid = "Vendor\tDocument\tDate\tn\nV1\t51\t15.01.2024\t10,00\nV1\t52\t16.01.2024\t20,00\nV1\t\t\t30,00\n" +
		"V2\t53\t17.01.2024\t5,00\nV2\t\t\t5,00\n\t\t\t35,00\n"
	bankSummary = `Description,,Summary Amt.
Beginning balance as of 01/01/2024,,"1,000.00"
Total credits,,"500.00"
Total debits,,"-20.00"

Date,Description,n,Running Bal.
01/01/2024,Beginning balance as of 01/01/2024,,"1,000.00"
01/15/2024,Pay,"500.00","1,500.00"
01/16/2024,Cafe,"-20.00","1,480.00"
`
)

func TestExportsAddUp(t *testing.T) {
	checkAnswers(t, map[string]answer{
		"QuickBooks detail":   {quickBooksDetail, sumOfN, `[["880"]]` + "\nmay be headings or footers: 'Checking' (line 6)"},
		"QuickBooks accounts": {quickBooksProfit, sumOfN, `[["550"]]`},
		"SAP list":            {sapList, sumOfN, `[["1050"]],"matched":3`},
		"SAP grid":            {sapGrid, sumOfN, `[["35"]],"matched":3`},
		"a bank's summary":    {bankSummary, sumOfN, `[["480"]]`},
		"a bank's balances": {"d,a,n\n2024-01-01,Opening balance,100\n2024-01-02,Cafe,-20\n2024-01-31,Closing balance,80\n", sumOfN,
			`[["80"]]` + "\nmay be totals or balances: 'Opening balance'"},
		"no header": {"01/15/2024,-5.00,*,,Cafe\n01/16/2024,-7.00,*,,Bus\n", `"totals":[{"op":"sum","column":"column 2"}]`,
			`[["-12"]]` + "\nf.csv:1: found no header"},
		"days as headers":   {"a,2024-01-31,2024-02-29\nx,1,2\n", `"limit":1`, `"columns":["a","2024-01-31","2024-02-29"]`},
		"a card's credits":  {"a,n\nShop,50.00\nRefund,20.00 CR\n", sumOfN, `'20.00 CR' is not of the same kind or unit`},
		"millions":          {"a;n\nx;900\ny;1,5 Mio\n", sumOfN, `'1,5 Mio' is not of the same kind or unit`},
		"two exports":       {"a,n\nx,1\na,n\ny,2\n", `"totals":[{"op":"count"}]`, `[["2"]]` + "\nleft out as repeats of the header"},
		"accounting's zero": {"a,n\nx,\" $1,200.00 \"\ny, $-   \n", sumOfN, `[["1200"]]`},
		"two currencies":    {"a,n,Currency\nx,5,USD\ny,700,JPY\n", sumOfN, "sum(n) takes in rows of 'USD' and 'JPY'"},
		"parted currencies": {"a,n,Currency\nx,5,USD\ny,700,JPY\n", sumOfN + `,"group_by":["currency"]`, `"groups":2}`},
		"merged cells":      {"region,sku,n\nEast,a,1\n,b,2\n", where("region", "=", `"East"`), "f.csv:3: region is empty here"},
	})
}

func TestExportsSortByTime(t *testing.T) {
	const byD = `"sort":[{"column":"d"}]`
	checkAnswers(t, map[string]answer{
		"months":          {"d\nApr 2024\nDecember 2023\nFeb-24\n", byD, `[["December 2023"],["Feb-24"],["Apr 2024"]],"matched":3}`},
		"from a month on": {"sku\nApr 2024\nJan 2024\n", where("sku", ">=", `"Feb 2024"`), `[["Apr 2024"]]`},
		"long dates":      {"d;n\nFriday, February 2, 2024;1\nMon, 1 Jan 2024;2\n", byD, `[["Mon, 1 Jan 2024","2"],`},
		"a tight clock":   {"d\n10/31/2024 2:30PM\n9/30/2024 9:00am\n", byD, `[["9/30/2024 9:00am"],`},
		"names of months": {"d\nMarch\nApril\n", byD, "'March' is neither a number nor a date"},
		"longest time":    {"d\n9:30\n10:15\n", `"totals":[{"op":"max","column":"d"}]`, "'9:30' is neither a number nor a date"},
		"later times":     {"sku\n9:30\n", where("sku", ">", `"10:00"`), "'9:30' is neither a number nor a date"},
	})
}
