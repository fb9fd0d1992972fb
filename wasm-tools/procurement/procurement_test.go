package procurement_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hubbub/hubbub/sdk/sdktest"
	"github.com/hubbub/hubbub/wasm-tools/procurement"
)

const (
	header = "Part Code,PART NAME,part-supplier,Unit_Price,stock,spec\n"
	parts  = header + "P1,Rear-view mirror,S3,14.50,64,glass\nP2,Wing mirror,S5,11,100,\nP3,Rear brake,S3,9,0,\nP4,Battery,S33,38,\"1,200\",\nP5,后视镜,S5,8,99 pcs,\nTotal,,,,63,\n"

	suppliers = "supplier_code,supplier_name,rating,credit_score,quality_pass_rate,on_time_rate,lead_time_days,price_level,status\n" +
		"S3,Glint Optics,A,92,99%,96%,9,medium,Active\nS5,Pell Mouldings,B,78,95%,88%,16,low,inactive\nS6,Quick,C,54,86%,69%,25,low,active\n"
)

type fields = map[string]any

// call gives a tool's output, or its error. Both lists hold content, as a file and at any URL.
func call(t *testing.T, content string, set fields, tool, arguments string) string {
	settings := fields{"suppliers": "list.csv", "parts": "list.csv"}
	maps.Copy(settings, set)
	hub := sdktest.Hub{Plugin: procurement.Plugin, Settings: settings, Files: fstest.MapFS{"list.csv": {Data: []byte(content)}}}
	hub.HTTP = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Content-Type", "application"+r.URL.Path); r.URL.Path == "/gone" {
			w.WriteHeader(http.StatusGone)
		}
		_, _ = io.WriteString(w, content)
	})
	output, err := hub.Tool(t, tool, arguments)
	if err != nil {
		return err.Error()
	}
	return output
}

func codes(t *testing.T, output string) string {
	var page struct{ Rows []struct{ Code string } }
	if err := json.Unmarshal([]byte(output), &page); err != nil {
		t.Fatal(output)
	}
	return strings.NewReplacer("{", "", "}", "", "[", "", "]", "").Replace(fmt.Sprint(page.Rows))
}

func TestAModelsWordsFindTheRightRows(t *testing.T) {
	for _, c := range []struct{ tool, arguments, want, note string }{
		{"part_search", `{}`, "P1 P2 P3 P4 P5", ""},
		{"part_search", `{"keyword":"MIRRORS"}`, "P1 P2", ""},
		{"part_search", `{"keyword":"rear mirror"}`, "P1", ""},
		{"part_search", `{"keyword":"rearview"}`, "P1", ""},
		{"part_search", `{"keyword":"side mirrors"}`, "P1 P2", "1 of the 2"},
		{"part_search", `{"keyword":"batteries"}`, "P4", ""},
		{"part_search", `{"keyword":"ｐ－２，视镜"}`, "P2 P5", ""},
		{"part_search", `{"supplier_id":"s3"}`, "P1 P3", ""},
		{"part_search", `{"keyword":"rear mirror","supplier_id":"S5"}`, "", `rows with \"S3\"`},
		{"supplier_search", `{"keyword":"S3, S5"}`, "S3 S5", ""},
		{"supplier_search", `{"status":"active"}`, "S3 S6", ""},
		{"supplier_search", `{"status":"stopped"}`, "", `\"inactive\"`},
		{"supplier_search", `{"keyword":"mirror"}`, "", "part_search"},
		{"stock_warning", `{}`, "P3 P1 P5", ""},
		{"stock_warning", `{"threshold":0}`, "", ""},
		{"stock_warning", `{"threshold":100.5}`, "P3 P1 P5 P2", ""},
	} {
		content := parts
		if c.tool == "supplier_search" {
			content = suppliers
		}
		if got := call(t, content, nil, c.tool, c.arguments); codes(t, got) != c.want || !strings.Contains(got, c.note) || strings.Contains(got, "problem") {
			t.Errorf("%s %s: got %s, want %s %s", c.tool, c.arguments, got, c.want, c.note)
		}
	}
}

