package release_test

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestThePlanOfAnInstall(t *testing.T) {
	b := newBed(t, map[string]string{
		"templates/first.yaml": configMap("first", map[string]string{"helm.sh/hook": "pre-install"}),
		"templates/later.yaml": configMap("later", map[string]string{"helm.sh/hook": "pre-upgrade"}),
	})
	b.spec.Namespace, b.spec.CreateNamespace = b.spec.Namespace+"-new", true
	assert.Equal(t, `Release ID will be installed: Chart upf 1.0.0.
Adds: Deployment upf, PodDisruptionBudget upf, Service upf.
Images: lab.invalid/upf:1 (new).
Runs hooks: ConfigMap first (pre-install).`, b.warnings())
	assert.Empty(t, b.history())
	b.apply()
	assert.Empty(t, b.warnings())
}

func TestThePlanOfAnAdoptionWithoutTheLiveValues(t *testing.T) {
	b := newBed(t, map[string]string{
		"templates/redis.yaml": "{{ if (.Values.redis).enabled }}" + workload("StatefulSet", "redis", "") + "---\n" +
			configMap("data", map[string]string{"helm.sh/resource-policy": "keep"}) + "{{ end }}",
	})
	b.helm("install", "upf", b.spec.Chart, "--set", "replicas=4,redis.enabled=true,redis.password=hunter2")
	b.spec.Values = []string{"{replicas: 1, podDisruptionBudget: {enabled: false}}"}
	assert.Equal(t, `Release ID will be changed: Chart upf stays at 1.0.0.
Drops live values: redis.enabled, redis.password.
Deletes: PodDisruptionBudget upf, StatefulSet redis.
Scales down: Deployment upf from 4 to 1 replica.
Leaves behind: ConfigMap data.
Changes: Deployment upf.`, b.warnings())

	b.apply()
	assert.Empty(t, b.kubectl("get", "statefulsets,poddisruptionbudgets", "--output=name"))
	assert.True(t, b.hasConfigMap("data"))
}

func TestThePlanOfAnUpgrade(t *testing.T) {
	b := newBed(t, map[string]string{
		"templates/label.yaml":  "{apiVersion: v1, kind: ConfigMap, metadata: {name: label, labels: {chart: '{{ .Chart.Version }}'}}}",
		"templates/still.yaml":  workload("Deployment", "still", ""),
		"templates/manual.yaml": workload("StatefulSet", "manual", "updateStrategy: {type: OnDelete}"),
	})
	b.apply()
	b.write("Chart.yaml", "{apiVersion: v2, name: upf, version: 1.1.0}")
	b.write("templates/manual.yaml", `{{ `+fmt.Sprintf("%q", workload("StatefulSet", "manual", "updateStrategy: {type: OnDelete}"))+` | replace ":1" ":7" }}`)
	b.write("templates/extra.yaml", configMap("extra", nil))
	b.spec.Set["image.tag"] = "2"
	assert.Equal(t, `Release ID will be upgraded: Chart upf goes from 1.0.0 to 1.1.0.
Adds: ConfigMap extra.
Changes: Deployment upf, StatefulSet manual.
Changes only the labels of: ConfigMap label.
Images: lab.invalid/manual:1 to lab.invalid/manual:7, lab.invalid/upf:1 to lab.invalid/upf:2.
Restarts: Deployment upf.`, b.warnings())

	b.write("Chart.yaml", "{apiVersion: v2, name: upf, version: 0.9.0}")
	assert.Contains(t, b.warnings(), "will be downgraded: Chart upf goes from 1.0.0 back to 0.9.0.")
	b.write("Chart.yaml", "{apiVersion: v2, name: smf, version: 1.0.0}")
	assert.Contains(t, b.warnings(), "Chart smf replaces chart upf")
}

func TestThePlanAfterAFailedRevisionCountsWhatThatLeft(t *testing.T) {
	b := newBed(t, nil)
	b.apply()
	b.write("templates/extra.yaml", configMap("extra", nil))
	b.interrupt()
	b.remove("templates/extra.yaml")
	plan := b.warnings()
	assert.Contains(t, plan, "Deletes: ConfigMap extra.")
	assert.Contains(t, plan, "Images: lab.invalid/upf:broken to lab.invalid/upf:1.")
}

