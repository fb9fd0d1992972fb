package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
)

// subject makes what a $name stands for. Most are new, or in the state that a write needs.
func (e *errand) subject(name string) string {
	for _, find := range []func(string) string{e.text, e.work, e.conversation, e.paper, e.access, e.file} {
		if value := find(name); value != "" {
			return value
		}
	}
	e.fail(fmt.Errorf("no fact or subject is named %s", name))
	return ""
}

// pushed is 20 KB, as the inside of a JSON string.
var pushed = sync.OnceValue(func() string { return strings.ReplaceAll(prose(0), "\n", `\n`) })

func (e *errand) text(name string) string {
	n, _ := strconv.Atoi(e.values["n"])
	switch name {
	case "words":
		return strings.Join(sentence(n, 4, 15), " ")
	case "query": // It is among the commonest, so that every home has it.
		return word(uint64(n % 10))
	case "content":
		return e.expand("$n ") + pushed()
	case "message":
		return e.expand(`{"messageId":"m$n","role":"ROLE_USER","parts":[{"text":"$words"}]}`)
	case "url":
		return e.speaker.URL
	case "modelURL":
		return e.model.URL
	}
	return ""
}

// made does a request that makes something of a name, and gives the name.
func (e *errand) made(name, request string) string {
	e.do(request)
	return e.expand(name)
}

func (e *errand) work(name string) string {
	switch name {
	case "newAgent":
		return e.made("a$n", `POST /api/agents/a$n {"text":"system_prompt: Help."}`)
	case "toldAgent":
		return e.made("$newAgent", `POST /api/chat/stream {"agent":"$newAgent","message":"$words"}`)
	case "newModel":
		return e.made("m$n", `POST /api/models/m$n {"url":"$modelURL","model":"scripted"}`)
	case "newNote":
		return e.do(`POST /api/agents/main/memories {"text":"n$n $words"}`).field("id")
	case "openRun":
		return e.do(`POST /api/chat {"agent":"waiter","message":"$words"}`).field("id")
	case "openTask":
		answer, _ := e.try(e.speaker, call{request: `a2a SendMessage {"message":$message,"configuration":{"returnImmediately":true}}`, options: map[string]string{"agent": "waiter"}})
		return answer.field("result", "task", "id")
	case "openExecution":
		return e.do("POST /api/workflows/gate/run").field("id")
	case "newQuestion":
		return e.await("GET /api/approvals?limit=1", e.expand("$openExecution")).field("id")
	case "failedExecution":
		e.do("POST /api/approvals/$newQuestion/reject")
		return e.await("GET /api/executions/$openExecution", `"failed"`).field("id")
	case "trustedAgent":
		run := e.do(`POST /api/chat {"agent":"asker","message":"$words"}`).field("id")
		return e.made("asker", "POST /api/approvals/"+e.await("GET /api/approvals?limit=1", run).field("id")+`/approve {"always":true}`)
	case "guest": // An agent, once the lounge is free for a session.
		return e.made("a0", "POST /api/lounge/stop")
	case "lastLine": // The cursor before it.
		seq, _ := strconv.Atoi(e.do("GET /api/lounge").field("messages"))
		return strconv.Itoa(seq - 1)
	}
	return ""
}

// talk starts a conversation with the peer, and waits until it is in a state.
func (e *errand) talk(fields, state string) string {
	id := e.do(`POST /api/conversations {"peer":"listener","with":"rep","topic":"Order $n",` + fields + "}").field("id")
	e.await("GET /api/conversations/"+id, `"state":"`+state+`"`)
	return id
}

func (e *errand) conversation(name string) string {
	switch name {
	case "invitation":
		id := e.doOn(e.listener, `POST /api/conversations {"peer":"speaker","agent":"waiter","with":"guarded","topic":"Order $n"}`).field("id")
		e.await("GET /api/conversations?limit=1", id)
		return id
	case "active":
		return e.talk(`"agent":"waiter"`, "active")
	case "paused":
		return e.made("$active", "POST /api/conversations/$active/pause")
	case "takenOver":
		return e.made("$active", "POST /api/conversations/$active/takeover")
	case "pending":
		return e.talk(`"agent":"rep","rounds":1,"approval":true`, "pending_approval")
	case "codersTurn":
		return e.talk(`"agent":"coder"`, "active")
	}
	return ""
}

func (e *errand) push(project, name, text string) {
	content, _ := json.Marshal(text) // It is a string.
	e.do(fmt.Sprintf(`POST /api/documents {"project_id":"%s","doc_id":"%[1]s/%s","content":%s}`, project, name, content))
}

