package rawhost

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/wire"
)

var replyTypes = []string{"", contract.TypeMessage, contract.TypeProposal, contract.TypeDecision, contract.TypeHandoff, contract.TypeClose}

// Kind names the field that a Result has, or is "nothing".
func Kind(result *contract.Result) string {
	switch result.GetValue().(type) {
	case *contract.Result_Error:
		return "error"
	case *contract.Result_Description:
		return "description"
	case *contract.Result_Output:
		return "output"
	case *contract.Result_Reply:
		return "reply"
	case *contract.Result_Summary:
		return "summary"
	}
	return "nothing"
}

// fitting is the Kind with which a call succeeds.
func fitting(call *contract.Call) string {
	switch call.Work.(type) {
	case *contract.Call_Describe:
		return "description"
	case *contract.Call_Arguments:
		return "output"
	case *contract.Call_Turn:
		return "reply"
	case *contract.Call_Summarize:
		return "summary"
	case *contract.Call_Watch:
		return "nothing"
	}
	return "error"
}

func checkResult(call *contract.Call, result *contract.Result) error {
	switch kind, reply := Kind(result), result.GetReply(); {
	case kind != "error" && kind != fitting(call):
		return fmt.Errorf("its Result holds %s, where %s fits (G1)", kind, fitting(call))
	case kind == "output":
		return checkJSON("its output", result.GetOutput())
	case !slices.Contains(replyTypes, reply.GetType()):
		return fmt.Errorf("its reply has the unknown type %.40q (G5)", reply.Type)
	case len(reply.GetData()) > 0:
		return checkJSON("its reply's data", reply.Data)
	}
	return nil
}

func checkHostCall(call *contract.Call, asked *contract.HostCall) error {
	name, _ := request(asked)
	told := slices.Contains([]string{"say", "think", "log", "close"}, name)
	switch {
	case name == "":
		return errors.New("it made a host call that asks for nothing (G2)")
	case told && asked.Id != 0:
		return fmt.Errorf("its %s has the id %d, and not 0 (G2)", name, asked.Id)
	case !told && asked.Id == 0:
		return fmt.Errorf("its %s has the id 0, which gets no reply (G2)", name)
	case call.GetTurn() == nil && slices.Contains([]string{"say", "think", "tool"}, name):
		return fmt.Errorf("it used %s outside an agent's turn (G3)", name)
	case len(asked.GetTool().GetArguments()) > 0:
		return checkJSON("what it gave a tool", asked.GetTool().Arguments)
	case len(asked.GetPublish().GetData()) > 0:
		return checkJSON("its event's data", asked.GetPublish().Data)
	}
	return nil
}

func checkJSON(what string, data []byte) error {
	if !wire.ValidData(data) {
		return fmt.Errorf("%s is not %s (G1): %.80q", what, wire.DataRule, data)
	}
	return nil
}

// request gives a host call's name in plugin.proto, and what it would take to be allowed.
func request(asked *contract.HostCall) (name, needs string) {
	switch asked.Request.(type) {
	case *contract.HostCall_Say:
		return "say", ""
	case *contract.HostCall_Think:
		return "think", ""
	case *contract.HostCall_Log:
		return "log", ""
	case *contract.HostCall_Close:
		return "close", ""
	case *contract.HostCall_Tool:
		return "tool", "a whitelist"
	case *contract.HostCall_Read:
		return "read", "files or http"
	case *contract.HostCall_Open:
		return "open", "files"
	case *contract.HostCall_List:
		return "list", "files"
	case *contract.HostCall_Write:
		return "write", "files"
	case *contract.HostCall_Create:
		return "create", "files"
	case *contract.HostCall_Fetch:
		return "fetch", "http"
	case *contract.HostCall_Dial:
		return "dial", "http"
	case *contract.HostCall_Send:
		return "send", "http"
	case *contract.HostCall_Get:
		return "get", "kv"
	case *contract.HostCall_Put:
		return "put", "kv"
	case *contract.HostCall_Keys:
		return "keys", "kv"
	case *contract.HostCall_Ask:
		return "ask", "model"
	case *contract.HostCall_Publish:
		return "publish", "events"
	}
	return "", ""
}

func denial(asked *contract.HostCall) *contract.HostReply {
	name, needs := request(asked)
	return &contract.HostReply{Id: asked.Id, Error: name + " needs " + needs + ", which is not granted", Cause: "denied"}
}
