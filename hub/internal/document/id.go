package document

import (
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/protocol/wire"
)

// Types are the types of document.
var Types = []string{"requirement", "design", "api", "config", "task", "schema", "runbook", "changelog", "test-plan"}

// ConfigVariants are those of which a config has one.
var ConfigVariants = []string{"dev", "test", "prod"}

// ID is a doc_id: PROJECT_ID/TYPE, or PROJECT_ID/TYPE/VARIANT.
type ID string

// Project gives the id of the project that owns the document.
func (id ID) Project() string {
	project, _, _ := strings.Cut(string(id), "/")
	return project
}

// Name gives TYPE or TYPE/VARIANT.
func (id ID) Name() string {
	_, name, _ := strings.Cut(string(id), "/")
	return name
}

// Type gives the document's type.
func (id ID) Type() string {
	kind, _, _ := strings.Cut(id.Name(), "/")
	return kind
}

func (id ID) variant() *string {
	if _, variant, has := strings.Cut(id.Name(), "/"); has {
		return &variant
	}
	return nil
}

func (id ID) check() error {
	switch variant := id.variant(); {
	case id.Project() == "" || id.Name() == "":
		return InvalidDocID.Errorf("%.200q is not a doc_id; write PROJECT_ID/TYPE or PROJECT_ID/TYPE/VARIANT", id)
	case checkType(id.Type()) != nil:
		return checkType(id.Type())
	case id.Type() == "config" && (variant == nil || !slices.Contains(ConfigVariants, *variant)):
		return InvalidDocID.Errorf("a config needs a variant: config/dev, config/test or config/prod")
	case variant == nil:
	case !wire.ValidName(*variant):
		return InvalidDocID.Errorf("%.80q cannot be a variant: use %s", *variant, config.NameRule)
	case *variant == "versions" || *variant == "diff":
		return InvalidDocID.Errorf("a variant cannot be named %s, which is a path of the API", *variant)
	}
	return nil
}

func checkType(kind string) error {
	if !slices.Contains(Types, kind) {
		return InvalidDocID.Errorf("%.80q is not a type of document%s", kind, refusal.Hint(kind, slices.Values(Types)))
	}
	return nil
}
