package resilience_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab/configlab"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
)

// sshSettings is var.lab of the chains on hosts.
type sshSettings struct {
	Logins        map[string]login `json:"logins"`
	ConfigDir     string           `json:"config_dir,omitempty"`
	MigrationsDir string           `json:"migrations_dir,omitempty"`
	BackupDir     string           `json:"backup_dir,omitempty"`
}

type login struct {
	Address string `json:"address"`
	User    string `json:"user"`
	HostKey string `json:"host_key"`
}

// route leads a host's connections through a proxy.
func (c *chain) route(settings *sshSettings, name, address string, to sshd.Login) {
	proxy := c.StartSSHProxy(c.t, address, to)
	keys := map[string]string{}
	if settings.Logins == nil {
		settings.Logins = map[string]login{}
	} else {
		require.NoError(c.t, json.Unmarshal([]byte(c.variables["keys"]), &keys))
	}
	settings.Logins[name], keys[name] = login{proxy.Address, to.User, proxy.HostKey}, to.PrivateKeyPEM
	encoded, err := json.Marshal(keys)
	require.NoError(c.t, err)
	// This line of an Ed25519 key holds its private half.
	c.variables["keys"], c.secrets = string(encoded), append(c.secrets, strings.Split(to.PrivateKeyPEM, "\n")[4])
}

// hosts is a service around a config directory, under a client.
type hosts struct {
	*chain
	lab    *configlab.Lab
	client *configlab.Client
	// mayRefuse excuses the writes that a full disk refuses.
	mayRefuse bool
}

func newHosts(t *testing.T, provider string) *hosts {
	t.Helper()
	return newHostsOn(t, "", provider)
}

// newHostsOn keeps the hosts' files below a directory.
func newHostsOn(t *testing.T, disk, provider string) *hosts {
	t.Helper()
	h := &hosts{chain: newChain(t, configlab.OldVersion, configlab.NewVersion, `job (start|migration)|system.json`), lab: configlab.NewIn(t, disk)}
	h.target = h
	settings := sshSettings{ConfigDir: h.lab.ConfigDir, MigrationsDir: h.lab.MigrationsDir, BackupDir: h.lab.BackupDir}
	for _, machine := range h.lab.Hosts {
		h.route(&settings, machine.Name, machine.Address,
			sshd.Login{User: machine.User, PrivateKeyPEM: machine.ClientKey.Private, HostKey: machine.HostKeys["ed25519"]})
	}
	openWorkspace(h.chain, provider, "testdata/hosts", settings)
	h.client = h.lab.StartClient(t.Context())
	return h
}

func (h *hosts) violations() (found []string) {
	report := h.client.Stop(h.t.Context())
	if h.mayRefuse {
		report.RefusedWrongly = 0
	}
	if report.Faults() > 0 || report.Reads == 0 {
		found = append(found, report.String())
	}
	if report.TornSystem > 0 {
		found = append(found, fmt.Sprintf("system.json was torn %d times", report.TornSystem))
	}
	down, err := configlab.MostDown(h.lab.Journal())
	require.NoError(h.t, err)
	if down > 1 {
		found = append(found, fmt.Sprintf("%d hosts were down at once", down))
	}
	return found
}

func (h *hosts) remains(release string) (found []string) {
	for _, machine := range h.lab.Hosts {
		if running, err := machine.Service(h.t.Context(), "version"); running != release {
			found = append(found, fmt.Sprintf("%s runs %s: %v", machine.Name, running, err))
		}
		records, err := filepath.Glob(machine.Path("terraform-provider-upgrade/records/[a-z]*"))
		require.NoError(h.t, err)
		for _, record := range records {
			found = append(found, record+" is left")
		}
	}
	var system struct {
		Directory struct {
			Layout string `json:"config_dir_version"`
			Phase  string `json:"phase"`
		} `json:"config_directory"`
	}
	text, err := os.ReadFile(filepath.Join(h.lab.ConfigDir, "system.json"))
	require.NoError(h.t, err)
	require.NoError(h.t, json.Unmarshal(text, &system))
	if system.Directory.Layout != release || system.Directory.Phase != "CONFIG_DIR_UNLOCKED" {
		found = append(found, fmt.Sprint("the directory is left as ", system.Directory))
	}
	entries, err := os.ReadDir(h.lab.ConfigDir)
	require.NoError(h.t, err)
	for _, entry := range entries {
		if entry.Name() == ".terraform-provider-upgrade" || strings.HasPrefix(entry.Name(), "system.json.") {
			found = append(found, entry.Name()+" is left")
		}
	}
	return found
}
