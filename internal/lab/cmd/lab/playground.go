package main

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/lab"
)

// These match examples/demo and examples/tutorial.
const (
	poolName     = "workers"
	poolSize     = 4
	namespace    = "core"
	replicas     = 4
	replicaFloor = 3
)

// playground is a Kubernetes lab with a copy of examples/demo.
type playground struct {
	example
	cluster *lab.Cluster
	pool    *lab.Pool
}

// inPlayground makes a command of something to do in a playground.
func inPlayground(play func(context.Context, *playground) error) command {
	return func(ctx context.Context, provider string) error {
		heading("Starting a Kubernetes control plane with %d simulated nodes and a cordoned spare", poolSize)
		cluster, err := lab.Start(ctx, lab.Options{})
		if err != nil {
			return err
		}
		p := &playground{cluster: cluster}
		if err = p.prepare(ctx, provider); err == nil {
			err = play(ctx, p)
		}
		return errors.Join(err, cluster.Stop())
	}
}

func (p *playground) prepare(ctx context.Context, provider string) (err error) {
	variables := map[string]string{"kubeconfig": p.cluster.Kubeconfig, "nodes_dir": p.cluster.NodesDir()}
	if p.example, err = newExample(ctx, p.cluster.Dir, provider, "demo", variables); err != nil {
		return err
	}
	node := lab.NodeSpec{RebootTime: 2 * time.Second, KubeletVersion: "v1.34.3", Labels: map[string]string{"pool": poolName}}
	if p.pool, err = p.cluster.AddPool(ctx, lab.PoolSpec{Name: poolName, Size: poolSize, Spares: 1, Node: node}); err != nil {
		return err
	}
	_, err = p.cluster.Client.CoreV1().Nodes().Patch(ctx, p.pool.Nodes()[poolSize].Name, types.MergePatchType,
		[]byte(`{"metadata":{"labels":{"spare":"true"}}}`), metav1.PatchOptions{})
	return err
}
