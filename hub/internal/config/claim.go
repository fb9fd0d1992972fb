package config

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// Claim is one process's hold on a home. The system ends it with the process.
type Claim struct {
	home Home
	lock *flock.Flock
}

// Claim makes the home, and takes it unless another hub has it.
func (h Home) Claim() (*Claim, error) {
	if err := h.Make(); err != nil {
		return nil, err
	}
	// URL takes the lock for an instant, and must not be mistaken for a hub.
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	lock := flock.New(h.Path(lockFile))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, refusal.Conflict.Errorf("a hub is already running on %s; stop it, or give this one its own --home", h)
	} else if err != nil {
		return nil, err
	}
	claim := &Claim{home: h, lock: lock}
	return claim, claim.Publish("") // A killed hub leaves its address behind.
}

// Publish tells commands where the hub listens.
func (c *Claim) Publish(url string) error {
	return os.WriteFile(c.home.Path(urlFile), []byte(url), 0o600)
}

// Release lets go of the home.
func (c *Claim) Release() error { return errors.Join(os.Remove(c.home.Path(urlFile)), c.lock.Unlock()) }

// URL gives the address of the hub that runs on the home, or "" if none does.
// It trusts the address only while the home is claimed: another user may have
// taken a dead hub's port, and must not be sent the token.
func (h Home) URL() string {
	url, err := os.ReadFile(h.Path(urlFile))
	if err != nil {
		return ""
	}
	lock := flock.New(h.Path(lockFile))
	if free, err := lock.TryRLock(); free || err != nil {
		_ = lock.Unlock()
		return ""
	}
	return strings.TrimSpace(string(url))
}
