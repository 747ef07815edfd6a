// Package clients turns the provider block into connections, each made on
// first use, so that a configuration needs only those that its resources do.
package clients

import (
	"cmp"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/mitchellh/go-homedir"
	"k8s.io/client-go/rest"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/update"
	"terraform.local/terraform-provider-upgrade/internal/ovn"
	"terraform.local/terraform-provider-upgrade/internal/report"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// ErrUnknown means that the provider block depends on values that are not known yet.
var ErrUnknown = errors.New("the provider's configuration is not known until apply")

// Config is the provider block.
type Config struct {
	Kubernetes        *kube.Config    `json:"kubernetes"`
	ManagementCluster *kube.Config    `json:"management_cluster"`
	SSH               *host.SSHConfig `json:"ssh"`
	LeaseDuration     step.Duration   `json:"lease_duration"`
	ProgressFile      string          `json:"progress_file"`
	ProgressStderr    bool            `json:"progress_stderr"`
	ReportFile        string          `json:"report_file"`

	SkipPermissionCheck bool `json:"skip_permission_check"`
}

// Set holds the connections of one provider block.
type Set struct {
	Planned Planned

	config       Config
	cluster      func() (*kube.Cluster, error)
	management   func() (*kube.Cluster, error)
	dialer       func() (*host.Dialer, error)
	leases       *lease.Keeper
	evictions    evict.Queues
	controlPlane update.Turn
	// applying is set once a step has run, and warnedOfStderr once progress_stderr has failed.
	applying, warnedOfStderr atomic.Bool
	// report is nil without a report_file.
	report *report.Report
}

// New connects to nothing yet.
func New(config Config) *Set {
	var summary *report.Report
	if config.ReportFile != "" {
		// A path that cannot be expanded fails when it is written.
		path, _ := homedir.Expand(config.ReportFile)
		summary = report.New(cmp.Or(path, config.ReportFile))
	}
	return &Set{
		report:     summary,
		config:     config,
		cluster:    sync.OnceValues(func() (*kube.Cluster, error) { return config.connect("kubernetes", config.Kubernetes) }),
		management: sync.OnceValues(func() (*kube.Cluster, error) { return config.connect("management_cluster", config.ManagementCluster) }),
		dialer:     sync.OnceValues(config.dialer),
		leases:     lease.NewKeeper(config.LeaseDuration.Or(lease.DefaultDuration)),
	}
}

// Unknown is the Set of a provider block that is not known yet.
func Unknown() *Set {
	return &Set{
		cluster:    func() (*kube.Cluster, error) { return nil, ErrUnknown },
		management: func() (*kube.Cluster, error) { return nil, ErrUnknown },
		dialer:     func() (*host.Dialer, error) { return nil, ErrUnknown },
		leases:     lease.NewKeeper(lease.DefaultDuration),
	}
}

// Cluster returns the cluster of the `kubernetes` attribute.
func (s *Set) Cluster() (*kube.Cluster, error) { return s.cluster() }

// Health returns what health checks may need.
func (s *Set) Health() health.Dependencies {
	return health.Dependencies{Kubernetes: func() (*rest.Config, error) {
		cluster, err := s.cluster()
		if err != nil {
			return nil, err
		}
		return cluster.Config, nil
	}}
}

// Pool opens the pool that a `nodepool` string describes.
func (s *Set) Pool(encoded string) (*nodepool.Pool, error) {
	cluster, err := s.cluster()
	if err != nil {
		return nil, err
	}
	return nodepool.Open(encoded, nodepool.Clients{
		Cluster: cluster, Management: s.management, SSH: s.dialer, Health: s.Health(), Queues: &s.evictions,
		ControlPlaneTurn: &s.controlPlane, PlannedServers: s.Planned.Servers(), PlanOnlyReads: s.config.SkipPermissionCheck,
	})
}

// Host implements host.Connect.
func (s *Set) Host(name string, entry host.Entry) (host.Host, error) {
	if entry.Local {
		return host.Local{}, nil
	}
	dialer, err := s.dialer()
	if err != nil {
		return nil, err
	}
	return dialer.Host(name, entry.Address), nil
}

// PlanOnlyReads reports whether plans run with less access than applies.
func (s *Set) PlanOnlyReads() bool { return s.config.SkipPermissionCheck }

// Leases holds the leases on hosts.
func (s *Set) Leases() *lease.Keeper { return s.leases }

// OVN returns what an OVN deployment needs.
func (s *Set) OVN() (ovn.Clients, error) {
	dialer, err := s.dialer()
	return ovn.Clients{Host: dialer.Host, Leases: s.leases, Health: s.Health()}, err
}

// Deployment opens the OVN that a `deployment` string describes.
func (s *Set) Deployment(encoded string) (*ovn.Deployment, error) {
	clients, err := s.OVN()
	if err != nil {
		return nil, err
	}
	return ovn.Open(encoded, clients)
}

func (c Config) connect(attribute string, settings *kube.Config) (*kube.Cluster, error) {
	if settings == nil {
		return nil, missing(attribute, "There is no default cluster.")
	}
	config, err := settings.RESTConfig()
	if err == nil {
		var cluster *kube.Cluster
		if cluster, err = kube.Connect(config, c.LeaseDuration.Or(lease.DefaultDuration)); err == nil {
			return cluster, nil
		}
	}
	return nil, &step.Failure{Summary: "Cannot use the provider's " + attribute + " settings", Cause: err}
}

func (c Config) dialer() (*host.Dialer, error) {
	if c.SSH == nil {
		return nil, missing("ssh", "There is no default login.")
	}
	return host.NewDialer(*c.SSH), nil
}

func missing(attribute, reason string) error {
	return &step.Failure{
		Summary: "The provider has no " + attribute + " settings",
		Remedy:  reason + " Set `" + attribute + "` in the provider \"upgrade\" block.",
	}
}