func TestThePlanNamesOnlyTheKeysOfSecrets(t *testing.T) {
	b := newBed(t, map[string]string{"templates/secret.yaml": `
apiVersion: v1
kind: Secret
metadata: {name: login}
data: {password: {{ b64enc .Values.password }}, user: YWRtaW4=}
stringData: {token: {{ .Values.password }}-token}`})
	b.helm("install", "upf", b.spec.Chart, "--set", "replicas=1,password=hunter1,dropped=hunter0")
	b.kubectl("patch", "secret", "login", `--patch={"stringData": {"password": "hunter3"}}`)
	b.spec.Set["password"] = "hunter2"

	plan, err := b.plan()
	assert.Contains(t, plan, "Drops live values: dropped.\nChanges: Secret login (password, token).")
	require.ErrorContains(t, err, ".data.password by kubectl-patch")
	for _, form := range []string{"hunter", base64.StdEncoding.EncodeToString([]byte("hunter"))} {
		assert.NotContains(t, plan+err.Error(), form)
	}
}

func TestALongPlanStaysShortButNamesEveryLoss(t *testing.T) {
	b := newBed(t, map[string]string{"templates/many.yaml": "{{ range until 30 }}\n---\n" + configMap(`"{{ $.Values.prefix }}{{ . }}"`, nil) + "{{ end }}"})
	b.spec.Set["prefix"] = "old"
	b.apply()
	b.spec.Set["prefix"] = "new"
	plan := b.warnings()
	for i := range 30 {
		assert.Regexp(t, fmt.Sprintf(`Deletes: .*ConfigMap old%d\b`, i), plan)
	}
	assert.Regexp(t, `Adds: (ConfigMap new\d+,? ){10}and 20 more`, plan)
}

func TestWriteOnlyValuesHideNothingElseInThePlan(t *testing.T) {
	b := newBed(t, map[string]string{"templates/named.yaml": configMap(`"{{ .Values.password }}"`, nil)})
	b.spec.SecretValues, b.spec.SecretValuesVersion = []string{"{password: hunter2, database: 0}"}, "1"
	b.spec.Values = []string{"{replicas: 2, image: {tag: 1.4.0-rc1}, role: upf}"}
	b.apply()
	b.spec.SecretValues = []string{"{password: hunter3, database: 0}"}
	b.spec.Values = []string{"{replicas: 1, image: {tag: 1.5.0}}"}
	assert.Equal(t, `Release ID will be changed: Chart upf stays at 1.0.0.
Drops live values: role.
Deletes: ConfigMap (secret).
Scales down: Deployment upf from 2 to 1 replica.
Adds: ConfigMap (secret).
Changes: Deployment upf.
Images: lab.invalid/upf:1.4.0-rc1 to lab.invalid/upf:1.5.0.
Restarts: Deployment upf.`, b.warnings())
}

func TestThePlanSaysThatARotatedSecretIsOverwritten(t *testing.T) {
	files := map[string]string{"templates/secret.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {user: admin, password: chart}}"}
	eitherWay(t, files, func(t *testing.T, b *bed, _ bool) {
		b.spec.Set["unused"] = "1"
		assert.NotContains(t, b.warnings(), "Secret")
		b.kubectl("patch", "secret", "login", `--patch={"data": {"password": "cm90YXRlZA=="}}`)
		assert.Contains(t, b.warnings(), "Overwrites: Secret login (password).")
		b.apply()
		assert.Equal(t, "chart", b.kubectl("get", "secret", "login", "--output=go-template={{base64decode .data.password}}"))
	})
}

func TestThePlanGoesByWhatANamespaceMeans(t *testing.T) {
	b := newBed(t, nil)
	role := "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: " + b.spec.Namespace + "%s}}"
	b.write("templates/role.yaml", fmt.Sprintf(role, ", namespace: kube-system"))
	b.apply()
	b.write("templates/role.yaml", fmt.Sprintf(role, ""))
	b.write("templates/away.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: away, namespace: nowhere}}")
	plan := b.warnings()
	assert.NotContains(t, plan, "Deletes")
	assert.Contains(t, plan, "Needs what does not exist yet: Namespace nowhere.")
}
