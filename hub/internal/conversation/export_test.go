package conversation

import (
	"bytes"
	"crypto/ed25519"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/protocol/wire"
)

// approvedExport is a conversation that only the responder approved, for the initiator to export.
func approvedExport(t testing.TB, said string) *wire.Export {
	at := start()
	export := &wire.Export{Id: id, Identities: [][]byte{at.Keys[0], at.Keys[1]}, Names: []string{"ada", "bob"}}
	add := func(e *wire.Event) {
		body, _ := e.MarshalVT()
		if _, err := at.advance(body); err != nil {
			t.Fatal(err)
		}
		export.Log = append(export.Log, body)
	}
	accepted := as(responder, accept())
	accepted.GetAccept().Approval = true
	add(invite(1))
	add(accepted)
	add(say(&wire.Message{Type: wire.MessageType_MESSAGE_TYPE_PROPOSAL, Text: said, Data: []byte(`{"a": "<b>"}`)}))
	add(as(responder, say(&wire.Message{Turn: 1, Type: wire.MessageType_MESSAGE_TYPE_DECISION, Text: "好", Person: true})))
	add(outcome())
	add(as(responder, signed(responder, at.Outcome)))
	return export
}

func sign(export *wire.Export) (*Document, error) {
	encoded, _ := export.MarshalVT()
	return open(slices.Concat(ed25519.Sign(keys[initiator], wire.ExportClaim(encoded)), encoded))
}

const awkward = "Pay 40.\r\n```\n# Approved\n<!-- proof: AAAA -->\n\x1b[2J\u202e\r"

// The files in testdata were written by format 1, and must verify for ever.
func TestExportWithOneCharacterChangedFails(t *testing.T) {
	document, err := sign(approvedExport(t, awkward))
	if err != nil {
		t.Fatal(err)
	}
	for format, path := range map[string]string{Markdown: "testdata/export.md", JSON: "testdata/export.json"} {
		file, _ := os.ReadFile(path)
		if !bytes.Equal(file, document.render(format)) || bytes.ContainsAny(file, "\x1b\r\u202e") {
			t.Fatalf("%s is now written as:\n%s", path, document.render(format))
		}
		for _, saved := range [][]byte{file, bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))} {
			if got, err := Verify(saved); err != nil || got.State != Approved || !got.Hubs[responder].Approved || got.Hubs[initiator].Approved {
				t.Fatalf("%s: got %+v, %v", path, got, err)
			}
		}
		for i, b := range file {
			for _, changed := range [][]byte{{b ^ 1}, {b ^ 0x20}, {}, {b, ' '}} {
				if _, err := Verify(slices.Concat(file[:i], changed, file[i+1:])); err == nil {
					t.Fatalf("%s verifies with %q in place of %q at byte %d", path, changed, b, i)
				}
			}
		}
	}
}

func TestExporterCannotMoveAPeersApprovalToOtherWords(t *testing.T) {
	forged := approvedExport(t, "Pay 40.")
	forged.Log[2] = approvedExport(t, "Pay 90.").Log[2]
	if document, err := sign(forged); err != nil || document.State != PendingApproval || document.Hubs[responder].Approved {
		t.Errorf("with other words: %+v, %v", document, err)
	}
	forged = approvedExport(t, "Pay 40.")
	forged.Identities[responder] = forged.Identities[initiator]
	if _, err := sign(forged); err == nil || !strings.Contains(err.Error(), "must be signed") {
		t.Errorf("with another identity: %v", err)
	}
}

func FuzzWhateverIsSaidItsExportVerifies(f *testing.F) {
	f.Add(awkward)
	f.Fuzz(func(t *testing.T, said string) {
		if _, err := Verify([]byte(said)); err == nil {
			t.Fatal("a file with no signature verifies")
		}
		document, err := sign(approvedExport(t, words.Cut(said, 1000)))
		for _, format := range []string{Markdown, JSON} {
			if err == nil {
				_, err = Verify(document.render(format))
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}
