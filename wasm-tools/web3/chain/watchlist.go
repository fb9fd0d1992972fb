package chain

import (
	"context"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

// maxWatched bounds the watchlist.
const maxWatched = 10_000

// Watched is a row of the watchlist.
type Watched struct {
	Chain   Chain  `json:"-"`
	Address string `json:"address"`
	Label   string `json:"label,omitempty"`
	// Tokens are those whose balances are wanted.
	Tokens []string `json:"-"`
}

var headers = map[string][]string{
	"chain":   {"chain", "network", "blockchain", "链"},
	"address": {"address", "wallet", "account", "walletaddress", "地址"},
	"label":   {"label", "name", "note", "备注"},
	"tokens":  {"tokens", "token", "代币"},
}

// ReadWatchlist reads the addresses in a granted file. One that stands twice is watched once.
func ReadWatchlist(ctx context.Context, name string) (list []Watched, err error) {
	file, err := sheet.Read(sheet.File{Name: name, Open: func() (io.ReadCloser, error) { return sdk.Open(ctx, name) }})
	if err != nil {
		return nil, err
	}
	columns, seen := map[string]int{}, map[[2]string]int{}
	for column, spellings := range headers {
		columns[column] = slices.IndexFunc(file.Header.Cells, func(cell string) bool { return slices.Contains(spellings, plain(cell)) })
	}
	if columns["chain"] < 0 || columns["address"] < 0 {
		return nil, file.Errorf(file.Header.Line, "the header needs the columns chain and address, and may have label and tokens")
	}
	for row, err := range file.Rows {
		if err != nil {
			return nil, err
		}
		w, err := watched(func(column string) string { return append([]string{""}, row.Cells...)[columns[column]+1] })
		key := [2]string{w.Chain.Name, w.Address}
		switch at, twice := seen[key]; {
		case err != nil:
			return nil, file.Errorf(row.Line, "%v", err)
		case twice:
			list[at].Tokens = append(list[at].Tokens, w.Tokens...)
		case len(list) == maxWatched:
			return nil, file.Errorf(row.Line, "a watchlist has at most %d addresses", maxWatched)
		default:
			seen[key], list = len(list), append(list, w)
		}
	}
	return list, nil
}

func watched(cell func(column string) string) (w Watched, err error) {
	if w.Chain, err = Find(cell("chain")); err != nil {
		return w, err
	}
	w.Label = Label(cell("label"), 100)
	w.Address, err = w.Chain.Address(cell("address"))
	if err == nil {
		w.Tokens, err = w.Chain.Addresses(strings.FieldsFunc(cell("tokens"), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
	}
	return w, err
}

// Addresses is Address for each.
func (c Chain) Addresses(typed []string) (addresses []string, err error) {
	addresses = make([]string, len(typed))
	for i := 0; i < len(typed) && err == nil; i++ {
		addresses[i], err = c.Address(typed[i])
	}
	return addresses, err
}
