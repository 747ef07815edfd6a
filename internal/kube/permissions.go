package kube

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/parallel"
)

// Permission is a request that the provider will make. An empty namespace stands for all.
type Permission authorizationv1.ResourceAttributes

// Permissions gives one for each verb on a resource, written as kubectl takes it: "leases.coordination.k8s.io", "pods/eviction".
func Permissions(namespace, resource, name string, verbs ...string) []Permission {
	resource, subresource, _ := strings.Cut(resource, "/")
	resource, group, _ := strings.Cut(resource, ".")
	all := make([]Permission, len(verbs))
	for i, verb := range verbs {
		all[i] = Permission{Namespace: namespace, Verb: verb, Group: group, Resource: resource, Subresource: subresource, Name: name}
	}
	return all
}

func (p Permission) String() string {
	text := p.Verb + " " + strings.TrimSuffix(strings.TrimSuffix(p.Resource+"."+p.Group, ".")+"/"+p.Subresource, "/")
	if p.Namespace != "" {
		text += " in " + p.Namespace
	}
	return text
}

// Missing returns the permissions that the API server would refuse. Asking stores nothing.
func (c *Cluster) Missing(ctx context.Context, wanted []Permission) ([]Permission, error) {
	var allowed sync.Map
	if err := parallel.Each(wanted, func(permission Permission) error {
		return Retry(ctx, func() error {
			review, err := c.AuthorizationV1().SelfSubjectAccessReviews().Create(ctx, &authorizationv1.SelfSubjectAccessReview{
				Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: new(authorizationv1.ResourceAttributes(permission))},
			}, metav1.CreateOptions{})
			if err == nil && review.Status.Allowed {
				allowed.Store(permission, true)
			}
			return err
		})
	}); err != nil {
		return nil, fmt.Errorf("ask for the provider's permissions: %w", err)
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(p Permission) bool { _, ok := allowed.Load(p); return ok }), nil
}
