package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/labels"
)

const (
	// PoolLabel has the pool's name as its value on all its nodes, spares included.
	PoolLabel = "lab.terraform.local/pool"
	// SpareLabel is "true" on a pool's spares.
	SpareLabel = "lab.terraform.local/spare"
)

// Requests to the simulated cloud are files, which it removes once it is done.
const (
	fileSize   = "size"
	fileRemove = "remove"
)

// PoolSpec describes a pool. Its nodes are NAME-1, NAME-2 and so on, and its
// spares NAME-spare-1 and so on.
type PoolSpec struct {
	Name string
	Size int
	// Spares is a number of cordoned nodes beyond Size.
	Spares int
	// Node is the template for every node. Its name is ignored.
	Node NodeSpec
	// RebootTimes, if set, are those of NAME-1, NAME-2 and so on, and repeat.
	RebootTimes []time.Duration
}

// Pool is a group of simulated nodes that a simulated cloud can grow and shrink.
type Pool struct {
	Name string
	// Selector matches all the pool's nodes, and SpareSelector any pool's spares.
	Selector      map[string]string
	SpareSelector map[string]string

	cluster  *Cluster
	template NodeSpec
	reboots  []time.Duration
	requests disk
	stop     context.CancelFunc
	stopped  <-chan struct{}

	mu       sync.Mutex
	names    []string
	numbered int
}

// AddPool starts a pool, and returns once its nodes are Ready.
func (c *Cluster) AddPool(ctx context.Context, spec PoolSpec) (*Pool, error) {
	p := &Pool{
		Name:          spec.Name,
		Selector:      map[string]string{PoolLabel: spec.Name},
		SpareSelector: map[string]string{SpareLabel: "true"},
		cluster:       c,
		template:      spec.Node,
		reboots:       spec.RebootTimes,
		requests:      disk(filepath.Join(c.Dir, "pools", spec.Name)),
	}
	if err := os.MkdirAll(string(p.requests), 0o755); err != nil {
		return nil, err
	}
	specs := p.nextSpecs(spec.Size)
	for i := range spec.Spares {
		spare := p.nodeSpec(fmt.Sprintf("spare-%d", i+1))
		spare.Labels, spare.Cordoned = labels.Merge(spare.Labels, p.SpareSelector), true
		specs = append(specs, spare)
	}
	if _, err := p.add(ctx, specs); err != nil {
		return nil, err
	}
	cloudCtx, stop := context.WithCancel(c.lifetime)
	p.stop, p.stopped = stop, c.repeat(cloudCtx, "pool "+p.Name, p.serveRequests)
	return p, nil
}

// Nodes returns the pool's present nodes in the order of their making: the
// first Size, the spares, then any added later.
func (p *Pool) Nodes() []*Node {
	p.mu.Lock()
	defer p.mu.Unlock()
	var nodes []*Node
	for _, name := range p.names {
		if node := p.cluster.Node(name); node != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// Grow adds nodes from the pool's template, and returns them once they are Ready.
func (p *Pool) Grow(ctx context.Context, count int) ([]*Node, error) {
	return p.add(ctx, p.nextSpecs(count))
}

// SetTemplate changes the nodes that are made from now on.
func (p *Pool) SetTemplate(template NodeSpec) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.template = template
}

// SetSizeCommand is a shell command that adds nodes until the pool has
// $UPGRADE_SIZE, spares included. It never removes one.
func (p *Pool) SetSizeCommand() string {
	request := shellescape.Quote(p.requests.path(fileSize))
	return fmt.Sprintf(`echo "$UPGRADE_SIZE" > %[1]s.new && mv %[1]s.new %[1]s && while [ -e %[1]s ]; do sleep 0.1; done`, request)
}

// RemoveNodeCommand is a shell command that removes the node $UPGRADE_NODE, if it exists.
func (p *Pool) RemoveNodeCommand() string {
	return fmt.Sprintf(`if [ -e %s ]; then touch %[2]s && while [ -e %[2]s ]; do sleep 0.1; done; fi`,
		p.cluster.ShellPath(FileBootID), p.cluster.ShellPath(fileRemove))
}

// Remove destroys the pool and its nodes.
func (p *Pool) Remove(ctx context.Context) error {
	p.stop()
	<-p.stopped
	errs := []error{os.RemoveAll(string(p.requests))}
	for _, node := range p.Nodes() {
		errs = append(errs, p.cluster.RemoveNode(ctx, node.Name))
	}
	return errors.Join(errs...)
}

func (p *Pool) serveRequests(ctx context.Context) error {
	nodes := p.Nodes()
	if i := slices.IndexFunc(nodes, func(n *Node) bool { return n.disk.has(fileRemove) }); i >= 0 {
		return p.cluster.RemoveNode(ctx, nodes[i].Name)
	}
	if !p.requests.has(fileSize) {
		return nil
	}
	text, err := p.requests.read(fileSize)
	if err != nil {
		return err
	}
	size, err := strconv.Atoi(text)
	if err == nil {
		_, err = p.Grow(ctx, size-len(nodes))
	}
	return errors.Join(err, p.requests.remove(fileSize))
}

func (p *Pool) nextSpecs(count int) []NodeSpec {
	p.mu.Lock()
	defer p.mu.Unlock()
	var specs []NodeSpec
	for range count {
		p.numbered++
		spec := p.nodeSpec(strconv.Itoa(p.numbered))
		if len(p.reboots) > 0 {
			spec.RebootTime = p.reboots[(p.numbered-1)%len(p.reboots)]
		}
		specs = append(specs, spec)
	}
	return specs
}

func (p *Pool) nodeSpec(suffix string) NodeSpec {
	spec := p.template
	spec.Name, spec.Labels = p.Name+"-"+suffix, labels.Merge(spec.Labels, p.Selector)
	return spec
}

func (p *Pool) add(ctx context.Context, specs []NodeSpec) ([]*Node, error) {
	nodes := make([]*Node, len(specs))
	var group errgroup.Group
	for i, spec := range specs {
		p.mu.Lock()
		p.names = append(p.names, spec.Name)
		p.mu.Unlock()
		group.Go(func() (err error) {
			nodes[i], err = p.cluster.AddNode(ctx, spec)
			return err
		})
	}
	return nodes, group.Wait()
}
