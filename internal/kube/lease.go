package kube

import (
	"context"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/utils/ptr"

	"terraform.local/terraform-provider-upgrade/internal/lease"
)

// WithLease runs work while it holds a Lease, on the terms of [lease.Keeper.With].
func (c *Cluster) WithLease(ctx context.Context, namespace, name string, work func(context.Context) error) error {
	store := leaseStore{client: c.CoordinationV1().Leases(namespace), name: name}
	return c.leases.With(ctx, "Lease "+namespace+"/"+name, store, work)
}

// HasLease is false for a Lease that the provider may not read, and so cannot have made.
func (c *Cluster) HasLease(ctx context.Context, namespace, name string) (bool, error) {
	err := Retry(ctx, func() error {
		_, err := c.CoordinationV1().Leases(namespace).Get(ctx, name, metav1.GetOptions{})
		return err
	})
	if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
		return false, nil
	}
	return err == nil, err
}

type leaseStore struct {
	client coordinationclient.LeaseInterface
	name   string
}

func (l leaseStore) Take(ctx context.Context, ours lease.Claim, expired func(lease.Claim) bool) (lease.Claim, error) {
	var current *coordinationv1.Lease
	err := Retry(ctx, func() (err error) {
		current, err = l.take(ctx, ours, expired)
		return err
	})
	if err != nil {
		return lease.Claim{}, err
	}
	return claimOf(current), nil
}

func (l leaseStore) take(ctx context.Context, ours lease.Claim, expired func(lease.Claim) bool) (*coordinationv1.Lease, error) {
	now := metav1.NowMicro()
	spec := coordinationv1.LeaseSpec{
		HolderIdentity:       &ours.Holder,
		LeaseDurationSeconds: new(int32((ours.Duration + time.Second - 1) / time.Second)), //nolint:gosec // The provider bounds it.
		AcquireTime:          &now,
		RenewTime:            &now,
	}
	current, err := l.client.Get(ctx, l.name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		fresh := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: l.name, Labels: ManagedBy()}, Spec: spec}
		current, err = l.client.Create(ctx, fresh, metav1.CreateOptions{})
		if apierrors.IsAlreadyExists(err) {
			return l.take(ctx, ours, expired)
		}
		return current, err
	case err != nil:
		return nil, err
	case claimOf(current).Holder == "" || expired(claimOf(current)):
		current.Spec = spec
		return l.client.Update(ctx, current, metav1.UpdateOptions{})
	default:
		return current, nil
	}
}

// Renew takes a refusal for that of an API server that has just started, since the same identity took the lease.
func (l leaseStore) Renew(ctx context.Context, ours lease.Claim) error {
	return Retry(ExpectRestart(ctx), func() error {
		current, err := l.client.Get(ctx, l.name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if holder := claimOf(current).Holder; holder != ours.Holder {
			return lease.TakenBy(holder)
		}
		current.Spec.RenewTime = new(metav1.NowMicro())
		_, err = l.client.Update(ctx, current, metav1.UpdateOptions{})
		return err
	})
}

func (l leaseStore) Release(ctx context.Context, ours lease.Claim) error {
	return Retry(ctx, func() error {
		current, err := l.client.Get(ctx, l.name, metav1.GetOptions{})
		if err != nil || claimOf(current).Holder != ours.Holder {
			return err
		}
		return l.client.Delete(ctx, l.name, *metav1.NewRVDeletionPrecondition(current.ResourceVersion))
	})
}

func claimOf(object *coordinationv1.Lease) lease.Claim {
	return lease.Claim{
		Holder:   ptr.Deref(object.Spec.HolderIdentity, ""),
		Duration: time.Duration(ptr.Deref(object.Spec.LeaseDurationSeconds, 0)) * time.Second,
		Revision: object.ResourceVersion,
	}
}
