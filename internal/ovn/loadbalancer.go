package ovn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/ovn/ctl"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// loadBalancerCheck trusts a backend's status only while its chassis keeps up.
// A Service_Monitor row has no time in it, and stays online when its controller
// is gated or stopped. So each probe has the chassis acknowledge a fresh nb_cfg,
// and they must have done so for long enough to have noticed a dead backend.
type loadBalancerCheck struct {
	deployment *Deployment
	spec       health.OVNLoadBalancer

	mu sync.Mutex
	// since holds, by logical port, when its chassis began an unbroken run of acknowledgements.
	since map[placement]time.Time
}

// placement is a logical port on a chassis, by the UUID of its row.
type placement struct{ port, chassis string }

type bindingRow struct {
	Port    string  `json:"logical_port"`
	Chassis ctl.Set `json:"chassis"`
}

type monitorRow struct {
	IP       string  `json:"ip"`
	Port     uint16  `json:"port"`
	Protocol ctl.Set `json:"protocol"`
	Logical  string  `json:"logical_port"`
	Status   ctl.Set `json:"status"`
}

// evidence is what one probe found in the southbound database.
type evidence struct {
	// bound gives the chassis of each logical port.
	bound map[string]string
	// watched is for how long each port's chassis had kept up when nb_cfg was raised.
	watched  map[placement]time.Duration
	monitors []monitorRow
}

// Probe implements health.Check.
func (c *loadBalancerCheck) Probe(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A probe that fails breaks every run.
	earlier := c.since
	c.since = map[placement]time.Time{}

	var rows []loadBalancerRow
	var checks []healthCheckRow
	if err := c.deployment.throughCentral(ctx, func(site ctl.Site) (err error) {
		rows, checks, err = readLoadBalancers(ctx, site.Northbound(), strings.TrimSpace(c.spec.Name))
		return err
	}); err != nil {
		return err
	}
	vips, err := virtualIPs(rows, checks)
	if err != nil {
		return fmt.Errorf("load balancer %s: %w", c.spec.Name, err)
	}
	found, err := c.gather(ctx, vips, earlier)
	if err != nil {
		return err
	}
	var shortfalls []error
	for _, vip := range vips {
		shortfalls = append(shortfalls, found.judge(vip, c.spec.MinOnline))
	}
	return errors.Join(shortfalls...)
}

func (c *loadBalancerCheck) gather(ctx context.Context, vips []virtualIP, earlier map[placement]time.Time) (evidence, error) {
	d, found := c.deployment, evidence{bound: map[string]string{}, watched: map[placement]time.Duration{}}
	var ports []string
	for _, vip := range vips {
		for _, b := range vip.backends {
			if b.port != "" {
				ports = append(ports, b.port)
			}
		}
	}
	if len(ports) == 0 {
		return found, nil
	}
	if err := d.throughCentral(ctx, func(site ctl.Site) error {
		bindings, err := ctl.List[bindingRow](ctx, site.Southbound(), "Port_Binding", slices.Compact(slices.Sorted(slices.Values(ports)))...)
		for _, binding := range bindings {
			if chassis := binding.Chassis.One(); chassis != "" {
				found.bound[binding.Port] = chassis
			}
		}
		return err
	}); err != nil {
		return found, err
	}

	asked := time.Now()
	live, err := d.keepingUp(ctx, found.bound)
	if err != nil {
		return found, err
	}
	for port, chassis := range found.bound {
		if where := (placement{port, chassis}); live[chassis] {
			c.since[where] = cmp.Or(earlier[where], time.Now())
			found.watched[where] = max(asked.Sub(c.since[where]), 0)
		}
	}
	return found, d.throughCentral(ctx, func(site ctl.Site) (err error) {
		found.monitors, err = ctl.List[monitorRow](ctx, site.Southbound(), "Service_Monitor")
		return err
	})
}

// keepingUp gives the chassis that acknowledge a fresh nb_cfg. It waits for
// those that are bound for half of the probe's time.
func (d *Deployment) keepingUp(ctx context.Context, bound map[string]string) (map[string]bool, error) {
	deadline, limited := ctx.Deadline()
	if !limited {
		deadline = time.Now().Add(d.policy.hostTimeout())
	}
	giveUp := time.Now().Add(time.Until(deadline) / 2)
	wanted, err := d.freshNbCfg(ctx)
	if err != nil {
		return nil, err
	}
	live := map[string]bool{}
	return live, poll.Until(ctx, 500*time.Millisecond, func() (bool, error) {
		rows, err := d.readAcks(ctx)
		clear(live)
		for _, row := range rows {
			live[row.Chassis.One()] = row.NbCfg >= wanted
		}
		all := true
		for _, chassis := range bound {
			all = all && live[chassis]
		}
		return all || time.Now().After(giveUp), err
	})
}

func (e evidence) judge(vip virtualIP, minOnline int) error {
	var offline []string
	for _, b := range vip.backends {
		if why := e.whyOffline(b, vip.window); why != "" {
			offline = append(offline, fmt.Sprintf("%s %s", b.address, why))
		}
	}
	online, wanted := len(vip.backends)-len(offline), cmp.Or(minOnline, len(vip.backends))
	if online >= wanted {
		return nil
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("%s has %d of %d backends online, want %d\n%s",
		vip.name, online, len(vip.backends), wanted, step.Lines(offline))))
}

func (e evidence) whyOffline(b backend, window time.Duration) string {
	i := slices.IndexFunc(e.monitors, func(row monitorRow) bool {
		ip, err := netip.ParseAddr(row.IP)
		return err == nil && netip.AddrPortFrom(ip, row.Port) == b.address && row.Logical == b.port && cmp.Or(row.Protocol.One(), "tcp") == b.protocol
	})
	watched, live := e.watched[placement{b.port, e.bound[b.port]}]
	switch {
	case b.port == "":
		return "is not probed: ip_port_mappings lacks it"
	case e.bound[b.port] == "":
		return "is not probed: its port " + b.port + " is bound to no chassis"
	case i < 0:
		return "is not probed: it has no Service_Monitor row"
	case !live:
		return "has a stale status: the controller of its chassis is gated, stopped or slow"
	case e.monitors[i].Status.One() == "":
		return "has not been probed yet"
	case e.monitors[i].Status.One() != "online":
		return "is " + e.monitors[i].Status.One()
	case watched < window:
		return fmt.Sprintf("has not yet been watched for the %s in which OVN notices a failure", window)
	default:
		return ""
	}
}
