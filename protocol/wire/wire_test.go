package wire_test

import (
	"bufio"
	"bytes"
	"crypto/ed25519"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/protocol/wire"
)

// The vectors were computed from the words of SPEC.md with another language's library.
func TestKeysAndHashesMatchTheVectors(t *testing.T) {
	var v struct {
		Code, PSK  string
		ServerName string `json:"server_name"`
		Inviter    string `json:"inviter_public_key"`
		Joiner     string `json:"joiner_public_key"`
		HubID      string `json:"hub_id_of_inviter_public_key"`
		Chain      []struct{ Body, Hash string }
		Outcome    struct{ Conversation, Summary, Transcript, Digest string }
	}
	text, err := os.ReadFile("../vectors.json")
	if err := errors.Join(err, json.Unmarshal(text, &v)); err != nil {
		t.Fatal(err)
	}
	code, err := wire.ParseCode(v.Code)
	if err != nil {
		t.Fatal(err)
	}
	psk := wire.PSK(code[:])
	public := func(role wire.Role) ed25519.PublicKey { return psk.Key(role).Public().(ed25519.PublicKey) }
	pairs := [][2]string{
		{code.String(), v.Code}, {hex.EncodeToString(psk), v.PSK}, {psk.ServerName(), v.ServerName},
		{hex.EncodeToString(public(wire.Inviter)), v.Inviter}, {hex.EncodeToString(public(wire.Joiner)), v.Joiner},
		{wire.HubID(public(wire.Inviter)), v.HubID},
	}
	at, transcript := &wire.Cursor{}, wire.NewTranscript(v.Outcome.Conversation, public(wire.Inviter), public(wire.Joiner))
	for _, link := range v.Chain {
		entry := at.Next([]byte(link.Body))
		transcript = transcript.With(entry.Body)
		at = &wire.Cursor{Seq: entry.Seq, Hash: entry.Hash}
		pairs = append(pairs, [2]string{hex.EncodeToString(entry.Hash), link.Hash})
	}
	pairs = append(pairs, [2]string{hex.EncodeToString(transcript), v.Outcome.Transcript}, [2]string{hex.EncodeToString(transcript.Outcome(v.Outcome.Summary)), v.Outcome.Digest})
	for _, pair := range pairs {
		if pair[0] != pair[1] {
			t.Errorf("got %s, want %s", pair[0], pair[1])
		}
	}
}

func TestCodeSurvivesHowPeopleTypeIt(t *testing.T) {
	const want = "10AB-CDEF-0123-XYZ1"
	for _, typed := range []string{want, "loab cdef o123 xyzI", " 10abcdef0123xyz1\n", "10AB–CDEF—0123‑XYZ1", "１０ＡＢ－CDEF\u200b-0123-XYZ1"} {
		if code, err := wire.ParseCode(typed); err != nil || code.String() != want {
			t.Errorf("%q: got %v, %v", typed, code, err)
		}
	}
	for typed, complaint := range map[string]string{"10AB-CDEF-0123": "has 12", "10AB-CDEF-0123-XYZU": "'U'", "": "has 0"} {
		if _, err := wire.ParseCode(typed); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("%q: got %v", typed, err)
		}
	}
}

func TestOversizeFrameIsRefusedBeforeItsBytesArrive(t *testing.T) {
	header := binary.AppendUvarint(nil, wire.MaxFrame+1)
	if _, err := wire.ReadFrame(bufio.NewReader(bytes.NewReader(header)), wire.MaxFrame); !errors.Is(err, wire.ErrBadFrame) {
		t.Fatalf("got %v", err)
	}
}

func FuzzParseCode(f *testing.F) {
	f.Add("loab cdef o123 xyzI")
	f.Fuzz(func(t *testing.T, typed string) {
		if code, err := wire.ParseCode(typed); err == nil {
			if again, err := wire.ParseCode(code.String()); err != nil || again != code {
				t.Fatalf("%v became %v, %v", code, again, err)
			}
		}
	})
}

func FuzzReadFrame(f *testing.F) {
	f.Add(wire.AppendFrame(nil, &wire.Frame{Body: &wire.Frame_Entry{Entry: new(wire.Cursor).Next(bytes.Repeat([]byte("x"), 5000))}}))
	f.Add(wire.AppendFrame(nil, &wire.Frame{Body: &wire.Frame_Preview{Preview: &wire.Preview{Pieces: []*wire.Piece{{Text: "a"}}}}}))
	version, _ := (&wire.ShareEvent{Action: &wire.ShareEvent_Version{Version: &wire.SharedVersion{Document: "api", Number: 1}}}).MarshalVT()
	f.Add(wire.AppendFrame(nil, &wire.Frame{Body: &wire.Frame_Entry{Entry: new(wire.Cursor).Next(version)}}))
	f.Add(wire.AppendFrame(nil, &wire.Frame{Body: &wire.Frame_Profile{Profile: &wire.Profile{Agents: []*wire.Agent{{Name: "a", Tags: []string{"t"}}}}}}))
	read := func(b []byte) (*wire.Frame, error) {
		return wire.ReadFrame(bufio.NewReader(bytes.NewReader(b)), wire.MaxFrame)
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		frame, err := read(input)
		if err != nil {
			return
		}
		_, _ = wire.DecodeEvent(frame.GetEntry().GetBody())
		_ = new(wire.ShareEvent).UnmarshalVT(frame.GetEntry().GetBody())
		once := wire.AppendFrame(nil, frame)
		if again, err := read(once); err != nil || !bytes.Equal(once, wire.AppendFrame(nil, again)) {
			t.Fatalf("a frame changed when it was written and read again: %v", err)
		}
	})
}
