package clusterapi

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// These types hold the fields that we read, of both API versions. Writes go
// to the unstructured object, so that no other field is lost.

type machineDeployment struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ClusterName string               `json:"clusterName"`
		Replicas    int                  `json:"replicas"`
		Paused      bool                 `json:"paused"`
		Selector    metav1.LabelSelector `json:"selector"`
		Template    struct {
			Spec struct {
				Version string `json:"version"`
			} `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
	Status struct {
		Conditions []metav1.Condition `json:"conditions"`
		Replicas   int                `json:"replicas"`
		// UpdatedReplicas and V1Beta2 are in v1beta1 alone.
		UpdatedReplicas *int `json:"updatedReplicas"`
		V1Beta2         struct {
			Conditions []metav1.Condition `json:"conditions"`
		} `json:"v1beta2"`
	} `json:"status"`
}

type cluster struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Paused   bool `json:"paused"`
		Topology struct {
			Version string `json:"version"`
			Workers struct {
				MachineDeployments []topologyEntry `json:"machineDeployments"`
			} `json:"workers"`
		} `json:"topology"`
	} `json:"spec"`
}

type topologyEntry struct {
	Name     string `json:"name"`
	Replicas *int   `json:"replicas"`
}

type strategy struct {
	Type          string `json:"type"`
	RollingUpdate struct {
		MaxSurge       *intstr.IntOrString `json:"maxSurge"`
		MaxUnavailable *intstr.IntOrString `json:"maxUnavailable"`
	} `json:"rollingUpdate"`
}

type machine struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ProviderID string `json:"providerID"`
	} `json:"spec"`
	Status struct {
		NodeRef struct {
			Name string `json:"name"`
		} `json:"nodeRef"`
		Conditions []metav1.Condition `json:"conditions"`
		// These three are in v1beta1 alone, and V1Beta2 only from Cluster API 1.9.
		FailureReason  string    `json:"failureReason"`
		FailureMessage string    `json:"failureMessage"`
		V1Beta2        *struct{} `json:"v1beta2"`
	} `json:"status"`
}

// runs goes by provider ID where both sides have one, since names recur across clusters.
func (m machine) runs(node *corev1.Node) bool {
	if m.Spec.ProviderID != "" && node.Spec.ProviderID != "" {
		return m.Spec.ProviderID == node.Spec.ProviderID
	}
	return m.Status.NodeRef.Name == node.Name
}

func (m machine) joined() bool   { return m.Status.NodeRef.Name != "" }
func (m machine) deleting() bool { return m.DeletionTimestamp != nil }
