package adoption_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh/knownhosts"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

// etcdBed is the example on three real members at 3.3, each behind an sshd. Scripts stand in for systemd and the packages.
type etcdBed struct {
	example
	members []etcdMember
}

type etcdMember struct{ name, home, url string }

func newEtcdBed(t *testing.T) etcdBed {
	t.Parallel()
	oldBin, err := toolchain.Extra(t.Context(), "etcd=3.3.15")
	lab.Require(t, err)
	newEtcd, err := toolchain.Path(t.Context(), "etcd")
	lab.Require(t, err)
	scripts, err := filepath.Abs("testdata/etcd")
	require.NoError(t, err)
	b := etcdBed{example: open(t, "etcd", struct{}{})}

	var config, known strings.Builder
	var peers, urls []string
	for i := range 3 {
		server := sshd.Start(t, sshd.Options{Config: "ForceCommand PATH=" + shellescape.Quote(scripts) + ":$PATH sh"})
		m := etcdMember{fmt.Sprint("etcd", i+1), server.Dir, freeURL(t)}
		b.members, urls, peers = append(b.members, m), append(urls, m.url), append(peers, m.name+"="+freeURL(t))
		b.write(m.home, "key", server.ClientKey.Private)
		fmt.Fprintf(&config, "Host %s\nHostName %s\nIdentityFile %q\nUserKnownHostsFile %q\n",
			m.name, strings.Replace(server.Address, ":", "\nPort ", 1), filepath.Join(m.home, "key"), filepath.Join(b.Dir, "known_hosts"))
		known.WriteString(knownhosts.Normalize(server.Address) + " " + server.HostKeys["ed25519"])
	}
	b.write(b.Dir, "ssh_config", config.String())
	b.write(b.Dir, "known_hosts", known.String())
	b.configure("")
	for i, m := range b.members {
		// A long election timeout keeps a busy machine from starting elections.
		b.write(m.home, "flags", fmt.Sprintf("--name %s --listen-client-urls %[2]s --advertise-client-urls %[2]s --listen-peer-urls %[3]s "+
			"--initial-advertise-peer-urls %[3]s --initial-cluster %s --election-timeout 5000 --initial-election-tick-advance=false",
			m.name, m.url, strings.TrimPrefix(peers[i], m.name+"="), strings.Join(peers, ",")))
		b.write(m.home, "url", m.url)
		b.write(m.home, "urls", strings.Join(urls, "\n")+"\n")
		require.NoError(t, os.Mkdir(filepath.Join(m.home, "releases"), 0o700))
		require.NoError(t, os.Symlink(newEtcd, filepath.Join(m.home, "releases/3.4.16")))
		require.NoError(t, os.Symlink(filepath.Join(oldBin, "etcd"), filepath.Join(m.home, "etcd")))
		b.systemctl(m, "start")
		t.Cleanup(func() { b.systemctl(m, "stop") })
	}
	require.Eventually(t, func() bool { _, err := b.put(t.Context(), b.members[0], "ready"); return err == nil }, 2*time.Minute, 100*time.Millisecond)
	return b
}

func freeURL(t *testing.T) string {
	port, err := lab.FreePort()
	require.NoError(t, err)
	return fmt.Sprintf("http://127.0.0.1:%d", port)
}

