package sheet

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
)

var (
	// chineseTotals name nothing but a total, unlike Total, which is also a firm.
	chineseTotals = []string{
		"合计", "总计", "小计", "合計", "總計", "小計",
		"本页合计", "本页小计", "本日合计", "本月合计", "本期合计", "本年合计", "本月累计", "本期累计", "本年累计",
	}
	signOffs = []string{"制表", "制表人", "制表日期", "制单", "制单人", "填表人", "审核人", "单位负责人", "打印人", "打印日期", "打印时间", "导出人", "导出时间"}
)

// chineseTotal gives the column of a label such as 合计 or 华东小计 that makes a row a total, or -1.
func chineseTotal(r Row) int {
	first := r.firstFilled()
	for i := first; i < len(r.Cells); i++ {
		label := chineseLabel(r.Cells[i])
		if label == "" {
			continue
		}
		exact := slices.Contains(chineseTotals, strings.ReplaceAll(label, " ", ""))
		if exact && i == first {
			return i
		}
		// Beside other cells, 运费合计 describes an entry, and a label with no figure after it is a remark.
		if (exact || i == first && isGroupTotal(label)) && areFigures(r.Cells[i+1:]) && extent(r) > i+1 {
			return i
		}
	}
	return -1
}

// isSignOff reports whether a row says who made the report or when, as 制表人：张三 does.
func (r Row) isSignOff() bool {
	text := r.Cells[r.firstFilled()]
	if text[0] < utf8.RuneSelf {
		return false
	}
	label, _, found := strings.Cut(text, "：")
	if !found {
		label, _, found = strings.Cut(text, ":")
	}
	return found && slices.Contains(signOffs, cell.Key(label))
}

// chineseLabel folds a cell that may label a total, without its colon or a remark in brackets.
// It gives "" for most others, and cheaply, since it sees every cell of a file.
func chineseLabel(text string) string {
	if text == "" {
		return ""
	}
	if last := text[len(text)-1]; last < utf8.RuneSelf && last != ':' && last != ')' {
		return ""
	}
	if !strings.Contains(text, "计") && !strings.Contains(text, "計") && !strings.Contains(text, "汇总") {
		return ""
	}
	label, _, _ := strings.Cut(cell.Fold(text), "(")
	return strings.TrimRight(label, ": ")
}

// isGroupTotal knows 华东小计, and the "华东 汇总" of Excel's subtotals.
func isGroupTotal(label string) bool {
	return strings.HasSuffix(label, " 汇总") || slices.ContainsFunc(chineseTotals, func(l string) bool { return strings.HasSuffix(label, l) })
}
