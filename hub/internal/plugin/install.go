package plugin

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/protocol/contract"
)

const maxDescription = 1 << 20

// Upload is a plugin that is offered for installing.
type Upload struct {
	Manifest, Artifact []byte
	// Consent is the digest of a plugin whose asks the person has accepted.
	Consent    string
	Unconfined bool
}

// Offer is the answer to an Upload.
type Offer struct {
	Plugin
	Installed bool     `json:"installed" doc:"If not, it needs consent: offer it again with its digest"`
	Replaces  string   `json:"replaces,omitempty" doc:"The version that was installed before"`
	Asks      []string `json:"asks" doc:"What it asks for that was not accepted before, in plain words"`
}

// Install installs or upgrades a plugin, unless that needs a consent that the upload lacks.
// It first runs the plugin with no grant, to learn what it supplies.
func (h *Host) Install(ctx context.Context, who auth.Caller, upload Upload) (offer Offer, err error) {
	if err := who.May(auth.Admin); err != nil {
		return offer, err
	}
	next, err := h.parse(upload)
	if err != nil {
		return offer, err
	}
	_, before, log := h.predecessor(next.Name)
	if before.Name != "" && before.Bundled() {
		return offer, refusal.Conflict.Errorf("a bundled plugin is named %s; give this one another name", next.Name)
	}
	next.Grant.Unconfined = next.Grant.Unconfined || before.Grant.Unconfined
	if next.Grant.Unconfined && !before.Grant.Unconfined && !confined() && upload.Consent != next.Digest { // Here, even to ask it is to trust it.
		return Offer{Plugin: next.Plugin, Replaces: before.Version, Asks: next.asks()}, nil
	}
	stage, err := h.stage()
	if err != nil {
		return offer, err
	}
	defer os.RemoveAll(stage)
	staged := newFolder(stage, &next.Plugin)
	if err := staged.write(upload); err != nil {
		return offer, err
	}
	if next.Parts, err = h.describe(ctx, next, stage, log); err != nil {
		return offer, err
	}

	h.changing.Lock() // Only now, as compiling is slow and a revocation must not wait for it.
	defer h.changing.Unlock()
	old, before, _ := h.predecessor(next.Name)
	if err := h.Catalog().clash(&next.Plugin); err != nil {
		return offer, err
	}
	next.Space, next.Values = before.Space, before.Values
	next.Grant = before.Grant.Upgraded(before.Capabilities, next.Capabilities).With(capability.Grant{Unconfined: upload.Unconfined && next.Grant.Unconfined})
	accepted := before.asks()
	offer = Offer{Plugin: next.Plugin, Replaces: before.Version}
	offer.Asks = slices.DeleteFunc(next.asks(), func(line string) bool { return slices.Contains(accepted, line) })
	if upload.Consent != next.Digest && (old == nil || len(offer.Asks) > 0) {
		return offer, nil
	}
	l, err := h.replace(who, old, next, staged, log)
	if err == nil {
		offer.Plugin, offer.Installed = h.view(l), true
	}
	return offer, err
}

// predecessor gives the plugin that has a name or, with nil, what a first install starts from.
func (h *Host) predecessor(name string) (*loaded, record, *logbook) {
	if old, err := h.named(name); err == nil {
		return old, old.now().record, old.log
	}
	return nil, record{Space: store.NewID()}, newLogbook(h.log, name)
}

func (h *Host) parse(upload Upload) (r record, err error) {
	manifest, err := config.ParseManifest(contract.ManifestFile, upload.Manifest)
	if err != nil {
		return r, err
	}
	if most := h.hub.Config.Refresh().Limits.PluginSize; len(upload.Artifact) > int(most) {
		return r, refusal.TooLarge.Errorf("%s is over %s (limits.plugin_size)", manifest.Artifact(), most)
	}
	r.Manifest, r.Digest = *manifest, contract.Digest(upload.Manifest, upload.Artifact)
	r.Grant.Unconfined = upload.Unconfined && r.Runtime == contract.RuntimeProcess
	return r, r.checkSettings()
}

func (h *Host) stage() (string, error) {
	if err := os.MkdirAll(h.hub.Home.Path(config.PluginsDir), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(h.hub.Home.Path(config.PluginsDir), stagePrefix)
}

func (h *Host) describe(ctx context.Context, r record, dir string, log *logbook) ([]Part, error) {
	l := h.load(r, dir, log)
	defer l.close()
	if err := l.trusted(); err != nil {
		return nil, refusal.Forbidden.Errorf("plugin %s: %v", r.Name, err)
	}
	if err := l.runtime.Prepare(ctx); err != nil {
		return nil, l.blame(ctx, err)
	}
	ctx, cancel := tool.Deadline(ctx, "plugin "+r.Name, h.hub.Config.Now().Limits)
	defer cancel()
	result, err := l.answer(ctx, &contract.Call{Work: &contract.Call_Describe{Describe: &contract.Describe{}}}, h.hub.Session(ctx, &l.holder))
	if err != nil {
		return nil, err
	} else if result.SizeVT() > maxDescription {
		return nil, refusal.TooLarge.Errorf("plugin %s: its descriptions and schemas are over %s", r.Name, config.Size(maxDescription))
	}
	r.Parts = partsOf(result.GetDescription())
	return r.Parts, l.blame(ctx, r.checkParts())
}

// replace commits the record last. Until then the old files wait aside, from where a failure, or the next start, puts them back.
func (h *Host) replace(who auth.Caller, old *loaded, next record, staged *folder, log *logbook) (_ *loaded, err error) {
	dir := h.hub.Home.Path(config.PluginsDir, next.Name)
	h.moving.Lock()
	if old != nil {
		err = old.folder.moveTo(old.folder.aside())
	}
	if err == nil {
		err = staged.moveTo(dir)
	}
	if err == nil {
		err = h.save(who, next, "install", append([]string{next.Version + " " + next.Digest}, next.asks()...)...)
	}
	if err != nil {
		defer h.moving.Unlock()
		if old != nil {
			err = errors.Join(err, old.folder.putBack())
		}
		return nil, err
	}
	l := h.load(next, dir, log)
	h.swap(next.Name, l)
	h.moving.Unlock()
	if old != nil {
		_ = os.RemoveAll(old.folder.aside()) // If that fails, the next start tries again.
		h.retire(old, func() {})
	}
	h.startWatchers(l)
	return l, nil
}
