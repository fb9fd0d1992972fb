package web3test

import (
	"cmp"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/mr-tron/base58"
)

// The programs' addresses.
const (
	System       = "11111111111111111111111111111111"
	TokenProgram = "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA"
	Token2022    = "TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb"
)

// Object is one of JSON.
type Object = map[string]any

// Key gives the Solana address that a name stands for.
func Key(name string) string {
	sum := sha256.Sum256([]byte(name))
	return base58.Encode(sum[:])
}

// TokenAccount holds an owner's units of a mint.
type TokenAccount struct {
	Address, Owner, Mint, Program, Amount string
	Decimals                              int
}

func (a TokenAccount) amount() Object {
	return Object{"amount": a.Amount, "decimals": a.Decimals, "uiAmount": nil, "uiAmountString": "?"}
}

// Tx is a transaction, of version 0. It names its payer, its token accounts and its others.
type Tx struct {
	Payer        string
	Others       []string
	Accounts     []TokenAccount
	Outer, Inner []Object
	Failed       bool
	// After are the token accounts as it leaves them, if that differs. Gains are in lamports, by account.
	After []TokenAccount
	Gains map[string]int

	signature string
	slot      int
}

// Instruction is one as a node has parsed it.
func Instruction(program, kind string, info Object) Object {
	return Object{"programId": program, "parsed": Object{"type": kind, "info": info}}
}

// Payment moves lamports.
func Payment(from, to string, lamports uint64) Tx {
	return Tx{Payer: from, Others: []string{to}, Outer: []Object{Instruction(System, "transfer", Object{"source": from, "destination": to, "lamports": lamports})}}
}

// TokenPayment moves tokens. As on the real chain, it does not name the owner who gets them.
func TokenPayment(from, to TokenAccount, amount string) Tx {
	return Tx{Payer: from.Owner, Accounts: []TokenAccount{from, to}, Outer: []Object{
		Instruction(cmp.Or(from.Program, TokenProgram), "transfer", Object{"source": from.Address, "destination": to.Address, "amount": amount, "authority": from.Owner}),
	}}
}

// HandOver gives a token account another owner, whom it does not name.
func HandOver(account TokenAccount, to string) Tx {
	after := account
	after.Owner = to
	return Tx{Payer: account.Owner, Accounts: []TokenAccount{account}, After: []TokenAccount{after}, Outer: []Object{
		Instruction(TokenProgram, "setAuthority", Object{"account": account.Address, "authority": account.Owner, "authorityType": "accountOwner", "newAuthority": to}),
	}}
}

func (tx *Tx) keys() []string {
	keys := []string{tx.Payer}
	for _, account := range tx.Accounts {
		keys = append(keys, account.Address)
	}
	return append(keys, tx.Others...)
}

func (tx *Tx) err() any {
	if tx.Failed {
		return Object{"InstructionError": []any{0, Object{"Custom": 1}}}
	}
	return nil
}

// Solana stands in for a public node, with its limits of 100 requests in 10 s, and 40 of one method. All is final at once.
type Solana struct {
	sync.Mutex
	Lamports map[string]uint64
	Tokens   []TokenAccount
	// Accounts are what getMultipleAccounts gives.
	Accounts map[string]Object
	// Fail, unless it is nil, may give an error in place of a method's result.
	Fail func(method string) Object
	// Throttled counts the requests that were past the limits.
	Throttled int
	// Devnet puts it on that network. Pruned is how many of the oldest transactions it no longer has.
	Devnet bool
	Pruned int

	slot    int
	txs     []*Tx
	asked   map[string][]time.Time
	hearers map[string][]chan<- []byte
}

// Add finalizes a transaction in a slot of its own, and gives its signature.
func (s *Solana) Add(tx Tx) string {
	s.Lock()
	defer s.Unlock()
	s.slot += 3
	sum := sha512.Sum512(fmt.Append(nil, s.slot))
	tx.signature, tx.slot = base58.Encode(sum[:]), s.slot
	s.txs = append(s.txs, &tx)
	for _, key := range tx.keys() {
		for _, hearer := range s.hearers[key] {
			hearer <- encode(Object{"jsonrpc": "2.0", "method": "logsNotification", "params": Object{
				"subscription": 1, "result": Object{"context": Object{"slot": s.slot}, "value": Object{"signature": tx.signature, "err": tx.err(), "logs": []string{}}},
			}})
		}
	}
	return tx.signature
}

func encode(v any) []byte {
	text, _ := json.Marshal(v)
	return text
}

// allows counts a request.
func (s *Solana) allows(method string) bool {
	if s.asked == nil {
		s.asked = map[string][]time.Time{}
	}
	for _, name := range []string{"", method} {
		s.asked[name] = append(slices.DeleteFunc(s.asked[name], func(at time.Time) bool { return time.Since(at) > 10*time.Second }), time.Now())
	}
	if len(s.asked[""]) > 100 || len(s.asked[method]) > 40 {
		s.Throttled++
		return false
	}
	return true
}

type request struct {
	ID     any
	Method string
	Params []json.RawMessage
}

func (r request) param(i int, into any) {
	if i < len(r.Params) {
		_ = json.Unmarshal(r.Params[i], into)
	}
}

