package solana

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// ledger follows the token accounts through the steps of one transaction.
type ledger struct {
	coin     chain.Token
	decimals map[string]*int // by mint
	// These are by account: whose it was at first, to whom it has been handed since, and what it holds by now.
	accounts map[string]Holder
	handed   map[string]string
	balances map[string]*big.Int
}

func newLedger(tx *transaction, coin chain.Token) *ledger {
	l := &ledger{coin, map[string]*int{}, map[string]Holder{}, map[string]string{}, map[string]*big.Int{}}
	keys := tx.Transaction.Message.AccountKeys
	for i, b := range slices.Concat(tx.Meta.PostTokenBalances, tx.Meta.PreTokenBalances) {
		if b.AccountIndex < 0 || b.AccountIndex >= len(keys) {
			continue
		}
		account := keys[b.AccountIndex].Pubkey
		l.accounts[account], l.decimals[b.Mint] = b.holder(), &b.UITokenAmount.Decimals
		if before := i >= len(tx.Meta.PostTokenBalances); before {
			l.balance(account).Set(&b.UITokenAmount.Amount.Int)
		}
	}
	return l
}

func (l *ledger) balance(account string) *big.Int {
	if l.balances[account] == nil {
		l.balances[account] = new(big.Int)
	}
	return l.balances[account]
}

// owner gives an account itself if it is not known to be anyone's.
func (l *ledger) owner(account string) string {
	return cmp.Or(l.handed[account], l.accounts[account].Owner, account)
}

// apply gives what a step has moved. It names the owners, and not their token accounts.
func (l *ledger) apply(s step) (t chain.Transfer, ok bool) {
	info := s.Info
	if info.Owner != "" && info.Mint != "" && info.Account != "" { // An account that it makes and closes, as for wrapped SOL, is in neither list of balances.
		l.accounts[info.Account] = Holder{info.Owner, chain.Token{Kind: chain.SPL, Address: info.Mint, Decimals: l.decimals[info.Mint]}}
		delete(l.handed, info.Account)
		return t, false
	}
	from, to := info.Source, cmp.Or(info.Destination, info.NewAccount)
	switch s.Type {
	case "transfer", "transferWithSeed", "transferChecked", "transferCheckedWithFee", "createAccount", "createAccountWithSeed":
	case "mintTo", "mintToChecked":
		to = info.Account
	case "burn", "burnChecked":
		from = info.Account
	case "setAuthority":
		if info.AuthorityType != "accountOwner" {
			return t, false
		}
		return l.handOver(info.Account, info.NewAuthority)
	default:
		return t, false
	}
	if info.Lamports != nil {
		return chain.Transfer{Asset: l.coin.Of(&info.Lamports.Int), From: from, To: to}, true
	}
	of := l.accounts[from].token
	if of.Decimals == nil {
		of = cmp.Or(l.accounts[to].token, of, chain.Token{Kind: chain.SPL, Address: info.Mint})
	}
	if info.TokenAmount != nil {
		info.Amount, of.Decimals = &info.TokenAmount.Amount, &info.TokenAmount.Decimals
	}
	if info.Amount == nil {
		return t, false
	}
	l.balance(from).Sub(l.balance(from), &info.Amount.Int)
	l.balance(to).Add(l.balance(to), &info.Amount.Int)
	return chain.Transfer{Asset: of.Of(&info.Amount.Int), From: l.owner(from), To: l.owner(to)}, true
}

// handOver gives an account a new owner, which moves all that is in it.
func (l *ledger) handOver(account, to string) (chain.Transfer, bool) {
	t := chain.Transfer{Asset: l.accounts[account].token.Of(l.balance(account)), From: l.owner(account), To: to}
	l.handed[account] = to
	return t, l.balance(account).Sign() > 0 && t.From != to
}
