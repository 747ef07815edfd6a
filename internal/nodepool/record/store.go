package record

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const recordKey = "record.json"

// Store keeps a pool's record in a ConfigMap.
type Store struct {
	cluster   *kube.Cluster
	target    *policy.Target
	Namespace string
	// Name is also that of the pool's Lease.
	Name string

	mutex sync.Mutex
	last  Record
	// object is the ConfigMap that holds last, if that is known.
	object *corev1.ConfigMap
}

const namePrefix = "upgrade-nodepool-"

// NewStore sends no request.
func NewStore(cluster *kube.Cluster, target *policy.Target) *Store {
	return &Store{cluster: cluster, target: target, Namespace: target.RecordNamespace, Name: namePrefix + target.Name}
}

// LoadOther reads the record of the pool with this ID, and is empty when there is none.
func (s *Store) LoadOther(ctx context.Context, poolID string) (Record, error) {
	namespace, name, _ := strings.Cut(poolID, "/")
	return (&Store{cluster: s.cluster, Namespace: namespace, Name: namePrefix + name}).Load(ctx)
}

func (s *Store) String() string { return "ConfigMap " + s.Namespace + "/" + s.Name }

// Load returns an empty record when there is none.
func (s *Store) Load(ctx context.Context) (Record, error) {
	return s.Update(ctx, func(*Record) error { return nil })
}

// Latest is the record as this process last saw it. It must not be changed.
func (s *Store) Latest() Record {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.last
}

// Update edits the live record, and starts again if another writer came
// between. An edit that changes nothing writes nothing, and one that leaves no
// target removes the record.
func (s *Store) Update(ctx context.Context, edit func(*Record) error) (Record, error) {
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
		if s.object, err = s.write(ctx, object, current); err != nil {
			return fmt.Errorf("%s: %w", s, err)
		}
		s.last = current
		return nil
	})
	return s.last, err
}

// editUnread saves the read before a write. It reports success only if it wrote, since that alone shows that no other writer came between.
func (s *Store) editUnread(ctx context.Context, change func(*Record)) (_ Record, written bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.object == nil || s.CheckTarget(s.last) != nil {
		return Record{}, false
	}
	before, current := s.object, s.last.clone()
	change(&current)
	if s.object, _ = s.write(ctx, before, current); s.object == nil || s.object.ResourceVersion == before.ResourceVersion {
		return Record{}, false
	}
	s.last = current
	return current, true
}

func (s *Store) read(ctx context.Context) (*corev1.ConfigMap, Record, error) {
	object, err := s.cluster.CoreV1().ConfigMaps(s.Namespace).Get(ctx, s.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: s.Name, Labels: kube.ManagedBy()}}, Record{}, nil
	}
	if err != nil {
		return nil, Record{}, fmt.Errorf("%s: %w", s, err)
	}
	stored, err := step.DecodeStored[Record](s.String(), []byte(object.Data[recordKey]), newestFormat)
	return object, stored, err
}

// write returns the ConfigMap as it is afterwards, or nil if there is none or the write failed.
func (s *Store) write(ctx context.Context, object *corev1.ConfigMap, r Record) (*corev1.ConfigMap, error) {
	r.Format = r.lowestFormat()
	encoded, err := json.Marshal(r)
	exists := object.ResourceVersion != ""
	if err != nil || r.Target == "" && !exists {
		return nil, err
	}
	if string(encoded) == object.Data[recordKey] {
		return object, nil
	}
	client := s.cluster.CoreV1().ConfigMaps(s.Namespace)
	object = &corev1.ConfigMap{ObjectMeta: object.ObjectMeta, BinaryData: object.BinaryData, Data: map[string]string{recordKey: string(encoded)}}
	switch {
	case r.Target == "":
		return nil, client.Delete(ctx, s.Name, *metav1.NewRVDeletionPrecondition(object.ResourceVersion))
	case exists:
		object, err = client.Update(ctx, object, metav1.UpdateOptions{})
	default:
		object, err = client.Create(ctx, object, metav1.CreateOptions{})
	}
	if err != nil {
		return nil, err
	}
	return object, nil
}

// Edit changes the record, provided that it still has this pool's target.
func (s *Store) Edit(ctx context.Context, change func(*Record)) (Record, error) {
	if current, written := s.editUnread(ctx, change); written {
		return current, nil
	}
	return s.Update(ctx, func(r *Record) error {
		if err := s.CheckTarget(*r); err != nil {
			return err
		}
		change(r)
		return nil
	})
}

// CheckTarget refuses to work towards anything but the strategy's last target.
func (s *Store) CheckTarget(r Record) error {
	if r.Target == s.target.Digest {
		return nil
	}
	cause := fmt.Errorf("%s has the target %.12s, and this step's nodepool has %.12s", s, r.Target, s.target.Digest)
	if r.Target == "" {
		cause = fmt.Errorf("its record, %s, does not exist", s)
	}
	return &step.Failure{
		Summary: "Pool " + s.target.Name + " is not set to this step's target",
		Cause:   cause,
		Remedy:  "Make a new plan that includes the pool's upgrade_nodepool_strategy, which alone sets a target, and apply it.",
	}
}