// Socket serves logsSubscribe, which takes one address, until done.
func (s *Solana) Socket(done <-chan struct{}, receive <-chan []byte, send chan<- []byte) {
	defer func() { s.Lock(); s.hearers = nil; s.Unlock() }()
	for {
		var r request
		var filter struct{ Mentions [1]string }
		select {
		case text := <-receive:
			_ = json.Unmarshal(text, &r)
		case <-done:
			return
		}
		s.Lock()
		if r.param(0, &filter); s.allows(r.Method) && r.Method == "logsSubscribe" {
			if s.hearers == nil {
				s.hearers = map[string][]chan<- []byte{}
			}
			s.hearers[filter.Mentions[0]] = append(s.hearers[filter.Mentions[0]], send)
		}
		s.Unlock()
		send <- encode(Object{"jsonrpc": "2.0", "id": r.ID, "result": 1})
	}
}

func (s *Solana) ServeHTTP(w http.ResponseWriter, asked *http.Request) {
	var r request
	_ = json.NewDecoder(asked.Body).Decode(&r)
	s.Lock()
	defer s.Unlock()
	var result any
	var failure Object
	if !s.allows(r.Method) {
		w.Header().Set("Retry-After", "10")
		w.WriteHeader(http.StatusTooManyRequests)
		failure = Object{"code": 429, "message": "Too many requests for a specific RPC call"}
	} else if s.Fail != nil {
		failure = s.Fail(r.Method)
	}
	if failure == nil {
		result, failure = s.answer(r)
	}
	if failure != nil {
		_, _ = w.Write(encode(Object{"jsonrpc": "2.0", "id": r.ID, "error": failure}))
	} else {
		_, _ = w.Write(encode(Object{"jsonrpc": "2.0", "id": r.ID, "result": result}))
	}
}

func (s *Solana) answer(r request) (result any, failure Object) {
	var first string
	var options struct {
		Limit                          int
		Before, ProgramID              string
		MaxSupportedTransactionVersion *int
	}
	r.param(0, &first)
	r.param(1, &options)
	list := []any{}
	valued := func(value any) Object { return Object{"context": Object{"slot": s.slot}, "value": value} }
	switch r.Method {
	case "getSlot":
		return s.slot, nil
	case "getGenesisHash":
		if s.Devnet {
			return "EtWTRABZaYq6iMfeYKouRu166VU2xqa1wcaWoxPkrZBG", nil
		}
		return "5eykt4UsFv8P8NJdTREpY1vzqKqZKvdpKuc147dw2N9d", nil
	case "getFirstAvailableBlock":
		if s.Pruned > 0 {
			return s.txs[s.Pruned-1].slot + 1, nil
		}
		return 0, nil
	case "getBalance":
		return valued(s.Lamports[first]), nil
	case "getMultipleAccounts":
		var keys []string
		r.param(0, &keys)
		for _, key := range keys {
			list = append(list, s.Accounts[key])
		}
		return valued(list), nil
	case "getTokenAccountsByOwner":
		for _, a := range s.Tokens {
			if a.Owner == first && cmp.Or(a.Program, TokenProgram) == options.ProgramID {
				info := Object{"mint": a.Mint, "owner": a.Owner, "state": "initialized", "tokenAmount": a.amount()}
				list = append(list, Object{"pubkey": a.Address, "account": Object{"owner": options.ProgramID, "data": Object{"parsed": Object{"type": "account", "info": info}}}})
			}
		}
		return valued(list), nil
	case "getSignaturesForAddress":
		for _, tx := range slices.Backward(s.txs[s.Pruned:]) {
			if options.Before == "" && len(list) < min(cmp.Or(options.Limit, 1000), 1000) && slices.Contains(tx.keys(), first) {
				list = append(list, Object{"signature": tx.signature, "slot": tx.slot, "err": tx.err(), "memo": nil, "confirmationStatus": "finalized"})
			} else if tx.signature == options.Before {
				options.Before = ""
			}
		}
		return list, nil
	case "getTransaction":
		if at := slices.IndexFunc(s.txs, func(tx *Tx) bool { return tx.signature == first }); at < s.Pruned {
			return nil, nil
		} else if options.MaxSupportedTransactionVersion != nil {
			return s.txs[at].parsed(), nil
		}
		return nil, Object{"code": -32015, "message": "Transaction version (0) is not supported by the requesting client"}
	}
	return nil, Object{"code": -32601, "message": "Method not found"}
}

func (tx *Tx) parsed() Object {
	const rich = 1_000_000_000_000
	var keys []Object
	var before, after []int
	for _, key := range tx.keys() {
		keys, before, after = append(keys, Object{"pubkey": key, "source": "lookupTable"}), append(before, rich), append(after, rich+tx.Gains[key])
	}
	left := tx.After
	if left == nil {
		left = tx.Accounts
	}
	return Object{
		"slot": tx.slot, "blockTime": 1_800_000_000, "version": 0,
		"transaction": Object{"signatures": []string{tx.signature}, "message": Object{"accountKeys": keys, "instructions": tx.Outer}},
		"meta": Object{
			"err": tx.err(), "fee": 5000, "preBalances": before, "postBalances": after,
			"preTokenBalances": tokenBalances(tx.Accounts), "postTokenBalances": tokenBalances(left),
			"innerInstructions": []Object{{"index": 0, "instructions": tx.Inner}},
		},
	}
}

func tokenBalances(accounts []TokenAccount) (balances []Object) {
	for i, a := range accounts {
		balances = append(balances, Object{"accountIndex": i + 1, "mint": a.Mint, "owner": a.Owner, "uiTokenAmount": a.amount()})
	}
	return balances
}
