package contract

import (
	"crypto/sha256"
	"encoding/hex"
	"runtime"
)

// ManifestFile is the name of the Manifest in a plugin's folder.
const ManifestFile = "plugin.yaml"

// The runtimes that a Manifest can name.
const (
	RuntimeWASM    = "wasm"
	RuntimeProcess = "process"
)

// The values of Manifest.Instance.
const (
	InstanceFresh = "fresh"
	InstanceReuse = "reuse"
)

// The values of Capabilities.Files.
const (
	FilesRead  = "read"
	FilesWrite = "write"
)

// FormatEndpoint, as the format of a setting, says that it is a URL which the plugin is to reach, and which may hold a key.
const FormatEndpoint = "endpoint"

// Placeholder marks where a secret goes in a Slot.
const Placeholder = "{secret}"

// Manifest is a plugin's plugin.yaml.
type Manifest struct {
	Name        string `yaml:"name" json:"name"`
	Version     string `yaml:"version" json:"version"`
	Description string `yaml:"description" json:"description"`
	Contract    int    `yaml:"contract" json:"contract"`
	Runtime     string `yaml:"runtime" json:"runtime"`
	// Instance says whether calls share memory. By default they do in a process, and not in WASM.
	Instance string `yaml:"instance" json:"instance"`
	// Settings has a JSON Schema for each setting. One with no default must be set.
	Settings     map[string]map[string]any `yaml:"settings" json:"settings,omitempty"`
	Capabilities Capabilities              `yaml:"capabilities" json:"capabilities"`
}

// Capabilities are what a plugin asks for. Only a person's grant gives them.
type Capabilities struct {
	// Files is FilesRead or FilesWrite. The person names the folders.
	Files string `yaml:"files" json:"files,omitempty"`
	// HTTP lists hosts: "api.example.com", "localhost:8443", "*.example.com" or "*".
	HTTP []string `yaml:"http" json:"http,omitempty"`
	// KV is the quota of its key-value space, such as "1 MiB".
	KV      string          `yaml:"kv" json:"kv,omitempty"`
	Secrets map[string]Slot `yaml:"secrets" json:"secrets,omitempty"`
	Model   []string        `yaml:"model" json:"model,omitempty"`
	Events  []string        `yaml:"events" json:"events,omitempty"`
}

// Slot says where the hub puts a secret: in requests to Origin, and in one of three places.
type Slot struct {
	Origin string `yaml:"origin" json:"origin" doc:"Such as https://api.example.com"`
	Header string `yaml:"header" json:"header,omitempty" doc:"Such as Authorization: Bearer {secret}"`
	Query  string `yaml:"query" json:"query,omitempty" doc:"The key of a query parameter"`
	Path   string `yaml:"path" json:"path,omitempty" doc:"How the request's path starts, such as /v2/{secret}"`
	// Setting is the hub's to fill in, in place of those.
	Setting string `yaml:"-" json:"setting,omitempty" doc:"The endpoint whose whole URL the secret is"`
}

// Artifact gives the name of the plugin's code in its folder.
func (m *Manifest) Artifact() string {
	switch {
	case m.Runtime == RuntimeWASM:
		return "plugin.wasm"
	case runtime.GOOS == "windows":
		return "plugin.exe"
	}
	return "plugin.bin"
}

// Digest is what a grant is bound to: the SHA-256 of the manifest's SHA-256 and the artifact's.
func Digest(manifest, artifact []byte) string {
	first, second := sha256.Sum256(manifest), sha256.Sum256(artifact)
	both := sha256.Sum256(append(first[:], second[:]...))
	return hex.EncodeToString(both[:])
}
