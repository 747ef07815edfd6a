package preflight

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/placement"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Preview is the extent of a roll.
type Preview struct {
	// Nodes are in order.
	Nodes     []string `json:"nodes"`
	BatchSize int      `json:"batch_size"`
	Surge     int      `json:"surge"`
	Reboots   int      `json:"reboots"`
	Evictions int      `json:"evictions"`
}

func (p Preview) warning(now *roster.Roster) step.Warning {
	pool, config := now.Target.Name, now.Target.Config
	order, extent := p.Nodes, "About "+step.Count(p.Evictions, "eviction")
	if now.SurgeLacking() > 0 || len(now.Work()) > len(now.MemberWork()) {
		order = slices.Concat([]string{"a surge node"}, p.Nodes)
	}
	if p.Reboots > 0 {
		extent = "Up to " + step.Count(p.Reboots, "reboot") + " and about " + step.Count(p.Evictions, "eviction")
	}
	if p.Surge > 0 {
		extent = "With " + step.Count(p.Surge, "surge node") + ", " + strings.ToLower(extent)
	}
	complying := "A node that turns out to comply is left alone."
	if slices.ContainsFunc(config.Kinds(), func(kind nodeconfig.Kind) bool {
		return kind != nodeconfig.Packages && kind != nodeconfig.Updates && kind != nodeconfig.Kubelet
	}) {
		complying = "A node that turns out to comply is not drained. If it would lose that at a reboot, " +
			"its boot files are written: in a maintenance window, and on a canary first."
	}
	if config.Kubelet() != nil {
		complying += "\nOn a kubeadm worker, the cluster's kubelet-config replaces /var/lib/kubelet/config.yaml."
	}
	return step.Warning{
		Summary: fmt.Sprintf("Pool %s will roll up to %s", pool, step.Count(len(p.Nodes), "node")),
		Detail: strings.TrimSpace(fmt.Sprintf("Order: %s.\n%s\n%s. %s\n%s", rollout.Order(order, p.BatchSize), treatments(now),
			extent, complying, new(now.Stages()).Preview())),
	}
}

// treatments has a line for each set of outdated nodes that get the same changes.
func treatments(now *roster.Roster) string {
	const shown = 10
	groups := map[string][]string{}
	for _, node := range now.Outdated() {
		var names []string
		reboot := "no reboot"
		for _, change := range node.Unproven(now.Target.Config) {
			if names = append(names, change.Describe()); change.Reboot {
				reboot = "a reboot"
			} else if change.MayReboot() && reboot == "no reboot" {
				reboot = "a reboot if that needs one"
			}
		}
		if len(names) > shown {
			names = append(names[:shown], fmt.Sprint(len(names)-shown, " more"))
		}
		treatment := strings.Join(names, ", ") + ", and " + reboot
		groups[treatment] = append(groups[treatment], node.Name)
	}
	var lines []string
	for treatment, nodes := range groups {
		lines = append(lines, "For "+step.Names(nodes)+": "+treatment+".")
	}
	text := step.Lines(lines)
	if commands := host.SetAmong(now.Target.Commands.ByName(), "leave", "reboot", "rejoin"); len(commands) > 0 {
		text += "\nCommands: " + strings.Join(commands, ", ") + "."
	}
	return text
}

func emptyEntryWarnings(target *policy.Target) (warnings []step.Warning) {
	for _, name := range slices.Sorted(maps.Keys(target.Requirements)) {
		// The policy is read from its string, in which nothing is empty that could be left out.
		if reflect.ValueOf(target.Requirements[name]).IsZero() {
			warnings = append(warnings, step.Warning{
				Summary: "infra_requirements." + name + " asks for nothing",
				Detail:  "The likely cause is a misspelt key, such as `kernal`: Terraform drops those before the provider sees them.",
			})
		}
	}
	return warnings
}

// simulate finds the extent of the roll, and what would keep the outdated members from being rolled.
func (p Pool) simulate(now *roster.Roster, drainer *evict.Drainer) (Preview, evict.Simulation, error) {
	// Those in flight go first.
	work := now.MemberWork()
	work = slices.Concat(work.Where(now.InFlight), work.Where(func(node record.Node) bool { return !now.InFlight(node) }))
	outdated := work.Where(now.IsOutdated)
	offer, tooFew := p.Capacity.Offer(now)
	simulation, err := drainer.Simulate(placement.Roll{
		Order:     outdated.Names(),
		Returning: work.Where(func(node record.Node) bool { return now.InFlight(node) && node.Hold.Cordon }).Names(),
		Surge:     append(now.SurgeIn(record.SurgeAdded, record.SurgeServing, record.SurgeLeaving).Names(), offer.Spares...),
		NewNodes:  offer.NewNodes,
		Gains:     p.Target.Config.Allocatable(),
	})

	preview := Preview{Nodes: outdated.Names(), BatchSize: now.BatchSize(), Evictions: simulation.Evictions}
	if len(outdated) > 0 {
		preview.Surge, _ = now.Limits()
	}
	mayReboot := func(node record.Node) bool {
		return slices.ContainsFunc(node.Unproven(p.Target.Config), nodeconfig.Change.MayReboot)
	}
	if preview.Reboots = len(outdated.Where(mayReboot)); preview.Reboots > 0 {
		preview.Reboots += now.SurgeLacking() + len(now.Surge.Where(mayReboot))
	}
	return preview, simulation, errors.Join(checkReachable(now), checkRoom(now), tooFew, checkTopology(p.Target, now.Outdated()), p.checkAccess(), err)
}
