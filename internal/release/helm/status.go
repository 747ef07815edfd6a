package helm

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling/engine"
	"github.com/fluxcd/cli-utils/pkg/kstatus/polling/event"
	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
)

var jobKind = schema.GroupKind{Group: "batch", Kind: "Job"}

// statusReader is the watcher's own, except for Jobs and for a status that it cannot parse.
type statusReader struct {
	engine.StatusReader
	// finishJobs wants a Job complete, where the watcher wants it started.
	finishJobs bool
}

func (r statusReader) ReadStatusForObject(ctx context.Context, reader engine.ClusterReader, object *manifest.Object) (*event.ResourceStatus, error) {
	result, err := r.StatusReader.ReadStatusForObject(ctx, reader, object)
	if err != nil {
		return nil, err
	}
	if _, err := status.Compute(object); err != nil {
		result.Error = nil
		result.Status, result.Message = unconventionalStatus(object)
	}
	isJob := object.GroupVersionKind().GroupKind() == jobKind && manifest.Field(object, "spec", "suspend") != true
	if isJob && r.finishJobs && result.Status == status.CurrentStatus && condition(object, "Complete") != "true" {
		result.Status, result.Message = status.InProgressStatus, "not complete"
	}
	return result, nil
}

// unconventionalStatus takes an object for ready unless its status says otherwise in common words.
func unconventionalStatus(object *manifest.Object) (status.Status, string) {
	observed, err := strconv.ParseInt(fmt.Sprint(manifest.Field(object, "status", "observedGeneration")), 10, 64)
	if err == nil && observed < object.GetGeneration() {
		return status.InProgressStatus, fmt.Sprintf("its controller has seen generation %d of %d", observed, object.GetGeneration())
	}
	phase, _ := manifest.Field(object, "status", "phase").(string)
	if slices.Contains([]string{"Pending", "Progressing", "Degraded", "Failed", "Error"}, phase) {
		return status.InProgressStatus, "phase " + phase
	}
	for _, name := range []string{"Ready", "Available"} {
		if condition(object, name) == "false" {
			return status.InProgressStatus, "not " + name
		}
	}
	return status.CurrentStatus, ""
}

// condition is the status of a condition in lower case, since some controllers write a boolean.
func condition(object *manifest.Object, name string) string {
	conditions, _ := manifest.Field(object, "status", "conditions").([]any)
	for _, entry := range conditions {
		if fields, _ := entry.(map[string]any); fields["type"] == name {
			return strings.ToLower(fmt.Sprint(fields["status"]))
		}
	}
	return ""
}
