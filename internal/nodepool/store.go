package nodepool

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const recordKey = "record.json"

// store keeps a pool's record in a ConfigMap.
type store struct {
	cluster   *kube.Cluster
	namespace string
	// name is also that of the pool's Lease.
	name string

	mutex sync.Mutex
	last  record
}

func newStore(cluster *kube.Cluster, namespace, pool string) *store {
	return &store{cluster: cluster, namespace: namespace, name: "upgrade-nodepool-" + pool}
}

func (s *store) String() string { return "ConfigMap " + s.namespace + "/" + s.name }

// load returns an empty record when there is none.
func (s *store) load(ctx context.Context) (record, error) {
	return s.update(ctx, func(*record) error { return nil })
}

// latest is the record as this process last saw it. It must not be changed.
func (s *store) latest() record {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.last
}

// update edits the live record, and starts again if another writer came
// between. An edit that changes nothing writes nothing, and one that leaves no
// target removes the record.
func (s *store) update(ctx context.Context, edit func(*record) error) (record, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err := kube.Retry(ctx, func() error {
		object, current, err := s.read(ctx)
		if err != nil {
			return err
		}
		if err := edit(&current); err != nil {
			return err
		}
		if err := s.write(ctx, object, current); err != nil {
			return fmt.Errorf("%s: %w", s, err)
		}
		s.last = current
		return nil
	})
	return s.last, err
}

func (s *store) read(ctx context.Context) (*corev1.ConfigMap, record, error) {
	object, err := s.cluster.CoreV1().ConfigMaps(s.namespace).Get(ctx, s.name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: s.name, Labels: kube.ManagedBy()}}, record{Format: recordFormat}, nil
	}
	if err != nil {
		return nil, record{}, fmt.Errorf("%s: %w", s, err)
	}
	stored, err := step.DecodeStored[record](s.String(), []byte(object.Data[recordKey]), recordFormat)
	return object, stored, err
}

func (s *store) write(ctx context.Context, object *corev1.ConfigMap, r record) error {
	encoded, err := json.Marshal(r)
	exists := object.ResourceVersion != ""
	if err != nil || string(encoded) == object.Data[recordKey] || r.Target == "" && !exists {
		return err
	}
	client := s.cluster.CoreV1().ConfigMaps(s.namespace)
	object.Data = map[string]string{recordKey: string(encoded)}
	switch {
	case r.Target == "":
		err = client.Delete(ctx, s.name, *metav1.NewRVDeletionPrecondition(object.ResourceVersion))
	case exists:
		_, err = client.Update(ctx, object, metav1.UpdateOptions{})
	default:
		_, err = client.Create(ctx, object, metav1.CreateOptions{})
	}
	return err
}
