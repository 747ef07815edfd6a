package release_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
)

func job(name, fields, podAnnotations string) string {
	return fmt.Sprintf(`
apiVersion: batch/v1
kind: Job
metadata: {name: %s}
spec:
  %s
  template:
    metadata: {annotations: {%s}}
    spec: {restartPolicy: Never, containers: [{name: main, image: lab.invalid/migrate}]}
`, name, fields, podAnnotations)
}

func TestJobsAreWaitedForOnRequest(t *testing.T) {
	b := newBed(t, map[string]string{"templates/job.yaml": job("endless", "", "")})
	b.apply()

	b.spec.WaitForJobs = true
	b.write("templates/job.yaml", job("slow", "", lab.SucceedAfter+": 3s")+"---"+job("fleeting", "ttlSecondsAfterFinished: 0", lab.SucceedAfter+": 1s"))
	b.apply()
	assert.Equal(t, "1", b.kubectl("get", "job", "slow", "--output=jsonpath={.status.succeeded}"))

	b.write("templates/job.yaml", job("failing", "activeDeadlineSeconds: 2", ""))
	err := b.run()
	requireFailure(t, err, "", "It was rolled back to revision 2")
	require.ErrorContains(t, err, "failing")
	assert.NotContains(t, err.Error(), "gave up", "a Job that has failed ends the wait")
}

// An Argo Rollout's observedGeneration is a string.
func TestAStatusThatTheWatcherCannotParseIsReadByItsWords(t *testing.T) {
	b := newBed(t, nil)
	b.write("crds/rollout.yaml", strings.Replace(b.crd("rollout", "first"),
		"schema: {openAPIV3Schema: {", "subresources: {status: {}}, schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: true, ", 1))
	b.write("templates/rollout.yaml", "{apiVersion: "+b.group()+"/v1, kind: Xrollout, metadata: {name: web}, spec: {tag: '{{ .Values.tag }}'}}")
	b.apply()
	report := func(generation int, phase string) {
		b.kubectl("patch", "rollouts."+b.group(), "web", "--subresource=status", "--type=merge",
			fmt.Sprintf(`--patch={"status": {"observedGeneration": "%d", "phase": %q}}`, generation, phase))
	}
	awaits := func(what string) {
		b.eventually(func() bool { return strings.Contains(b.progress.String(), "Xrollout web ("+what+")") })
	}
	report(1, "Healthy")

	b.spec.Set["tag"] = "2"
	built, result := b.step(), make(chan error, 1)
	go func() { result <- built.Run(b.context()) }()
	awaits("its controller has seen generation 1 of 2")
	report(2, "Progressing")
	awaits("phase Progressing")
	report(2, "Healthy")
	require.NoError(t, <-result)
}