func (e *errand) paper(name string) string {
	switch name {
	case "newProject":
		return e.do(`POST /api/spaces/work/projects {"name":"p$n","type":"development"}`).field("project_id")
	case "author": // A new project, with two documents.
		e.push("$newProject", "api", e.expand("$words"))
		e.push("$newProject", "config/dev", e.expand("$words"))
		return e.expand("$newProject")
	case "drafter": // A new project, whose api has a draft.
		return e.made("$newProject", `POST /api/tools/document_draft/call {"doc_id":"$newProject/api","content":"$words"}`)
	case "sharer":
		return e.made("$author", `POST /api/projects/$author/shares {"peer":"listener"}`)
	case "rule":
		return e.do(`POST /api/projects/$reader/subscriptions {"target_doc_id":"$author/api"}`).field("rule_id")
	case "update": // The laggard's oldest. It is pushed another first, as a small home's would run out.
		e.expand("$author")
		return e.do("GET /api/projects/$laggard/updates").field("update_id")
	case "review":
		e.expand("$author")
		return e.do("GET /api/projects/$laggard/tasks").field("id")
	}
	return ""
}

func (e *errand) access(name string) string {
	switch name {
	case "admin":
		return e.speaker.Token
	case "newToken":
		return e.made("t$n", `POST /api/tokens {"name":"t$n"}`)
	case "newSecret":
		return e.made("KEY_$n", `POST /api/secrets/KEY_$n {"value":"a-secret-of-the-bench-$n"}`)
	case "link":
		_, code, _ := strings.Cut(e.do("POST /api/sign-in-links").field("url"), "=")
		return code
	case "session":
		answer, _ := e.try(e.speaker, call{request: "POST /api/sign-in", options: map[string]string{"token": "$link"}})
		return answer.field("token")
	case "code":
		return e.doOn(e.meetStranger(), "POST /api/peers/invite").field("code")
	case "strangersPort":
		return e.doOn(e.meetStranger(), "GET /api/status").field("quic")
	case "newPeer":
		return e.do(`POST /api/peers/join {"code":"$code","address":"$strangersPort"}`).field("name")
	}
	return ""
}

// meetStranger gives the listener in its place if it cannot start, as the errand then sends nothing more.
func (e *errand) meetStranger() *child {
	if e.stranger == nil {
		err := e.configure("stranger", e.model.URL)
		if err == nil {
			e.stranger, err = e.serve(e.ctx, e.home("stranger"))
		}
		e.fail(err)
	}
	return cmp.Or(e.stranger, e.listener)
}

func (e *errand) file(name string) string {
	switch path := e.home(name); name {
	case "folder":
		e.fail(cmp.Or(os.RemoveAll(path), os.Mkdir(path, 0o700)))
		return path
	case "backup":
		if _, err := os.Stat(path); err != nil {
			e.do("hubbub backup $folder/backup")
			e.fail(os.Rename(e.expand("$folder/backup"), path))
		}
		return path
	case "export":
		return e.made("$folder/export.md", "hubbub conversation export $conversation -o $folder/export.md")
	case "loggedIn":
		e.try(e.speaker, call{request: "hubbub login $url --home $folder", options: map[string]string{"stdin": "$admin"}})
		return e.expand("$folder")
	case "plugin":
		if _, missing := client.Get[any](e.ctx, e.speaker.api(), "/plugins/shouter"); missing != nil {
			_, err := e.speaker.api().Install(e.ctx, e.plugin)
			e.fail(err)
		}
		return "shouter"
	case "topic":
		return e.made("e$n", `POST /api/plugins/$plugin/grant {"events":["e$n"]}`)
	case "consent": // It is asked for a plugin that is not installed.
		e.do("DELETE /api/plugins/$plugin")
		return e.plugin.Consent
	case "pluginFolder":
		e.expand("$consent")
		folder := e.expand("$folder")
		e.fail(cmp.Or(os.WriteFile(filepath.Join(folder, "plugin.yaml"), e.plugin.Manifest, 0o600), os.WriteFile(filepath.Join(folder, "plugin.wasm"), e.plugin.Artifact, 0o600)))
		return folder
	case "pluginForm":
		var form bytes.Buffer
		parts := multipart.NewWriter(&form)
		e.fail(parts.SetBoundary(e.expand("part-$n")))
		for name, content := range map[string][]byte{"manifest": e.plugin.Manifest, "artifact": e.plugin.Artifact} {
			part, _ := parts.CreateFormFile(name, name) // A buffer takes every write.
			_, _ = part.Write(content)
		}
		e.fail(parts.Close())
		return form.String()
	}
	return ""
}
