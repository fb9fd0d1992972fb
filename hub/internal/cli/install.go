package cli

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/cli/author"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/protocol/contract"
)

const unconfinedUsage = "let a process plugin run on a system that cannot confine it"

func (a *app) pluginInstall() *cobra.Command {
	var yes, unconfined bool
	cmd := command("install [DIR]", "Install or upgrade a built plugin, once you accept what it asks for", 0, 1, func(ctx context.Context, args []string) error {
		return a.install(ctx, append(args, ".")[0], yes, unconfined)
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "accept what it asks for")
	cmd.Flags().BoolVar(&unconfined, "unconfined", false, unconfinedUsage)
	return cmd
}

// install reads the files once, so that what a person accepts is what is installed.
func (a *app) install(ctx context.Context, dir string, yes, unconfined bool) error {
	upload, err := a.readPlugin(dir)
	if err != nil {
		return err
	}
	digest := contract.Digest(upload.Manifest, upload.Artifact)
	if upload.Unconfined = unconfined; yes {
		upload.Consent = digest
	}
	var (
		offer   plugin.Offer
		secrets []auth.Secret
	)
	send := func() error { // A home that no hub runs on is not held while the person thinks.
		return a.withBrief(ctx, func(hub client.Client) (err error) {
			if offer, err = hub.Install(ctx, upload); err == nil {
				secrets, err = client.Get[[]auth.Secret](ctx, hub, "/secrets")
			}
			return err
		})
	}
	if err := send(); err != nil {
		return err
	}
	if !offer.Installed || len(offer.Asks) > 0 {
		a.introduce(a.progress, offer.Plugin)
		asks := "It asks to"
		if offer.Replaces != "" {
			asks = "Beyond what you accepted for " + offer.Replaces + ", it asks to"
		}
		a.progress.list(asks, offer.Asks, "It asks for nothing.")
	}
	if !offer.Installed {
		if !interactive() {
			return refusal.Forbidden.Errorf("%s was not installed; to accept that, run this again with --yes", offer.Name)
		} else if !a.answers(ctx, false, "Install it?") {
			return refusal.Forbidden.Errorf("%s was not installed", offer.Name)
		}
		upload.Consent = digest
		if err := send(); err != nil {
			return err
		}
	}
	defer a.nextSteps(offer.Plugin, secrets)
	return a.print(offer, func() {
		a.out.printf("Installed %s %s, with the digest %.12s.\n", offer.Name, offer.Version, offer.Digest)
	})
}

// readPlugin takes a plugin's folder, or one of its files.
func (a *app) readPlugin(dir string) (upload plugin.Upload, err error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	path := filepath.Join(dir, contract.ManifestFile)
	if upload.Manifest, err = readBytes(path, config.MaxManifest); errors.Is(err, fs.ErrNotExist) {
		return upload, refusal.NotFound.Errorf("%s is not a plugin's folder, as it has no %s", dir, contract.ManifestFile)
	} else if err != nil {
		return upload, err
	}
	manifest, err := config.ParseManifest(path, upload.Manifest)
	if err != nil {
		return upload, err
	}
	artifact := filepath.Join(dir, manifest.Artifact())
	if source := author.Unbuilt(artifact); source != "" {
		a.progress.printf("%s has changed since the last build; run `hubbub plugin build` to have that change.\n", source)
	}
	if upload.Artifact, err = readBytes(artifact, config.MaxPluginSize); errors.Is(err, fs.ErrNotExist) {
		err = refusal.NotFound.Errorf("%s has no %s; make it with `hubbub plugin build %[1]s`", dir, manifest.Artifact())
	}
	return upload, err
}

// nextSteps says what a plugin still needs from the person.
func (a *app) nextSteps(p plugin.Plugin, secrets []auth.Secret) {
	if p.Capabilities.Files != "" && len(p.Grant.Files)+len(p.Grant.Write) == 0 {
		flag := map[string]string{contract.FilesRead: "--files", contract.FilesWrite: "--write"}[p.Capabilities.Files]
		a.progress.printf("Give it a folder with `hubbub plugin grant %s %s DIR`.\n", p.Name, flag)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Grant.Secrets)) {
		if !slices.ContainsFunc(secrets, func(set auth.Secret) bool { return set.Name == name }) {
			a.progress.printf("Give it its secret with `hubbub secret set %s`.\n", name)
		}
	}
	if p.Problem != "" {
		a.progress.printf("It cannot run yet: %s\n", words.OneLine(p.Problem))
	}
}
