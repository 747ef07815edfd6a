package evict

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
)

// networks are the cluster's NetworkAttachmentDefinitions.
type networks struct {
	// forbidden means that the provider may not list them.
	forbidden bool
	// fixed holds those that give every pod the same address, as NAMESPACE/NAME.
	fixed map[string]bool
}

var (
	// fixedInConfig finds, in a CNI configuration, a list of addresses, a range of one, or a MAC address.
	fixedInConfig = regexp.MustCompile(`"addresses"\s*:\s*\[\s*\{|"ips"\s*:\s*\[\s*"|"(range|subnet)"\s*:\s*"[0-9.]+/32"|"mac"\s*:\s*"[^"]`)
	rangeBound    = regexp.MustCompile(`"range(?:Start|End|_start|_end)"\s*:\s*"([^"]+)"`)
	// addressAnnotation matches the keys by which Calico and Kube-OVN fix a pod's address.
	addressAnnotation = regexp.MustCompile(`/(ipAddrs|ipAddrsNoIpam|hwAddr|ip_address|mac_address|ip_pool)$`)
)

func findNetworks(ctx context.Context, cluster *kube.Cluster) (networks, error) {
	var list struct {
		Items []struct {
			metav1.PartialObjectMetadata
			Spec struct{ Config string }
		}
	}
	err := kube.Retry(ctx, func() error {
		body, err := cluster.Discovery().RESTClient().Get().AbsPath("/apis/k8s.cni.cncf.io/v1/network-attachment-definitions").DoRaw(ctx)
		if err != nil {
			return err
		}
		return json.Unmarshal(body, &list)
	})
	found := networks{forbidden: apierrors.IsForbidden(err), fixed: map[string]bool{}}
	if err != nil && !found.forbidden && !apierrors.IsNotFound(err) {
		return found, fmt.Errorf("list the NetworkAttachmentDefinitions: %w", err)
	}
	for _, definition := range list.Items {
		found.fixed[nameOf(&definition)] = fixesAddress(definition.Spec.Config)
	}
	return found, nil
}

// fixesAddress holds for an empty configuration too: the real one is then a file on each node.
func fixesAddress(config string) bool {
	bounds := rangeBound.FindAllStringSubmatch(config, -1)
	return strings.TrimSpace(config) == "" || fixedInConfig.MatchString(config) || len(bounds) == 2 && bounds[0][1] == bounds[1][1]
}

// attachment is one entry of a pod's request for networks.
type attachment struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// IPs is a list, or in older releases of Multus a string.
	IPs   json.RawMessage `json:"ips"`
	MAC   string          `json:"mac"`
	GUID  string          `json:"infiniband-guid"`
	Claim string          `json:"ipam-claim-reference"`
	Args  json.RawMessage `json:"cni-args"`
}

func (a attachment) asksForAddress() bool {
	return bytes.ContainsAny(a.IPs, ".:") || a.MAC+a.GUID+a.Claim != "" || bytes.Contains(a.Args, []byte(`"ips"`))
}

// attachments reads either a JSON list, or NAMESPACE/NAME@INTERFACE entries between commas.
func attachments(annotation string) (all []attachment, err error) {
	if strings.ContainsAny(annotation, "[{") {
		err = json.Unmarshal([]byte(annotation), &all)
		return all, err
	}
	for entry := range strings.FieldsSeq(strings.ReplaceAll(annotation, ",", " ")) {
		entry, _, _ = strings.Cut(entry, "@")
		namespace, name := path.Split(entry)
		all = append(all, attachment{Name: name, Namespace: strings.TrimSuffix(namespace, "/")})
	}
	return all, nil
}

// obstacle says, for restartObstacle, why two pods with these annotations might claim one address.
func (n networks) obstacle(namespace string, annotations map[string]string) string {
	const fixed = "has a fixed address"
	if slices.ContainsFunc(slices.Collect(maps.Keys(annotations)), addressAnnotation.MatchString) {
		return fixed
	}
	for _, request := range [][2]string{{"k8s.v1.cni.cncf.io/networks", namespace}, {"v1.multus-cni.io/default-network", metav1.NamespaceSystem}} {
		key, home := request[0], request[1]
		requested, err := attachments(annotations[key])
		switch {
		case err != nil:
			return "asks for networks in a way that the provider cannot read"
		case slices.ContainsFunc(requested, func(a attachment) bool {
			return a.asksForAddress() || n.fixed[cmp.Or(a.Namespace, home)+"/"+a.Name]
		}):
			return fixed
		case len(requested) > 0 && n.forbidden:
			return "may have a fixed address (the provider could not look, since it may not list NetworkAttachmentDefinitions)"
		}
	}
	return ""
}