func TestUnknownStockIsNeitherDroppedNorZero(t *testing.T) {
	for _, stock := range []string{"", "n/a", "plenty", "2k", "1.2万", "50%", "10-20", "1,200"} {
		content := fmt.Sprintf("%sP1,Chain,S1,5,7,x\nP2,Plug,S1,5,%q,x\n", header, stock)
		low, unknown, _ := strings.Cut(call(t, content, nil, "stock_warning", `{}`), `,"unknown_stock":`)
		if codes(t, low+"}") != "P1" || !strings.Contains(unknown, "list.csv:3: the stock") {
			t.Errorf("%q: low is %s, and unknown %s", stock, low, unknown)
		}
		if got := call(t, content, nil, "part_search", `{"keyword":"plug"}`); !strings.Contains(got, "list.csv:3: the stock") {
			t.Errorf("%q: a search gives %s", stock, got)
		}
	}
}

func TestPagesLoseAndRepeatNothing(t *testing.T) {
	content, want := header, ""
	for i := range 120 {
		content, want = content+fmt.Sprintf("P%d,Bolt,S1,1,%d,x\n", 119-i, 119-i), want+fmt.Sprintf("P%d ", i)
	}
	var got []string
	for _, offset := range []int{0, 50, 100} {
		output := call(t, content, nil, "stock_warning", fmt.Sprintf(`{"threshold":500,"offset":%d}`, offset))
		if got = append(got, codes(t, output)); strings.Contains(output, fmt.Sprint(`"matched":120,"next_offset":`, offset+50)) != (offset < 100) {
			t.Errorf("at %d: %s", offset, output)
		}
	}
	if strings.Join(got, " ")+" " != want {
		t.Errorf("got %s", got)
	}
}

func TestOwnListsAreReadOrRefusedWithTheCure(t *testing.T) {
	const own = "编码,名称,供应商编码,单价,库存\nP1,链条,S2,27,5\n"
	columns := fields{"part_code": "编码", "part_name": "名称", "part_supplier": "供应商 编码", "unit_price": "单价", "stock": "库存", "spec": ""}
	const object = `[{"part_code":"P1","part_name":"a","part_supplier":"S1","unit_price":1,"stock":1.125,"spec":""}]`
	for name, c := range map[string]struct {
		content string
		set     fields
		want    []string
	}{
		"own headers":       {own, fields{"columns": columns}, []string{`"name":"链条","supplier":"S2","unit_price":"27","stock":"5"`}},
		"a missing column":  {strings.Replace(parts, "stock", "On hand", 1), nil, []string{`list.csv:1: no column "stock"`, `"On hand"`, "set procurement 'columns={stock: HEADER}'"}},
		"a repeated column": {strings.Replace(parts, "spec", "spec,stock", 1), nil, []string{`two columns are named "stock"`}},
		"no rows":           {header, nil, []string{"has no rows"}},
		"an encoding":       {header + "P1,Caf\xe9,S1,1,1,x\n", fields{"encoding": "windows-1252"}, []string{"Café"}},
		"a wrong encoding":  {header + "P1,Caf\xe9,S1,1,1,x\n", nil, []string{"list.csv:2", "set encoding", "hubbub plugin set"}},
		"a decimal mark":    {header + "P1,a,S1,1,1.200,x\n", fields{"decimal": ","}, []string{`"rows":[],"matched":0}`}},
		"CSV at a URL":      {parts, fields{"parts_url": "https://example.com/csv"}, []string{`"matched":3}`}},
		"JSON at a URL":     {object, fields{"parts_url": "https://example.com/json"}, []string{`"matched":1}`}},
		"a page to sign in": {"<html>", fields{"parts_url": "https://example.com/html"}, []string{"is a web page"}},
		"JSON of no type":   {object, fields{"parts_url": "https://example.com/octet-stream"}, []string{`"matched":1}`}},
		"a failed download": {parts, fields{"parts_url": "https://example.com/gone"}, []string{"/gone answered with status 410"}},
	} {
		got := call(t, c.content, c.set, "stock_warning", `{}`)
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s: want %s in %s", name, want, got)
			}
		}
	}
}
