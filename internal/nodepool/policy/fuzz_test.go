package policy_test

import (
	"testing"

	"terraform.local/terraform-provider-upgrade/internal/lab/roundtrip"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

func FuzzNodepoolString(f *testing.F) { roundtrip.Fuzz(f, "testdata/nodepool-1.json", policy.Decode) }
