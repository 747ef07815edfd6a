package nodepool_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
)

func TestAnEditOfTheRecordSeesWhatAnotherWriterDid(t *testing.T) {
	b := newBed(t, lab.PoolSpec{})
	target := &policy.Target{Policy: b.policy, Digest: "first"}
	ours, theirs := record.NewStore(b.cluster, target), record.NewStore(b.cluster, target)
	they := func(edit func(*record.Record)) {
		_, err := theirs.Update(t.Context(), func(r *record.Record) error { edit(r); return nil })
		require.NoError(t, err)
	}
	they(func(r *record.Record) { r.Target = target.Digest })
	before, err := ours.Edit(t.Context(), func(r *record.Record) { r.MarkUnverified("a") })
	require.NoError(t, err)

	they(func(r *record.Record) { r.MarkUnverified("b") })
	after, err := ours.Edit(t.Context(), func(r *record.Record) { r.MarkUnverified("c") })
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b", "c"}, slices.Sorted(maps.Keys(after.Unverified)))
	assert.Len(t, before.Unverified, 1)

	they(func(r *record.Record) { r.Target = "second" })
	_, err = ours.Edit(t.Context(), func(*record.Record) {})
	assert.ErrorContains(t, err, "has the target second")
}
