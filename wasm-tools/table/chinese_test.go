package table_test

import (
	"strings"
	"testing"
)

func TestChineseExports(t *testing.T) {
	for name, c := range map[string]struct{ content, arguments, want string }{
		"subtotals":                     {"a,n\n华东,1\n华东 小计,1\n南方,2\n南方 汇总,2\nA区合计,3\n合　 计：,3\n总计（2项）,3\n", sumOfN, `[["3"]]`},
		"a total in words":              {"a,b,n\nx,y,1\n合计,人民币壹元整,1\n", sumOfN, `[["1"]]`},
		"a ledger's totals":             {"科目,摘要,n,方向\n1001,收款,1,借\n1001,本月合计,1,借\n1001,本年累计,9,借\n", sumOfN, `[["1"]]`},
		"entries that look like totals": {"a,b,n,c\n1001,运费合计,1,\n温度计,,2,\n数据汇总,,4,\nx,y,8,合计\n", sumOfN, `[["15"]]`},
		"a sign-off is no row":          {"a,n\nx,1\ny,2\n制表人：张三,审核：李四\n", sumOfN, `[["3"]],"matched":2,"notes":["f.csv:4: left out as sign-offs`},
		"codes kept as text":            {"sku,n\n=\"007\",1\n\"=\"\"007\"\"\",2\n=\"\",\n=\",3\n", where("sku", "=", `"007"`), `[["007"],["007"]]`},
		"months sort by time":           {"d\n2026年10月\n2026年2月\n2026年1月份\n", `"sort":[{"column":"d"}]`, `[["2026年1月份"],["2026年2月"],["2026年10月"]]`},
		"a month is all its days":       {"sku,d\n1,2026年2月28日\n2,2026年3月1日 星期日\n3,2026年03月31号 23:59\n4,2026/4/1\n", where("d", "=", `"2026年3月"`), `[["2"],["3"]]`},
		"times of day":                  {"sku,d\n1,2026年3月1日 14时30分\n2,2026/3/1 周日 下午 2:30:00\n3,2026年3月1日上午2:30\n", where("d", "=", `"2026-03-01 14:30"`), `[["1"],["2"]]`},
		"万 and 亿 add up":                {"n\n500\n１．５万\n2万元\n¥1.234万\n1.2亿\n", sumOfN, `[["120047840"]],"matched":5,"units":{"sum(n)":"¥"},"notes":["f.csv:3: n: read \"１．５万\" as 15000`},
		"万 in a condition":              {"sku,n\n1,9000\n2,3000万\n3,1.2亿\n", where("n", ">", `"5千万"`), `[["3"]]`},
		"a column that is in 万":         {"sku,n(万元)\n1,200\n", where("n(万元)", ">", `"100万"`), `cannot compare "200" with "100万"`},
	} {
		got, err := query(t, c.content, c.arguments)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
