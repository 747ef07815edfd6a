package release_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/release"
)

func TestInstallUpgradeAndNothingInBetween(t *testing.T) {
	b := newBed(t, nil)
	assert.Equal(t, "not installed", b.pending())
	b.spec.Set["podAnnotations.lab\\.terraform\\.local/ready-after"] = "1s"
	b.apply()
	deployment, err := b.cluster.AppsV1().Deployments(b.spec.Namespace).Get(t.Context(), "upf", metav1.GetOptions{})
	require.NoError(t, err)
	assert.EqualValues(t, 1, deployment.Status.ReadyReplicas)
	assert.Empty(t, b.pending())

	b.spec.Values, b.spec.Version = []string{"\ufeff# The same, saved on Windows.\r\nreplicas: 1\r\n"}, "v1.0"
	assert.Empty(t, b.pending())
	b.apply()
	assert.Equal(t, []string{"1 deployed"}, b.history())
	assert.EqualValues(t, 1, b.guarded.Load(), "only the install passes the guard")

	b.spec.Set["image.tag"] = "2"
	assert.Equal(t, "revision 1 has other values", b.pending())
	b.apply()
	assert.Equal(t, "lab.invalid/upf:2", b.image())
	info, err := b.step().Info(t.Context())
	require.NoError(t, err)
	assert.Equal(t, release.Info{Revision: 2, Status: "deployed", ChartVersion: "1.0.0", AppVersion: "1", Services: []string{"upf"}}, info)

	b.spec.Values, b.spec.Set = nil, nil
	b.apply()
	assert.Equal(t, "lab.invalid/upf:1", b.image(), "no values must not mean the last revision's values")
}

func TestGuardRefusalTouchesNothing(t *testing.T) {
	b := newBed(t, nil)
	b.spec.Namespace, b.spec.CreateNamespace = b.spec.Namespace+"-new", true
	outdated := errors.New("the pool is outdated")
	built, err := release.New(b.cluster, b.spec, func(_ context.Context, what string, _ func(context.Context) error) error {
		assert.Equal(t, "release "+b.spec.Namespace+"/upf", what)
		return outdated
	})
	require.NoError(t, err)
	require.ErrorIs(t, built.Run(t.Context()), outdated)
	_, err = b.cluster.CoreV1().Namespaces().Get(t.Context(), b.spec.Namespace, metav1.GetOptions{})
	assert.False(t, b.found(err))
}

func TestCreateNamespace(t *testing.T) {
	b := newBed(t, nil)
	b.spec.Namespace += "-new"
	requireFailure(t, b.run(), "namespace", "set create_namespace")
	assert.Zero(t, b.guarded.Load())
	b.spec.CreateNamespace = true
	b.apply()
	assert.True(t, b.hasDeployment())
}

func TestLocalChartChangedUnderTheSameVersion(t *testing.T) {
	b := newBed(t, nil)
	digest := func() string {
		source, err := b.spec.LoadLocal()
		require.NoError(t, err)
		return source.Digest
	}
	b.spec.ChartDigest = digest()
	b.apply()

	b.write("templates/extra.yaml", configMap("extra", nil))
	requireFailure(t, b.run(), "chart", "has changed since the plan")
	assert.False(t, b.hasConfigMap("extra"))

	b.spec.ChartDigest = digest()
	assert.Equal(t, "revision 1 has other chart files", b.pending())
	b.apply()
	assert.True(t, b.hasConfigMap("extra"))
	assert.Empty(t, b.pending())
}

func TestHistoryIsLimited(t *testing.T) {
	b := newBed(t, nil)
	b.spec.MaxHistory = new(2)
	for i := range 3 {
		b.spec.Set["unused"] = strconv.Itoa(i)
		b.apply()
	}
	assert.Equal(t, []string{"2 superseded", "3 deployed"}, b.history())
}

func TestNumbersThatJSONRoundsStillCountAsChanged(t *testing.T) {
	b := newBed(t, nil)
	b.spec.Set["iccid"] = "8944500102198304826"
	b.apply()
	b.apply()
	b.spec.Set["iccid"] = "8944500102198304827"
	b.apply()
	assert.Equal(t, []string{"1 superseded", "2 deployed"}, b.history())
}

func TestNewerLabelsAreRefused(t *testing.T) {
	b := newBed(t, nil)
	b.helm("install", "upf", b.spec.Chart, "--set", "replicas=0", "--labels", "upgrade.terraform.local/format=3")
	requireFailure(t, b.run(), "", "have format 3")
}

func TestServicesWithoutANamesakeAreThoseBeforeRunningWorkloads(t *testing.T) {
	service := func(name, selector string) string {
		return fmt.Sprintf("---\n{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {selector: %s, ports: [{port: 80}]}}\n", name, selector)
	}
	b := newBed(t, map[string]string{
		"templates/service.yaml": service("front", "{app: upf}") + service("metrics", "{app: upf}") +
			service("standby", "{app: idle}") + service("foreign", "{app: other}") + service("manual", "{}"),
		"templates/idle.yaml": workload("Deployment", "idle", "replicas: 0"),
	})
	services := func() []string {
		info, err := b.step().Info(t.Context())
		require.NoError(t, err)
		return info.Services
	}
	b.apply()
	assert.Equal(t, []string{"front", "metrics"}, services())
	b.create(service("upf", "{app: upf}"))
	assert.Equal(t, []string{"upf"}, services())
}

func TestDestroy(t *testing.T) {
	b := newBed(t, nil)
	b.apply()
	warnings, err := b.stepFor(b.stored()).Destroy(t.Context())
	require.NoError(t, err)
	assert.Len(t, warnings, 1)
	assert.Equal(t, []string{"1 deployed"}, b.history())

	// The failed revision lacks the budget, which Helm's uninstall would therefore leave.
	b.write("templates/hook.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: BAD, annotations: {helm.sh/hook: pre-upgrade}}")
	b.spec.Set["podDisruptionBudget.enabled"], b.spec.RollbackOnFailure = "false", new(false)
	requireFailure(t, b.run(), "", "pre-upgrade hooks failed")

	b.spec.UninstallOnDestroy = true
	for range 2 {
		warnings, err = b.stepFor(b.stored()).Destroy(t.Context())
		require.NoError(t, err)
		assert.Empty(t, warnings)
	}
	assert.Empty(t, b.history())
	assert.False(t, b.hasDeployment())
	_, err = b.cluster.PolicyV1().PodDisruptionBudgets(b.spec.Namespace).Get(t.Context(), "upf", metav1.GetOptions{})
	assert.False(t, b.found(err))
}
