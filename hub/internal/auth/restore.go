package auth

import (
	"maps"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/store"
)

// Restore signs out the browsers of a store that has come from a backup, and gives the tokens that stay, oldest first.
func Restore(tx *store.Tx) []Token {
	all, kept := map[string]credential{}, []Token{}
	tx.Get(tokensKey, &all)
	maps.DeleteFunc(all, func(_ string, c credential) bool { return c.Session })
	tx.Put(tokensKey, all)
	for _, c := range all {
		kept = append(kept, c.Token)
	}
	slices.SortFunc(kept, func(a, b Token) int { return a.Created.Compare(b.Created) })
	return kept
}
