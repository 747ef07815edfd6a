package controlplane

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
)

func release(t *testing.T, text string) kubeversion.Release {
	t.Helper()
	parsed, err := kubeversion.Parse(text)
	require.NoError(t, err)
	return parsed
}

func TestHops(t *testing.T) {
	// A host is its release, or "OLDEST/NEWEST" of its components, and then ">HOP" if it is in flight.
	for name, c := range map[string]struct{ hosts, via, target, want string }{
		"at the target":          {"1.34.3 1.34.3", "1.33.4", "1.34.3", ""},
		"a patch":                {"1.34.1 1.34.3", "", "v1.34.3", "1.34.3"},
		"via in any order":       {"1.31.0", "1.33.4 1.30.1 V1.32.3 1.35.0", "1.34.3", "1.32.3, then 1.33.4, then 1.34.3"},
		"a hop half done":        {"1.33.4 1.32.3/1.33.4>1.33.4 1.32.3", "1.33.4", "1.34.3", "1.33.4, then 1.34.3"},
		"its last host in hand":  {"1.33.4 1.33.4>1.33.4", "", "1.34.3", "1.33.4, then 1.34.3"},
		"the next hop begun":     {"1.33.4>1.34.3 1.33.4", "", "1.34.3", "1.34.3"},
		"taken back in time":     {"1.33.4>1.34.3 1.33.4", "", "1.33.4", "1.33.4"},
		"taken back too late":    {"1.33.4/1.34.3>1.34.3 1.33.4", "", "1.33.4", "Cannot downgrade Kubernetes: h runs 1.34.3"},
		"an older patch":         {"1.34.3", "", "1.34.1", "Cannot downgrade Kubernetes"},
		"hops missing":           {"1.31.0", "", "1.34.3", "Kubernetes cannot skip a minor: the way from 1.31.0 to 1.34.3 passes through 1.32, 1.33"},
		"via behind a host":      {"1.33.5 1.32.3", "1.33.4", "1.34.3", "Invalid via: it has 1.33.4, and h runs 1.33.5 already"},
		"two minors apart":       {"1.34.3 1.32.3", "1.33.4", "1.34.3", "The control plane is more than one minor apart"},
		"two releases for a hop": {"1.32.3", "1.33.4 1.33.5", "1.34.3", "Invalid via: it has both"},
	} {
		t.Run(name, func(t *testing.T) {
			var hosts []position
			for text := range strings.FieldsSeq(c.hosts) {
				text, hop, inFlight := strings.Cut(text, ">")
				components := strings.Split(text, "/")
				p := position{host: "h", oldest: release(t, components[0]), newest: release(t, components[len(components)-1])}
				if inFlight {
					p.inFlight = new(release(t, hop))
				}
				hosts = append(hosts, p)
			}
			r, err := Spec{TargetVersion: c.target, Via: strings.Fields(c.via)}.route()
			var hops []kubeversion.Release
			if err == nil {
				hops, err = r.hops(hosts)
			}
			if c.want == "" || c.want[0] == '1' {
				require.NoError(t, err)
				assert.Equal(t, c.want, joinHops(hops))
			} else {
				assert.ErrorContains(t, err, c.want)
			}
		})
	}
}

func TestAnExcludedHostMayFallOneMinorBehind(t *testing.T) {
	r := route{target: release(t, "1.34.3")}
	require.NoError(t, r.checkLeftBehind(map[string]kubeversion.Release{"cp5": release(t, "1.33.4")}))
	assert.ErrorContains(t, r.checkLeftBehind(map[string]kubeversion.Release{"cp5": release(t, "1.32.3")}), "cp5 would fall too far behind")
}

func TestBadInputNamesItsAttribute(t *testing.T) {
	err := Spec{
		Fleet: host.Fleet{Hosts: map[string]host.Entry{"cp1": {}}}, TargetVersion: "1.34", BackupDir: "~/backups",
		Kubeadm:  Kubeadm{Patches: "patches", IgnoredChecks: []string{"a,b"}},
		Commands: Commands{Leave: &host.Spec{Run: "true"}, Upgrade: &host.Spec{Run: "true"}},
	}.Validate()
	for _, attribute := range []string{"target_version", "backup_dir", "kubeadm.patches", "kubeadm.ignore_preflight_errors", "kubeadm", "commands.rejoin"} {
		assert.ErrorContains(t, err, "Invalid "+attribute+":")
	}
}

func TestQuorumCountsAMemberThatHasNoNodeAndNoLearner(t *testing.T) {
	quorum, err := readQuorum(`{"members": [
		{"ID": 1, "name": "cp1", "clientURLs": ["https://a"]}, {"ID": 2, "name": "cp1", "clientURLs": ["https://gone"]},
		{"ID": 18446744073709551615}, {"ID": 4, "name": "cp4", "clientURLs": ["https://d"], "isLearner": true}]}
		[{"endpoint": "https://a", "health": true}, {"endpoint": "https://gone", "health": false}]`, nil)
	require.NoError(t, err)
	assert.Equal(t, kubeversion.Quorum{"cp1": true, "cp1 (2)": false, "member ffffffffffffffff": false}, quorum)

	_, err = readQuorum(`{"members": []}`, nil)
	assert.ErrorContains(t, err, "cannot be read")
}
