package capability

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/protocol/contract"
)

// Grant is what a plugin may touch. It is never changed in place.
type Grant struct {
	Files   []string                 `json:"files,omitempty" doc:"Folders that it may read. A relative one is in the hub's home, and moves with it"`
	Write   []string                 `json:"write,omitempty" doc:"Folders that it may read and write"`
	HTTP    []string                 `json:"http,omitempty" doc:"Hosts"`
	KV      config.Size              `json:"kv,omitempty" doc:"The quota of its key-value space"`
	Secrets map[string]contract.Slot `json:"secrets,omitempty"`
	Model   []string                 `json:"model,omitempty"`
	Events  []string                 `json:"events,omitempty" doc:"Topics"`
	// Unconfined lets a process run on a system that cannot confine it.
	Unconfined bool `json:"unconfined,omitempty"`
}

// Asked is the grant that a checked manifest asks for. Folders are for the person to name.
func Asked(asks contract.Capabilities) Grant {
	grant := Grant{HTTP: asks.HTTP, Secrets: asks.Secrets, Model: asks.Model, Events: asks.Events}
	_ = grant.KV.UnmarshalText([]byte(asks.KV)) // With none asked for, it stays 0.
	return Grant{}.With(grant.withOrigins())
}

// Upgraded applies only the change in what a plugin asks for, so what the person has added, moved or revoked stays so.
func (g Grant) Upgraded(before, after contract.Capabilities) Grant {
	was, is := Asked(before), Asked(after)
	next := g.Beyond(was.Beyond(is)).With(is.Beyond(was))
	if was.KV != 0 && is.KV == 0 {
		next.KV = 0
	} else if g.KV > was.KV { // The person has raised it.
		next.KV = max(g.KV, is.KV)
	}
	for name, old := range was.Secrets {
		slot, asked := is.Secrets[name]
		if granted, has := g.Secrets[name]; !asked {
			delete(next.Secrets, name)
		} else if has && slot != old && slot.Origin == old.Origin {
			slot.Origin = granted.Origin
			next.Secrets[name] = slot
		}
	}
	if before.Files == contract.FilesWrite && after.Files != contract.FilesWrite {
		next = next.With(Grant{Files: next.Write})
		next.Write = nil
	}
	if before.Files != "" && after.Files == "" {
		next.Files, next.Write = nil, nil
	}
	return next
}

// withOrigins adds the hosts that the grant's secrets go to.
func (g Grant) withOrigins() Grant {
	for _, name := range slices.Sorted(maps.Keys(g.Secrets)) {
		origin, _ := config.ParseOrigin(g.Secrets[name].Origin)
		if _, exact := g.reaches(origin); !exact {
			g.HTTP = append(slices.Clip(g.HTTP), origin.Host())
		}
	}
	return g
}

func (g *Grant) lists() []*[]string {
	return []*[]string{&g.Files, &g.Write, &g.HTTP, &g.Model, &g.Events}
}

// With adds more. Its quota and its secrets' slots replace those of g.
func (g Grant) With(more Grant) Grant {
	for i, list := range g.lists() {
		for _, item := range *more.lists()[i] {
			if !slices.Contains(*list, item) {
				*list = append(slices.Clip(*list), item)
			}
		}
	}
	secrets := map[string]contract.Slot{}
	maps.Copy(secrets, g.Secrets)
	maps.Copy(secrets, more.Secrets)
	if g.Secrets = secrets; more.KV != 0 {
		g.KV = more.KV
	}
	g.Unconfined = g.Unconfined || more.Unconfined
	return g
}

// Beyond gives what g has and other has not, or has in another size or slot.
func (g Grant) Beyond(other Grant) Grant {
	for i, list := range g.lists() {
		*list = slices.DeleteFunc(slices.Clone(*list), func(item string) bool { return slices.Contains(*other.lists()[i], item) })
	}
	g.Secrets = maps.Clone(g.Secrets)
	maps.DeleteFunc(g.Secrets, func(name string, slot contract.Slot) bool { return other.Secrets[name] == slot })
	if g.KV == other.KV {
		g.KV = 0
	}
	g.Unconfined = g.Unconfined && !other.Unconfined
	return g
}

// Without takes away less, with its secrets and its quota whatever their slots and its size.
func (g Grant) Without(less Grant) Grant {
	g = g.Beyond(less)
	maps.DeleteFunc(g.Secrets, func(name string, _ contract.Slot) bool { _, named := less.Secrets[name]; return named })
	if less.KV != 0 {
		g.KV = 0
	}
	return g
}

// Each splits the grant into the things that can be revoked alone.
func (g Grant) Each() (parts []Grant) {
	if g.Unconfined {
		parts = append(parts, Grant{Unconfined: true})
	}
	for i, list := range g.lists() {
		for _, item := range *list {
			var part Grant
			*part.lists()[i] = []string{item}
			parts = append(parts, part)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(g.Secrets)) {
		parts = append(parts, Grant{Secrets: map[string]contract.Slot{name: g.Secrets[name]}})
	}
	if g.KV != 0 {
		parts = append(parts, Grant{KV: g.KV})
	}
	return parts
}

// Words says the grant in plain words, a line for each thing that it allows.
func (g Grant) Words() []string {
	lines := []string{}
	say := func(format string, items ...string) {
		for _, item := range items {
			lines = append(lines, fmt.Sprintf(format, item))
		}
	}
	if g.Unconfined {
		lines = append(lines, "run unconfined, with all of your user's access, where the system cannot confine it")
	}
	say("read the files in %s", g.Files...)
	say("read and change the files in %s", g.Write...)
	for _, host := range g.HTTP {
		switch name, _ := splitHost(host); {
		case host == "*":
			lines = append(lines, "send requests to any public host")
		case name[0] == '*':
			say("send requests to public hosts that match %s", host)
		default:
			say("send requests to %s", host)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(g.Secrets)) {
		slot := g.Secrets[name]
		for place, text := range map[string]string{"header": slot.Header, "query key": slot.Query, "path": slot.Path, "URL of its setting": slot.Setting} {
			if text != "" {
				lines = append(lines, fmt.Sprintf("have your secret %s sent to %s, in the %s %q", name, slot.Origin, place, text))
			}
		}
	}
	if g.KV != 0 {
		say("keep up to %s of its own data", g.KV.String())
	}
	say("call your model %s, at your cost", g.Model...)
	say("publish events on the topic %s", g.Events...)
	return lines
}
