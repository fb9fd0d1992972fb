package chainwatch

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hubbub/hubbub/wasm-tools/web3/web3test"
)

var ada = web3test.Key("ada")

// onSolana runs a test on a simulated clock. Each run is one start of a watcher that already knows ada.
func onSolana(t *testing.T, test func(t *testing.T, node *web3test.Solana, w *watcher, run func())) {
	synctest.Test(t, func(t *testing.T) {
		node := new(web3test.Solana)
		w := newWatcher(t, node, "solana,"+ada, nil)
		run := func() {
			stop := w.start()
			time.Sleep(time.Minute)
			stop()
		}
		run()
		test(t, node, w, run)
	})
}

func TestATokenAccountThatIsHandedOverIsATransfer(t *testing.T) {
	onSolana(t, func(_ *testing.T, node *web3test.Solana, w *watcher, run func()) {
		taken, given := tokens("taken", ada), tokens("given", stranger)
		taken.Amount, given.Amount = "900", "5"
		node.Add(web3test.TokenPayment(tokens("theirs", stranger), taken, "7"))
		node.Add(web3test.HandOver(taken, stranger))
		node.Add(web3test.HandOver(given, ada))
		node.Tokens = []web3test.TokenAccount{tokens("given", ada)}
		run()
		w.has("in spl 7", "out spl 900", "in spl 5")
	})
}

func TestWhatTheNodeHadPrunedIsPublishedOnceANodeHasIt(t *testing.T) {
	onSolana(t, func(_ *testing.T, node *web3test.Solana, w *watcher, run func()) {
		node.Add(web3test.Payment(ada, stranger, 1))
		node.Add(web3test.Payment(ada, stranger, 2))
		node.Pruned = 1
		run()
		w.has("out native 2")
		node.Pruned = 0
		run()
		w.has("out native 1")
	})
}

func TestADevnetIsNotWatchedAndMovesNoCursor(t *testing.T) {
	onSolana(t, func(_ *testing.T, node *web3test.Solana, w *watcher, run func()) {
		node.Add(web3test.Payment(stranger, ada, 1))
		node.Devnet = true
		run()
		w.has()
		node.Devnet = false
		run()
		w.has("in native 1")
	})
}

func TestTheLastGoodListOutlivesARestartButNotItsFile(t *testing.T) {
	onSolana(t, func(_ *testing.T, node *web3test.Solana, w *watcher, run func()) {
		w.edit("solana,not yet typed")
		node.Add(web3test.Payment(stranger, ada, 1))
		run()
		w.has("in native 1")

		w.edit(deleted)
		node.Add(web3test.Payment(stranger, ada, 2))
		run()
		w.has()
	})
}

// repeated does the same so many times, in one transaction.
func repeated(tx web3test.Tx, times int) web3test.Tx {
	tx.Outer = slices.Repeat(tx.Outer, times)
	return tx
}

func TestSpamIsRationedAndRealTransfersAreNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node, closed := new(web3test.Solana), make(chan struct{})
		defer close(closed)
		w := newWatcher(t, node, "solana,"+ada, map[string]any{"poll_seconds": 3600})
		w.Socket = func(_ string, receive <-chan []byte, send chan<- []byte) { node.Socket(closed, receive, send) } // So each is read twice.
		defer w.start()()
		spam := func(mint, times int) {
			from, to := tokens("theirs", stranger), tokens("ours", ada)
			from.Mint = web3test.Key(fmt.Sprint("spam ", mint))
			to.Mint = from.Mint
			tx := repeated(web3test.TokenPayment(from, to, "1"), times)
			tx.Others = []string{ada}
			node.Add(tx)
			time.Sleep(61 * time.Minute)
		}
		time.Sleep(time.Minute)
		node.Add(repeated(web3test.Payment(stranger, ada, 1), tokenRation+1))
		spam(0, 600)
		spam(0, 600)
		w.has(slices.Concat(slices.Repeat([]string{"in native 1"}, tokenRation), slices.Repeat([]string{"in spl 1"}, tokenRation))...)

		for mint := range 4 {
			spam(1+mint, tokenRation-1)
		}
		w.has(slices.Repeat([]string{"in spl 1"}, chainRation-2*tokenRation)...)
		node.Add(web3test.Payment(ada, stranger, 1))
		node.Add(web3test.Payment(stranger, ada, 1_000_000))
		spam(9, 1)
		if w.has("out native 1", "in native 1000000"); !slices.Equal(w.mutes, []string{"token", "token", "chain"}) {
			t.Errorf("the events have muted %q", w.mutes)
		}

		time.Sleep(time.Until(time.Now().Truncate(24 * time.Hour).Add(24 * time.Hour)))
		spam(0, 1)
		w.has("in spl 1")
	})
}
