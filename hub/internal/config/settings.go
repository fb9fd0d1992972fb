package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/hubbub/hubbub/protocol/wire"
)

// Settings is hubbub.yaml.
type Settings struct {
	Source         Source               `yaml:"-"`
	Name           string               `yaml:"name"`
	HTTP           string               `yaml:"http"`
	PlainHTTP      bool                 `yaml:"plain_http"`
	HTTPS          HTTPS                `yaml:"https"`
	PublicURL      string               `yaml:"public_url"`
	AllowedOrigins []string             `yaml:"allowed_origins"`
	QUIC           string               `yaml:"quic"`
	Discovery      string               `yaml:"discovery"`
	Interfaces     []string             `yaml:"discovery_interfaces"`
	CAFile         string               `yaml:"ca_file"`
	Proxy          string               `yaml:"proxy"`
	Models         map[string]Model     `yaml:"models"`
	MCPServers     map[string]MCPServer `yaml:"mcp_servers"`
	Summarizer     Summarizer           `yaml:"summarizer"`
	Memory         Memory               `yaml:"memory"`
	Lounge         Lounge               `yaml:"lounge"`
	Notify         Notify               `yaml:"notify"`
	Retention      Retention            `yaml:"retention"`
	Limits         Limits               `yaml:"limits"`
}

// The values of Settings.Discovery.
const (
	Visible = "visible"
	Hidden  = "hidden"
	Off     = "off"
)

// DefaultPort serves HTTP over TCP, and peers over UDP.
const DefaultPort = "10086"

// Summarizer says what writes a conversation's summary: the model if one is
// named and answers, and otherwise the plugin.
type Summarizer struct {
	Model  string `yaml:"model"`
	Plugin string `yaml:"plugin"`
}

// Lounge says how the agents talk among themselves.
type Lounge struct {
	// Enabled lets them answer each other with nobody asking.
	Enabled bool `yaml:"enabled"`
	// Host is the agent that is in every session.
	Host        string `yaml:"host"`
	DailyTokens int    `yaml:"daily_tokens"`
}

// Notify says how the person is told of what waits in the inbox.
type Notify struct {
	Desktop bool   `yaml:"desktop"`
	Webhook string `yaml:"webhook"`
}

// Limits are the stated limits.
type Limits struct {
	Message           Size     `yaml:"message"`
	Attachments       Size     `yaml:"attachments"`
	Document          Size     `yaml:"document"`
	Rounds            int      `yaml:"rounds"`
	PeerConversations int      `yaml:"peer_conversations"`
	PeerStorage       Size     `yaml:"peer_storage"`
	PeerTokens        int      `yaml:"peer_tokens"`
	Requests          int      `yaml:"requests"`
	ModelCalls        int      `yaml:"model_calls"`
	Tokens            int      `yaml:"tokens"`
	ToolCalls         int      `yaml:"tool_calls"`
	Depth             int      `yaml:"depth"`
	RunTime           Duration `yaml:"run_time"`
	ToolData          Size     `yaml:"tool_data"`
	ToolTime          Duration `yaml:"tool_time"`
	PluginMemory      Size     `yaml:"plugin_memory"`
	PluginCalls       int      `yaml:"plugin_calls"`
	PluginResponse    Size     `yaml:"plugin_response"`
	PluginEvents      Size     `yaml:"plugin_events"`
	PluginSize        Size     `yaml:"plugin_size"`
}

// MaxDocument is the most that Limits.Document can be.
const MaxDocument = 16 << 20

// MaxPluginSize is the most that Limits.PluginSize can be.
const MaxPluginSize = 256 << 20

