package kubeversion_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
)

func TestVendorsSpellingsAreRead(t *testing.T) {
	for text, want := range map[string]string{
		"v1.31.4-eks-a1b2c3": "1.31.4", "v1.33.4+k3s1": "1.33.4", "v1.33.4+rke2r1": "1.33.4", "1.32.2-gke.1182003": "1.32.2",
		"v1.30.1+vmware.1-fips.1": "1.30.1", "v1.30.1_vmware.1": "1.30.1", " V1.34.3\r\n": "1.34.3", "1.34": "1.34.0", "1:1.34.3-1.1": "1.34.3",
	} {
		release, err := kubeversion.Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, release.String(), text)
	}
	for _, text := range []string{"", "latest", "1", "2.0.0", "34.3", "1.99999999"} {
		_, err := kubeversion.Parse(text)
		assert.ErrorContains(t, err, "is not a version of Kubernetes", text)
	}
}

func TestOnlyAStableReleaseWithItsPatchCanBeInstalled(t *testing.T) {
	for _, text := range []string{"1.34.3", " V1.34.3 ", "1.34.3-1.1", "1.34.3-150500.1.1"} {
		release, err := kubeversion.ParseExact(text)
		require.NoError(t, err, text)
		assert.Equal(t, kubeversion.Release{Minor: 34, Patch: 3}, release)
	}
	for _, text := range []string{"1.34", "1.34.x", "1.35.0-rc.1", "1.34.3; reboot", "v1.33.4+k3s1"} {
		_, err := kubeversion.ParseExact(text)
		assert.ErrorContains(t, err, "is not one stable release", text)
	}
}

func TestImageTag(t *testing.T) {
	assert.Equal(t, "v1.34.3", kubeversion.ImageTag("mirror:5000/k8s/kube-apiserver:v1.34.3@sha256:ab"))
	assert.Empty(t, kubeversion.ImageTag("mirror:5000/kube-apiserver@sha256:ab"))
}

func TestOldestKubelet(t *testing.T) {
	for server, oldest := range map[int]int{34: 31, 29: 26, 28: 25, 27: 25, 26: 24, 24: 22} {
		assert.Equal(t, oldest, kubeversion.OldestKubelet(server), server)
	}
}

func TestEtcdSparesAMemberOnlyWithAQuorumLeft(t *testing.T) {
	// A capital is a member that is down. "a" is the one to be taken.
	for members, spares := range map[string]bool{
		"a": true, "ab": true, "aB": false, "abc": true, "abC": false, "Abc": true, "ABc": false, "ABC": false, "A": true,
		"abcD": false, "abcd": true, "abcdE": true, "abcDE": false,
	} {
		quorum := kubeversion.Quorum{}
		for _, letter := range members {
			quorum[string(letter|0x20)] = letter >= 'a'
		}
		assert.Equal(t, spares, quorum.Obstacle("a") == "", members)
	}
}
