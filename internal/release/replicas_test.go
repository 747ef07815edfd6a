package release_test

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// fewestReplicas is the lowest number that Deployment upf is given while something is done.
func (b *bed) fewestReplicas(during func()) int32 {
	b.t.Helper()
	deployments := b.cluster.AppsV1().Deployments(b.spec.Namespace)
	before, err := deployments.Get(b.t.Context(), "upf", metav1.GetOptions{})
	require.NoError(b.t, err)
	watch, err := deployments.Watch(b.t.Context(), metav1.ListOptions{FieldSelector: "metadata.name=upf", ResourceVersion: before.ResourceVersion})
	require.NoError(b.t, err)
	defer watch.Stop()
	during()
	const end = "end-of-watch"
	b.kubectl("annotate", "deployment", "upf", end+"=true")
	defer b.kubectl("annotate", "deployment", "upf", end+"-")
	fewest := int32(math.MaxInt32)
	for event := range watch.ResultChan() {
		deployment, ok := event.Object.(*appsv1.Deployment)
		require.True(b.t, ok, event)
		if fewest = min(fewest, *deployment.Spec.Replicas); deployment.Annotations[end] != "" {
			return fewest
		}
	}
	require.FailNow(b.t, "the watch ended early")
	return 0
}

func TestScaledReplicasSurviveAnUpgradeAndItsRollback(t *testing.T) {
	eitherWay(t, nil, func(t *testing.T, b *bed, serverSide bool) {
		b.kubectl("scale", "deployment", "upf", "--replicas=3")
		assert.EqualValues(t, 3, b.fewestReplicas(func() {
			for i, force := range []bool{false, true} {
				b.spec.ForceConflicts, b.spec.Set["image.tag"] = force, strconv.Itoa(i+2)
				plan := b.warnings()
				assert.Contains(t, plan, "Keeps as scaled: Deployment upf at 3 replicas.")
				assert.NotContains(t, plan, "Scales down")
				b.apply()

				b.breakPods()
				requireFailure(t, b.run(), "", "It was rolled back")
				b.mendPods()
			}
		}))
		assert.EqualValues(t, 1, b.fewestReplicas(func() {
			b.helm("upgrade", "upf", b.spec.Chart, "--set", "replicas=1", fmt.Sprint("--force-conflicts=", serverSide))
		}), "the control: Helm alone cuts them")
	})
}

func TestAnAutoscalerTakesOverFromTheChartWithNoDip(t *testing.T) {
	const autoscaler = `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: upf},
  spec: {minReplicas: 4, maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: upf}}}`
	eitherWay(t, nil, func(t *testing.T, b *bed, _ bool) {
		b.spec.Values = []string{"replicas: 3"}
		b.apply()
		b.write("templates/deployment.yaml", workload("Deployment", "upf", ""))
		assert.EqualValues(t, 3, b.fewestReplicas(b.apply))

		b.write("templates/autoscaler.yaml", autoscaler)
		b.apply()
		b.kubectl("wait", "deployment/upf", "--for=jsonpath={.spec.replicas}=4", "--timeout=3m")
		b.write("templates/deployment.yaml", workload("Deployment", "upf", "minReadySeconds: 1"))
		assert.EqualValues(t, 4, b.fewestReplicas(b.apply))
	})
}

func TestAChartThatLowersItsOwnNumberIsAnnounced(t *testing.T) {
	eitherWay(t, nil, func(t *testing.T, b *bed, serverSide bool) {
		b.spec.Values = []string{"replicas: 2"}
		b.apply()
		b.kubectl("scale", "deployment", "upf", "--replicas=3")
		b.spec.Values = []string{"replicas: 1"}
		if serverSide {
			require.ErrorContains(t, b.obstacle(), ".spec.replicas by kubectl. Forcing would scale it down from 3 to 1 replica.")
			b.spec.ForceConflicts = true
		}
		assert.Contains(t, b.warnings(), "Scales down: Deployment upf from 3 to 1 replica.")
		assert.EqualValues(t, 1, b.fewestReplicas(b.apply))
	})
}

func TestARollbackBringsBackTheReplicasThatRan(t *testing.T) {
	files := map[string]string{
		"templates/deployment.yaml": workload("Deployment", "upf", "{{ if hasKey .Values `count` }}replicas: {{ .Values.count }}{{ end }}"),
		"templates/bad.yaml":        "{{ if .Values.bad }}" + strings.Replace(workload("Deployment", "bad", ""), "bad:1", "bad:broken", 1) + "{{ end }}",
	}
	eitherWay(t, files, func(t *testing.T, b *bed, _ bool) {
		afterFailureWith := func(count string) string {
			b.spec.Set, b.spec.ReadyTimeout, b.spec.ForceConflicts = map[string]string{"count": count, "bad": "true"}, brief, true
			requireFailure(t, b.run(), "", "It was rolled back")
			return b.kubectl("get", "deployment", "upf", "--output=jsonpath={.spec.replicas}")
		}
		assert.Equal(t, "1", afterFailureWith("0"), "the good revision states no number")

		b.spec.Set, b.spec.ReadyTimeout = map[string]string{"count": "2"}, 0
		b.apply()
		b.kubectl("scale", "deployment", "upf", "--replicas=4")
		assert.Equal(t, "4", afterFailureWith("1"))
	})
}

func TestThePlanSaysThatAStoppedWorkloadStartsAgain(t *testing.T) {
	b := newBed(t, nil)
	b.apply()
	b.kubectl("scale", "deployment", "upf", "--replicas=0")
	b.spec.Set["image.tag"] = "2"
	assert.Contains(t, b.warnings(), "Scales up: Deployment upf from 0 to 1 replica.")
}