func parseSettings(content []byte) (*Settings, error) {
	s := &Settings{Notify: Notify{Desktop: true}, Limits: Limits{
		Message: 1 << 20, Attachments: 4 << 20, Document: MaxDocument, Rounds: 10,
		PeerConversations: 1000, PeerStorage: 1 << 30, PeerTokens: 5_000_000, Requests: 200,
		ModelCalls: 50, Tokens: 1_000_000, ToolCalls: 500, Depth: 4, RunTime: Duration(30 * time.Minute),
		ToolData: 4 << 20, ToolTime: Duration(30 * time.Second),
		PluginMemory: 128 << 20, PluginCalls: 16, PluginResponse: 16 << 20, PluginEvents: 64 << 20, PluginSize: 64 << 20,
	}}
	s.Memory = Memory{RecallTokens: 1500, ReflectEvery: Duration(6 * time.Hour)}
	s.Retention = defaultRetention
	s.Lounge = Lounge{Host: "main", DailyTokens: 200_000}
	source, err := Decode(SettingsFile, content, s)
	if err != nil {
		return nil, err
	}
	host, _ := os.Hostname()
	host, _, _ = strings.Cut(host, ".")
	s.Source = source
	s.Name = cmp.Or(s.Name, wire.Name(host), "hub")
	s.HTTP = cmp.Or(s.HTTP, "127.0.0.1:"+DefaultPort)
	s.QUIC = cmp.Or(s.QUIC, ":"+DefaultPort)
	s.Discovery = cmp.Or(strings.ToLower(s.Discovery), Visible)
	s.Summarizer.Plugin = cmp.Or(s.Summarizer.Plugin, "digest")
	return s, s.check()
}

func (s *Settings) check() error {
	faults := []error{
		s.Source.checkName("name", s.Name),
		s.Source.checkAddress("http", s.HTTP),
		s.Source.checkAddress("quic", s.QUIC),
		s.Source.checkChoice("discovery", s.Discovery, Visible, Hidden, Off),
		s.HTTPS.check(s.Source),
		s.Limits.check(s.Source),
		s.checkMCPServers(),
		s.settleModels(),
	}
	if s.PublicURL != "" {
		faults = append(faults, s.Source.checkURL("public_url", s.PublicURL))
	}
	if s.Proxy != "" {
		faults = append(faults, s.Source.checkURL("proxy", s.Proxy))
	}
	if s.Notify.Webhook != "" {
		faults = append(faults, s.Source.checkURL("notify.webhook", s.Notify.Webhook))
	}
	for i, origin := range s.AllowedOrigins {
		faults = append(faults, s.Source.checkURL("allowed_origins."+strconv.Itoa(i), origin))
	}
	return cmp.Or(append(faults, s.checkNamesModel("summarizer.model", s.Summarizer.Model), s.checkMemory(),
		checkRange(s.Source, "lounge.daily_tokens", s.Lounge.DailyTokens, 1, many))...)
}

func (s *Settings) checkNamesModel(path, name string) error {
	if _, err := s.Model(name); name != "" && err != nil {
		return s.Source.Errorf(path, "%v", err)
	}
	return nil
}

const many = 1_000_000_000

func (l Limits) check(source Source) error {
	return cmp.Or(
		checkRange(source, "limits.message", l.Message, wire.MinMessageLimit, wire.MaxMessageLimit),
		checkRange(source, "limits.rounds", l.Rounds, 1, wire.MaxRounds),
		checkRange(source, "limits.peer_conversations", l.PeerConversations, 1, wire.MaxStreams),
		checkRange(source, "limits.attachments", l.Attachments, 1<<10, wire.MaxAttached),
		checkRange(source, "limits.document", l.Document, 1<<10, MaxDocument),
		checkRange(source, "limits.peer_tokens", l.PeerTokens, 1, many),
		checkRange(source, "limits.requests", l.Requests, 1, 1_000_000),
		checkRange(source, "limits.model_calls", l.ModelCalls, 1, many),
		checkRange(source, "limits.tokens", l.Tokens, 1, many),
		checkRange(source, "limits.tool_calls", l.ToolCalls, 1, many),
		checkRange(source, "limits.depth", l.Depth, 1, 100),
		checkRange(source, "limits.tool_data", l.ToolData, 1<<10, 16<<20),
		checkRange(source, "limits.plugin_memory", l.PluginMemory, 16<<20, 4<<30),
		checkRange(source, "limits.plugin_calls", l.PluginCalls, 1, 10_000),
		checkRange(source, "limits.plugin_response", l.PluginResponse, 1<<10, 32<<20),
		checkRange(source, "limits.plugin_size", l.PluginSize, 1<<10, MaxPluginSize),
	)
}

// ListenError explains why the address under a key could not be bound.
func (s *Settings) ListenError(key, address string, err error) error {
	if cause, ok := errors.AsType[*os.SyscallError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot listen on %s: %w; stop what holds it, or set another `%s:` in %s", address, err, key, SettingsFile)
}
