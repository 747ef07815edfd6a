package policy

import (
	"crypto/sha256"
	"fmt"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Target is a valid policy, with what follows from it.
type Target struct {
	Policy
	// Config is every requirement, merged.
	Config nodeconfig.Config
	// PoolID is the policy's ID, which marks what is the pool's.
	PoolID string
	// Digest is that of the `nodepool` string. The pool's record holds the last that a strategy set.
	Digest string
}

// Parse reads a `nodepool` string.
func Parse(encoded string) (*Target, error) {
	p, err := Decode(encoded)
	if err != nil {
		return nil, err
	}
	config, err := nodeconfig.Merge(p.Requirements)
	return &Target{Policy: p, Config: config, PoolID: p.ID(), Digest: fmt.Sprintf("%x", sha256.Sum256([]byte(encoded)))}, err
}

// CannotRoll is the failure of a roll that could not finish.
func (t *Target) CannotRoll(cause error, remedy string) error {
	return &step.Failure{Summary: "Pool " + t.Name + " cannot be rolled", Cause: cause, Remedy: remedy}
}

// CannotReplace is the failure of a replacement that could not finish.
func (t *Target) CannotReplace(cause error, remedy string) error {
	return &step.Failure{Summary: "Pool " + t.Name + " cannot be replaced", Cause: cause, Remedy: remedy}
}
