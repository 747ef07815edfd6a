package clients

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
)

// Action is what a plan does with a resource.
type Action int

const (
	Create Action = iota
	Destroy
)

// Planned holds the live objects whose resources one plan creates or destroys. The zero value is ready to use.
type Planned struct {
	mutex   sync.Mutex
	actions map[string]Action
	kinds   []schema.GroupVersionKind
	servers *kubeversion.Release
}

// Note reports whether the plan also does the opposite with the object.
func (p *Planned) Note(object string, action Action) (both bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if earlier, ok := p.actions[object]; ok {
		return earlier != action
	}
	if p.actions == nil {
		p.actions = map[string]Action{}
	}
	p.actions[object] = action
	return false
}

// Define notes the kinds whose CRDs the plan creates. Terraform plans a resource after those that it depends on.
func (p *Planned) Define(kinds []schema.GroupVersionKind) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.kinds = append(p.kinds, kinds...)
}

// Defined returns the kinds that have been noted so far.
func (p *Planned) Defined() []schema.GroupVersionKind {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.kinds)
}

// UpgradeServers notes the release to which the plan takes the control plane.
func (p *Planned) UpgradeServers(release kubeversion.Release) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.servers = &release
}

// Servers returns that release, or nil.
func (p *Planned) Servers() *kubeversion.Release {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.servers
}

// Forget ends a plan. Under "terraform test", one provider serves several.
func (p *Planned) Forget() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	clear(p.actions)
	p.kinds, p.servers = nil, nil
}
