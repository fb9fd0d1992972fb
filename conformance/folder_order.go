package conformance

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/hubbub/hubbub/protocol/contract"
)

// order is the calls that a step asks for.
type order struct {
	To        string  // kinds of part, or "nobody". It is every part if empty.
	Work      string  // "other" or "unknown". It is the part's own if empty.
	Arguments *string // in place of a sample
	Optional  bool    // The sample has the optional properties too.
	Empty     bool    // Nothing has been said.
	Pad       int     // bytes that mean nothing
	Unknown   bool    // The call has fields from a later contract.
	Hold      bool
	Copies    int
	Needs     string // what some call must come to, lest the case prove nothing: "denial", or a kind of Result
}

// targets gives a Skip if the plugin has no such part.
func (f *folder) targets(ctx context.Context, o order) ([]pluginPart, error) {
	parts, err := f.parts(ctx)
	if err != nil {
		return nil, err
	} else if o.To == "nobody" {
		return []pluginPart{{kind: "unknown part", name: "nobody-" + randomID()}}, nil
	}
	kinds := partKinds
	if o.To != "" {
		kinds = strings.Fields(o.To)
	}
	parts = slices.DeleteFunc(parts, func(p pluginPart) bool { return !slices.Contains(kinds, p.kind) })
	if len(parts) == 0 {
		return nil, Skip("it has no " + strings.Join(kinds, " or "))
	}
	return parts, nil
}

// works names each kind of work by the kind of part that does it.
func (o order) works(part pluginPart) []string {
	switch o.Work {
	case "":
		return []string{part.kind}
	case "other":
		return slices.DeleteFunc(slices.Clone(partKinds), func(kind string) bool { return kind == part.kind })
	}
	return []string{o.Work}
}

func (o order) call(part pluginPart, work string) (*contract.Call, error) {
	padding := bytes.Repeat([]byte(" "), o.Pad)
	arguments := sampleOf(part.schema, o.Optional)
	if o.Arguments != nil {
		arguments = []byte(*o.Arguments)
	}
	call := &contract.Call{Name: part.name}
	var inner interface{ UnmarshalVT([]byte) error } = call
	switch work {
	case "describe":
		describe := new(contract.Describe)
		call.Work, inner = &contract.Call_Describe{Describe: describe}, describe
	case "tool":
		call.Work = &contract.Call_Arguments{Arguments: append(arguments, padding...)}
	case "agent":
		turn := &contract.Turn{Config: arguments, Transcript: o.transcript(padding), Round: 1, Rounds: 3}
		call.Work, inner = &contract.Call_Turn{Turn: turn}, turn
	case "summarizer":
		transcript := o.transcript(padding)
		call.Work, inner = &contract.Call_Summarize{Summarize: transcript}, transcript
	case "watcher":
		watch := new(contract.Watch)
		call.Work, inner = &contract.Call_Watch{Watch: watch}, watch
	}
	if !o.Unknown {
		return call, nil
	}
	// A message keeps the unknown fields that it decodes, and encodes them again.
	if err := inner.UnmarshalVT(laterFields(nil)); err != nil {
		return nil, err
	}
	return call, call.UnmarshalVT(laterFields(padding))
}

func (o order) transcript(padding []byte) *contract.Transcript {
	if o.Empty {
		return new(contract.Transcript)
	}
	return &contract.Transcript{Topic: "Bolts", Goal: "Agree on a price.", Messages: []*contract.Message{{
		Origin: contract.OriginPeer, From: "peer", Type: contract.TypeMessage,
		Text: "What do 100 bolts cost? 一百个螺栓多少钱？", Data: append([]byte("{}"), padding...),
	}}}
}

// laterFields has one field of each wire type.
func laterFields(content []byte) (fields []byte) {
	fields = protowire.AppendVarint(protowire.AppendTag(fields, 1000, protowire.VarintType), 1<<40)
	fields = protowire.AppendFixed64(protowire.AppendTag(fields, 1001, protowire.Fixed64Type), 1)
	fields = protowire.AppendFixed32(protowire.AppendTag(fields, 1002, protowire.Fixed32Type), 1)
	return protowire.AppendBytes(protowire.AppendTag(fields, 1003, protowire.BytesType), content)
}
