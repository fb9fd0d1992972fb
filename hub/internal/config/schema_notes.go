package config

import (
	"reflect"

	"github.com/hubbub/hubbub/protocol/contract"
)

// notes add what a Go type cannot say of its keys. A key needs none.
type notes map[reflect.Type]map[string]note

type note struct {
	text     string
	choices  []any
	required bool
}

func keyNotes() notes {
	return notes{
		reflect.TypeFor[Settings](): {
			"name":                 {text: "What peers see. By default the host name."},
			"http":                 {text: "Where the console and the API listen, as HOST:PORT."},
			"plain_http":           {text: "Lets `http` be beyond loopback, on a network that is private."},
			"https":                {text: "A second port with HTTPS: `listen`, and the PEM files `cert` and `key`."},
			"retention":            {text: "How long `runs` and `logs` are kept, as in 90d or forever."},
			"public_url":           {text: "A URL by which others reach the console and the API, as through a proxy."},
			"allowed_origins":      {text: "Other origins whose pages may call the API."},
			"quic":                 {text: "Where peers connect over UDP, as HOST:PORT."},
			"discovery":            {text: "Whether it uses mDNS. A hidden hub only browses.", choices: []any{Visible, Hidden, Off}},
			"discovery_interfaces": {text: "The network interfaces for mDNS. By default all."},
			"ca_file":              {text: "A PEM file of more authorities to trust, in all of the hub's requests."},
			"proxy":                {text: "The URL of a proxy for the hub's requests, except those to this machine."},
			"models":               {text: "Models, by the names that agents use. An agent that names none uses `default`."},
			"mcp_servers":          {text: "MCP servers whose tools agents can be given, each with `command` or `url`."},
		},
		reflect.TypeFor[Model](): {
			"api":        {choices: []any{OpenAI, Anthropic}},
			"model":      {text: "The name by which its server knows it.", required: true},
			"key":        {text: "The name of a secret or an environment variable, never the key itself."},
			"body":       {text: "More fields for each request, such as temperature."},
			"plain_http": {text: "Lets its key go to an http:// URL beyond loopback, on a network that is private."},
			"fallback":   {text: "The model that is asked when this one fails."},
		},
		reflect.TypeFor[Agent](): {
			"name":       {text: "By default the file's name."},
			"model":      {text: "A name under `models` in hubbub.yaml. An agent has this or `plugin`."},
			"plugin":     {text: "The plugin that answers in place of a model."},
			"config":     {text: "Given to its `plugin`."},
			"tools":      {text: "Names or globs. It never has these while it talks to a peer."},
			"unattended": {text: "The tools that it may use without asking."},
			"delegates":  {text: "The agents that it can hand work to."},
			"memory":     {text: "With false it remembers nothing across threads."},
			"never_send": {text: "Strings that the hub keeps from peers and outside agents."},
			"a2a":        {text: "The outside agent that answers, in place of a model."},
			"public":     {text: "Without this block, peers can neither see nor reach the agent."},
		},
		reflect.TypeFor[Outside](): {"url": {required: true}, "secret": {text: "The name of a secret or an environment variable, never the key itself."}},
		reflect.TypeFor[Public](): {
			"a2a":         {text: "Serves it over A2A, to the tokens that name it."},
			"tools":       {text: "The only tools that it has while it talks to a peer."},
			"forbidden":   {text: "Told to the model. The hub does not enforce it."},
			"never_send":  {text: "Strings that the hub keeps from peers and outside agents."},
			"auto_accept": {text: "The peers whose invitations it takes without you."},
		},
		reflect.TypeFor[Review](): {"rubrics": {text: "The criteria for each type of task, or under `default`.", required: true}},
		reflect.TypeFor[Workflow](): {
			"keys":  {text: "A JSON Schema, or {}, for some keys of the whiteboard."},
			"limit": {text: "How many of its steps work at once."},
			"steps": {text: "Each has one of `agent`, `tool`, `conversation` and `approval`."},
		},
		reflect.TypeFor[Trigger](): {"conversation": {choices: []any{"approved"}}},
		reflect.TypeFor[Step](): {
			"id":          {required: true},
			"approval":    {text: "A question that waits for a person."},
			"if_rejected": {choices: []any{"fail", "continue"}},
			"for_each":    {text: "A list, or an expression that gives one."},
			"limit":       {text: "How many items of `for_each` run at once."},
		},
		reflect.TypeFor[Talk](): {"peer": {required: true}, "topic": {required: true}},
		reflect.TypeFor[Loop](): {"max": {text: "The most rounds in all.", required: true}, "at_max": {choices: []any{"fail", "continue"}}},
		reflect.TypeFor[contract.Manifest](): {
			"name":         {required: true},
			"version":      {required: true},
			"contract":     {choices: []any{contract.Version}, required: true},
			"runtime":      {choices: []any{contract.RuntimeWASM, contract.RuntimeProcess}, required: true},
			"instance":     {text: "Whether calls share memory.", choices: []any{contract.InstanceFresh, contract.InstanceReuse}},
			"settings":     {text: "A JSON Schema for each setting. One with no default must be set."},
			"capabilities": {text: "What it asks for. Only a person's grant gives it."},
		},
		reflect.TypeFor[contract.Capabilities](): {
			"files": {choices: []any{contract.FilesRead, contract.FilesWrite}},
			"http":  {text: "Hosts, such as api.example.com, localhost:8443 or *.example.com."},
			"kv":    {text: "The quota of its key-value space, such as 1 MiB."},
		},
	}
}
