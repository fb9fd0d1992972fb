// Command faulty is a plugin that uses no SDK. It has the one fault that its
// setting names, and passes every case if that is none.
package main

import (
	"bytes"
	"fmt"
	"os"
	"time"

	"github.com/hubbub/hubbub/protocol/contract"
)

// link is a call's way to the host.
type link interface {
	send(*contract.HostCall)
	// receive reports false if the call was cancelled.
	receive() bool
}

func has(call *contract.Call, fault string) bool {
	return bytes.Contains(call.Settings, []byte(`"`+fault+`"`))
}

func answer(call *contract.Call, host link) *contract.Result {
	encoded, _ := call.MarshalVT()
	known, _ := (&contract.Call{Name: call.Name, Work: call.Work, Settings: call.Settings, Deadline: call.Deadline}).MarshalVT()
	_, isTool := call.Work.(*contract.Call_Arguments)
	switch {
	case has(call, "strict") && len(encoded) > len(known), has(call, "small") && len(encoded) > 4<<20:
		return failure("cannot decode that")
	case call.GetDescribe() != nil:
		return &contract.Result{Value: &contract.Result_Description{Description: describe(call)}}
	case isTool && (call.Name == "look" || has(call, "nameless")):
		return look(call, host)
	case call.GetTurn() != nil && call.Name == "talk":
		host.send(&contract.HostCall{Request: &contract.HostCall_Say{Say: "Hello."}})
		if has(call, "shout") {
			return &contract.Result{Value: &contract.Result_Reply{Reply: &contract.Message{Type: "shout"}}}
		}
		return &contract.Result{Value: &contract.Result_Reply{Reply: new(contract.Message)}}
	case call.GetSummarize() != nil && (call.Name == "sum" || has(call, "kindless") && call.Name == "look"):
		if has(call, "first") {
			_ = call.GetSummarize().Messages[0]
		}
		return &contract.Result{Value: &contract.Result_Summary{Summary: "Little."}}
	case call.GetWatch() != nil && call.Name == "watch":
		for host.receive() || has(call, "sleepless") {
			time.Sleep(time.Millisecond)
		}
		return new(contract.Result)
	case call.Work == nil && has(call, "silent"):
		return new(contract.Result)
	}
	return failure("no such part")
}

func describe(call *contract.Call) *contract.Description {
	tool := &contract.Part{Name: "look", Schema: `{"type": "object", "properties": {"key": {"type": "string"}}, "required": ["key"]}`}
	d := &contract.Description{
		Tools:       []*contract.Part{tool},
		Agents:      []*contract.Part{{Name: "talk", Schema: `{"type": "object"}`}},
		Summarizers: []*contract.Part{{Name: "sum"}},
	}
	if watches || has(call, "watching") {
		d.Watchers = []*contract.Part{{Name: "watch"}}
	}
	switch {
	case has(call, "spaced"):
		tool.Name = "look up"
	case has(call, "twins"):
		tool.Name = "sum"
	case has(call, "array"):
		tool.Schema = `{"type": "array"}`
	case has(call, "fickle"):
		tool.Description = fmt.Sprint(time.Now().UnixNano())
	}
	return d
}

func look(call *contract.Call, host link) *contract.Result {
	get := func(id uint64) { host.send(&contract.HostCall{Id: id, Request: &contract.HostCall_Get{Get: "key"}}) }
	switch {
	case has(call, "prose"):
		return &contract.Result{Value: &contract.Result_Output{Output: []byte("Hello")}}
	case has(call, "summary"):
		return &contract.Result{Value: &contract.Result_Summary{Summary: "Hello"}}
	case has(call, "trusting") && !bytes.HasSuffix(call.GetArguments(), []byte("}")):
		panic("bad arguments")
	case has(call, "say"):
		host.send(&contract.HostCall{Request: &contract.HostCall_Say{Say: "Hello"}})
	case has(call, "numbered"):
		host.send(&contract.HostCall{Id: 9, Request: &contract.HostCall_Log{Log: "Hello"}})
	case has(call, "unnumbered"):
		get(0)
	case has(call, "reused"):
		get(1)
	case has(call, "eager"):
		host.receive()
	case has(call, "greedy"):
		for id := range uint64(contract.MaxOverlap) {
			get(id + 2)
		}
	}
	for has(call, "spin") {
	}
	get(1)
	for host.receive() && has(call, "flood") {
		get(1)
	}
	if has(call, "proud") {
		os.Exit(3)
	}
	return &contract.Result{Value: &contract.Result_Output{Output: []byte("null")}}
}

func failure(text string) *contract.Result {
	return &contract.Result{Value: &contract.Result_Error{Error: text}}
}