func (b etcdBed) write(dir, name, text string) {
	require.NoError(b.t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}

func (b etcdBed) configure(settings string) {
	b.write(b.Dir, "override.tf", `provider "upgrade" { ssh = { config_file = "ssh_config" } }
		locals { ask = "curl -fsS --max-time 5 $(cat ~/url)" }
		resource "upgrade_host_rollout" "etcd" {`+"\n"+settings+"\n}")
}

func (b etcdBed) systemctl(m etcdMember, verb string) {
	cmd := exec.CommandContext(context.WithoutCancel(b.t.Context()), "testdata/etcd/systemctl", verb)
	cmd.Env = append(os.Environ(), "HOME="+m.home)
	require.NoError(b.t, cmd.Run())
}

// etcdReply has the fields that the test reads, of any request.
type etcdReply struct {
	Header struct {
		Member string `json:"member_id"`
		Term   int    `json:"raft_term,string"`
	}
	Leader  string
	Version string
	Kvs     []struct{ Key []byte }
}

func (b etcdBed) ask(ctx context.Context, m etcdMember, verb string, fields map[string][]byte) (reply etcdReply, err error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	body, _ := json.Marshal(fields) // Bytes always encode.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.url+"/v3beta/"+verb, strings.NewReader(string(body)))
	if err != nil {
		return reply, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		text, _ := io.ReadAll(response.Body)
		return reply, fmt.Errorf("%s: %s", response.Status, text)
	}
	return reply, json.NewDecoder(response.Body).Decode(&reply)
}

func (b etcdBed) put(ctx context.Context, m etcdMember, key string) (etcdReply, error) {
	return b.ask(ctx, m, "kv/put", map[string][]byte{"key": []byte(key)})
}

func (b etcdBed) status(m etcdMember) etcdReply {
	reply, err := b.ask(b.t.Context(), m, "maintenance/status", map[string][]byte{})
	require.NoError(b.t, err)
	return reply
}

// leaderLast is the order in which the roll takes the members.
func (b etcdBed) leaderLast() []etcdMember {
	leader := slices.IndexFunc(b.members, func(m etcdMember) bool { s := b.status(m); return s.Leader == s.Header.Member })
	return append(slices.Delete(slices.Clone(b.members), leader, leader+1), b.members[leader])
}

// quorum is what each member found of the others while it was stopped.
func (b etcdBed) quorum(order []etcdMember) (all []string) {
	for _, m := range order {
		text, _ := os.ReadFile(filepath.Join(m.home, "quorum")) // One that was never stopped has none.
		all = append(all, strings.TrimSpace(string(text)))
	}
	return all
}

func (b etcdBed) fails(args ...string) string {
	output, err := b.Output(b.t.Context(), args...)
	require.Error(b.t, err, output)
	return strings.Join(strings.Fields(output), " ")
}

func TestEtcdLosesNoWriteAndChangesItsLeaderOnce(t *testing.T) {
	b := newEtcdBed(t)
	order := b.leaderLast()
	before := b.status(order[0]).Header.Term
	var acknowledged []string
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var writer sync.WaitGroup
	writer.Go(func() {
		for i, pace := 0, time.Tick(20*time.Millisecond); ctx.Err() == nil; i++ {
			<-pace
			if _, err := b.put(ctx, b.members[i%3], fmt.Sprint("w", i)); err == nil {
				acknowledged = append(acknowledged, fmt.Sprint("w", i))
			}
		}
	})
	assert.Contains(t, b.printsAsIn("host-rollouts", "plan"), "The leader, now "+order[2].name+", goes last")
	b.converge()
	stop()
	writer.Wait()

	assert.Equal(t, []string{"kept", "kept", "kept"}, b.quorum(order))
	t.Logf("%d writes were acknowledged", len(acknowledged))
	require.NotEmpty(t, acknowledged)
	for _, m := range b.members {
		reply, err := b.ask(t.Context(), m, "kv/range", map[string][]byte{"key": []byte("w"), "range_end": []byte("x")})
		require.NoError(t, err)
		var stored []string
		for _, entry := range reply.Kvs {
			stored = append(stored, string(entry.Key))
		}
		assert.Subset(t, stored, acknowledged)
		assert.Equal(t, "3.4.16", b.status(m).Version)
		assert.Equal(t, before+1, b.status(m).Header.Term)
	}
}

func TestEtcdKeepsItsQuorumWhenAMemberDies(t *testing.T) {
	b := newEtcdBed(t)
	order := b.leaderLast()
	first, victim, leader := order[0], order[1], order[2]
	b.write(first.home, "broken", "")
	assert.Regexp(t, "commands.diagnose on "+first.name+" ends: .*the disk is full", b.fails("apply", "-auto-approve"))
	require.NoError(t, os.Remove(filepath.Join(first.home, "broken")))

	// The victim dies as soon as the first member is back.
	b.configure(fmt.Sprintf(`unit_health = { interval = "1s", checks = { member = { command = { run = %q } } } }`,
		"${local.ask}/health | grep true && { kill -9 $(cat "+shellescape.Quote(filepath.Join(victim.home, "pid"))+"); true; }"))
	assert.Contains(t, b.fails("apply", "-auto-approve"), "The service is down on 1 host")
	exclude := fmt.Sprintf("exclude = { %s = \"dead\" }\n", victim.name)
	b.configure(exclude)
	assert.Contains(t, b.fails("apply", "-auto-approve"), "No host of etcd can be spared")
	_, err := b.put(t.Context(), leader, "still")
	require.NoError(t, err)
	assert.Equal(t, []string{"kept\nkept", "", ""}, b.quorum(order))

	// The control has no floor.
	b.configure(exclude + "min_available = 0")
	assert.Contains(t, b.succeed("apply", "-auto-approve"), "etcd may lose its quorum")
	assert.Equal(t, "lost", b.quorum(order)[2])
}
