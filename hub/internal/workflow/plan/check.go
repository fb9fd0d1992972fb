package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// Checks finds all that is wrong in a home's files, with these plugins.
func Checks(catalog plugin.Catalog) config.Checks {
	checks := agent.Checks(catalog)
	checks.Workflow = func(w *config.Workflow, files *config.Config) error {
		p, err := Compile(w)
		for i := 0; err == nil && i < len(p.Steps); i++ {
			err = p.checkNames(p.Steps[i], catalog, files)
		}
		return err
	}
	return checks
}

func (p *Plan) checkNames(s *Step, catalog plugin.Catalog, files *config.Config) error {
	checkTool := func(key, name string) error {
		// These are a part of an agent's turn.
		known := slices.DeleteFunc(slices.Concat(catalog.Names(plugin.Tool), tool.BuiltIn), func(name string) bool { return name == tool.Task || name == tool.Todos })
		if strings.ContainsAny(name, `*?[\`) {
			return p.errorf(s, key, "name one tool, with no glob")
		} else if _, err := (tool.Whitelist{name}).Check(known, files.ToolPrefixes()); err != nil {
			return p.errorf(s, key, "%v", err)
		}
		return nil
	}
	switch s.Kind {
	case Agent:
		named, err := agent.Find(files, s.Agent)
		if err != nil {
			return p.errorf(s, Agent, "%v", err)
		}
		for i, name := range s.Tools {
			if err := checkTool("tools."+strconv.Itoa(i), name); err != nil {
				return err
			} else if !tool.Whitelist(named.Tools).Allows(name) {
				return p.errorf(s, "tools."+strconv.Itoa(i), "%s does not have %s; add it to `tools:` in %s", named.Name, name, named.Source.File)
			}
		}
	case Tool:
		return cmp.Or(checkTool(Tool, s.Tool), p.checkArguments(s, catalog))
	case Conversation:
		if name := s.Conversation.Agent; name != "" {
			named, err := files.Agent(name)
			if err == nil {
				err = named.MustBePublic()
			}
			if err != nil {
				return p.errorf(s, "conversation.agent", "%v", err)
			}
		}
	}
	return nil
}

// checkArguments can check only their names, since their values are not known yet.
func (p *Plan) checkArguments(s *Step, catalog plugin.Catalog) error {
	_, part := catalog.Supplier(s.Tool)
	schema, err := tool.ParseSchema(part.Schema)
	if err != nil { // It is no plugin's.
		return nil
	}
	if key, err := schema.CheckKeys(s.Arguments); err != nil {
		return p.errorf(s, "arguments."+key, "the arguments of %s: %v", s.Tool, err)
	}
	return nil
}

func (p *Plan) checkTriggers() error {
	for i, t := range p.Triggers {
		path := "triggers." + strconv.Itoa(i)
		kinds := slices.DeleteFunc([]string{"cron", "webhook", "document", "conversation", "event"}, func(kind string) bool { return !p.Source.Has(path + "." + kind) })
		fail := func(key, format string, args ...any) error { return p.Source.Errorf(path+"."+key, format, args...) }
		if len(kinds) != 1 {
			return p.Source.Errorf(path, "a trigger has exactly one of `cron:`, `webhook:`, `document:`, `conversation:` and `event:`")
		}
		switch kind := kinds[0]; {
		case t.Timezone != "" && kind != "cron":
			return fail("timezone", "`timezone:` is for a trigger with `cron:`")
		case kind == "cron":
			if _, err := schedule.ParseCron("@daily", t.Timezone); err != nil {
				return fail("timezone", "%v", err)
			} else if _, err := schedule.ParseCron(t.Cron, t.Timezone); err != nil {
				return fail(kind, "%v", err)
			}
		case kind == "webhook" && !t.Webhook:
			return fail(kind, "this trigger would never fire; write `webhook: true`, or remove it")
		case kind == "document" && t.Document == nil:
			return fail(kind, "`document:` is empty; write `document: {}` for every document, or one like {type: api}")
		case kind == "document" && t.Document.Type != "" && !slices.Contains(document.Types, strings.ToLower(t.Document.Type)):
			return fail("document.type", "%q is not a type of document%s", t.Document.Type, refusal.Hint(t.Document.Type, slices.Values(document.Types)))
		case kind == "conversation" && !strings.EqualFold(t.Conversation, "approved"):
			return fail(kind, "a conversation starts a workflow only when it is approved; write `conversation: approved`")
		case kind == "event" && t.Event == "":
			return fail(kind, "`event:` needs a plugin's topic, or WORKFLOW.EVENT")
		}
		if slices.ContainsFunc(p.Triggers[:i], func(earlier config.Trigger) bool { return Identity(earlier) == Identity(t) }) {
			return p.Source.Errorf(path, "an earlier trigger is the same, and one event starts one execution")
		}
	}
	return nil
}

// Identity says what a trigger waits for.
func Identity(t config.Trigger) string { return string(store.JSON(t)) }
