// Package kubeversion holds the rules of a Kubernetes upgrade: which versions may run side by
// side, and when a control plane can spare a node. It sends no request.
package kubeversion

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	k8sversion "k8s.io/apimachinery/pkg/util/version"

	"terraform.local/terraform-provider-upgrade/internal/version"
)

// maxMinor is far above any real one, and bounds the length of a path.
const maxMinor = 200

// exactForm allows a package's revision, as in "1.34.3-1.1".
var exactForm = regexp.MustCompile(`^v?1\.\d+\.\d+(-\d[\w.]*)?$`)

// Release is a release of Kubernetes 1.
type Release struct{ Minor, Patch int }

func clean(text string) string { return strings.ToLower(version.WithoutEpoch(text)) }

// Parse reads any vendor's spelling, such as "v1.31.4-eks-a1b2c3". A patch that is left out is 0.
func Parse(text string) (Release, error) {
	parsed, err := k8sversion.ParseGeneric(clean(text))
	if err != nil || parsed.Major() != 1 || parsed.Minor() > maxMinor {
		return Release{}, fmt.Errorf(`%.60q is not a version of Kubernetes, such as "1.34.3"`, text)
	}
	return Release{Minor: int(parsed.Minor()), Patch: int(parsed.Patch())}, nil
}

// ParseExact reads a release that is to be installed.
func ParseExact(text string) (Release, error) {
	if !exactForm.MatchString(clean(text)) {
		return Release{}, fmt.Errorf(`%.60q is not one stable release of Kubernetes, with its patch, such as "1.34.3"`, text)
	}
	return Parse(text)
}

// NamesPatch tells "1.34.0" from "1.34".
func NamesPatch(text string) bool {
	parsed, err := k8sversion.ParseGeneric(clean(text))
	return err == nil && len(parsed.Components()) > 2
}

// ImageTag is empty for an image that has none.
func ImageTag(image string) string {
	image, _, _ = strings.Cut(image, "@")
	_, tag, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":")
	return tag
}

func (r Release) String() string { return fmt.Sprintf("1.%d.%d", r.Minor, r.Patch) }

// Series is "1.34" for a minor of 34.
func Series(minor int) string { return fmt.Sprint("1.", minor) }

// Compare orders releases, the oldest first.
func Compare(a, b Release) int {
	return cmp.Or(cmp.Compare(a.Minor, b.Minor), cmp.Compare(a.Patch, b.Patch))
}

// Before reports whether r is the older.
func (r Release) Before(other Release) bool { return Compare(r, other) < 0 }

// OldestKubelet is the oldest minor that may run under an API server of the given one.
func OldestKubelet(server int) int {
	// Kubelets before 1.25 could be only two behind.
	return min(max(server-3, 25), server-2)
}
