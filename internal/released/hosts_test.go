package released_test

import (
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/configlab"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
)

const lastMigration = configlab.NewVersion + "/10_unlink"

func TestHosts(t *testing.T) {
	eachMoment(t, "hosts", []moment{
		atRest,
		// Only the stored result of the command says that the second host has its new version.
		{name: "install-killed", killAt: "after job install", skip: 1},
		{name: "migration-killed", killAt: "before job migration", skip: 1},
	}, func(c *chain) { newHosts(c).test() })
}

func TestSlowHosts(t *testing.T) {
	lab.Slow(t)
	eachMoment(t, "hosts", []moment{
		{name: "migration-failed", failing: lastMigration},
	}, func(c *chain) { newHosts(c).test() })
}

// hostsTarget is what a chain leaves on hosts and in their directory.
type hostsTarget struct {
	// Running has the version of each host whose service is up.
	Running map[string]string `json:"running"`
	// Files also has the lab's logs of the service's calls, and of the migrations that ran.
	Files tree `json:"files"`
}

// sshLogin is an entry of the provider's ssh.hosts.
type sshLogin struct {
	Address    string `json:"address"`
	User       string `json:"user"`
	PrivateKey string `json:"private_key"`
	HostKey    string `json:"host_key"`
}

// route leads a host's connections past the injector.
func (c *chain) route(address string, to sshd.Login) sshLogin {
	proxy := c.injector.StartSSHProxy(c.t, address, to)
	return sshLogin{proxy.Address, to.User, to.PrivateKeyPEM, proxy.HostKey}
}

// hosts is a service around a config directory.
type hosts struct {
	*chain
	lab  *configlab.Lab
	disk disk
	ids  identities
	// configDir and backupDir are on disk.
	configDir, backupDir string
}

// hostsSettings is var.lab.
type hostsSettings struct {
	Logins        map[string]sshLogin `json:"logins"`
	ConfigDir     string              `json:"config_dir"`
	MigrationsDir string              `json:"migrations_dir"`
	BackupDir     string              `json:"backup_dir"`
}

func newHosts(c *chain) *hosts {
	l := configlab.New(c.t)
	settings := hostsSettings{map[string]sshLogin{}, l.ConfigDir, l.MigrationsDir, l.BackupDir}
	for _, h := range l.Hosts {
		settings.Logins[h.Name] = c.route(h.Address, sshd.Login{User: h.User, PrivateKeyPEM: h.ClientKey.Private, HostKey: h.HostKeys["ed25519"]})
	}
	open(c, settings)
	return &hosts{c, l, localDisk(c.t, l.Dir), identities{"lab": l.Dir}, filepath.Base(l.ConfigDir), filepath.Base(l.BackupDir)}
}

func (h *hosts) test() {
	if recording() {
		h.record()
		return
	}
	before := h.load()
	h.finish()
	after := h.capture()

	for _, machine := range h.lab.Hosts {
		calls := path.Join("hosts", machine.Name, "calls")
		assert.Equal(h.t, configlab.NewVersion, after.Running[machine.Name], machine.Name)
		assert.Equal(h.t, 1, strings.Count(after.Files[calls].Text, "install"), "the installs on %s, by both providers", machine.Name)
		if before.Running[machine.Name] == configlab.NewVersion {
			assert.Equal(h.t, before.Files[calls].Text, after.Files[calls].Text, "%s was finished", machine.Name)
		}
	}
	down, err := configlab.MostDown(h.lab.Journal())
	require.NoError(h.t, err)
	assert.LessOrEqual(h.t, down, 1)
	for name := range after.Files {
		assert.NotRegexp(h.t, `/records/[^.]|/\.terraform-provider-upgrade/`, name, "a record or a lease is left")
	}
	h.assertMigrated(after.Files)
	require.NotEmpty(h.t, before.Files.below(h.backupDir))
	assert.Subset(h.t, after.Files, before.Files.below(h.backupDir), "no backup is taken again")
	if !h.moment.halfDone() {
		assert.Equal(h.t, before.Files.below(h.configDir), after.Files.below(h.configDir))
	}
}

func (h *hosts) assertMigrated(files tree) {
	ran := []string{configlab.NewVersion + "/2_link", lastMigration}
	if h.moment.failing != "" {
		ran = append(ran, h.moment.failing)
	}
	assert.Equal(h.t, ran, strings.Fields(files["ran"].Text))
	assert.Equal(h.t, "kept\n", files[h.configDir+"/objects/value"].Text)
	var system struct {
		Directory struct {
			Layout  string `json:"config_dir_version"`
			Phase   string `json:"phase"`
			History struct {
				Successes []json.RawMessage `json:"successful_upgrades"`
			} `json:"upgrade_history"`
		} `json:"config_directory"`
	}
	require.NoError(h.t, json.Unmarshal([]byte(files[h.configDir+"/system.json"].Text), &system))
	assert.Equal(h.t, configlab.NewVersion, system.Directory.Layout)
	assert.Equal(h.t, "CONFIG_DIR_UNLOCKED", system.Directory.Phase)
	assert.Len(h.t, system.Directory.History.Successes, 1)
}

func (h *hosts) record() {
	h.disk.run("echo kept >" + shellescape.Quote(h.configDir+"/items/value"))
	h.apply("-var=release=" + configlab.OldVersion)
	if h.moment.failing != "" {
		require.NoError(h.t, h.lab.WriteMigration(h.moment.failing, "echo out-of-order >&2; exit 1"))
	}
	h.applyUntilMoment()
	save(h.chain, h.ids, h.capture())
}

func (h *hosts) capture() hostsTarget {
	target := hostsTarget{Running: map[string]string{}, Files: h.disk.read(h.configDir, h.backupDir, "ran")}
	for _, machine := range h.lab.Hosts {
		home := path.Join("hosts", machine.Name)
		maps.Copy(target.Files, h.disk.read(home+"/terraform-provider-upgrade", home+"/installed", home+"/calls"))
		if version, err := machine.Service(h.t.Context(), "version"); err == nil {
			target.Running[machine.Name] = version
		}
	}
	return target
}

func (h *hosts) load() hostsTarget {
	target := saved[hostsTarget](h.chain, h.ids)
	for _, machine := range h.lab.Hosts {
		if version, up := target.Running[machine.Name]; up {
			require.NoError(h.t, machine.Restart(h.t.Context(), version))
		}
	}
	// A host that is down goes last, so that the journal never shows two.
	for _, machine := range h.lab.Hosts {
		if _, up := target.Running[machine.Name]; !up {
			_, err := machine.Service(h.t.Context(), "stop")
			require.NoError(h.t, err)
		}
	}
	h.disk.run("rm -r hosts/*/calls " + shellescape.Quote(h.configDir))
	h.disk.write(target.Files)
	h.loadState(h.ids)
	return target
}
