package scaler

import (
	"context"

	corev1 "k8s.io/api/core/v1"
)

type standby struct{}

// Grow implements Scaler.
func (standby) Grow(context.Context, int) error { return nil }

// Remove implements Scaler.
func (standby) Remove(context.Context, *corev1.Node, int) error { return nil }
