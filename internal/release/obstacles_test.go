package release_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform.local/terraform-provider-upgrade/internal/release/helm"
)

// The apply, in which the API server is the judge, must fail exactly where the plan did.
func TestThePlanFindsTheConflictsThatTheServerDoes(t *testing.T) {
	t.Parallel()
	container := func(fields string) string {
		return `{"spec": {"template": {"spec": {"containers": [{"name": "upf", ` + fields + `}]}}}}`
	}
	for name, c := range map[string]struct{ kind, patch, field string }{
		"replicas, edited":            {"deployment", `{"spec": {"replicas": 2}}`, ".spec.replicas"},
		"an image":                    {"deployment", container(`"image": "lab.invalid/upf:hotfix"`), `.spec.template.spec.containers[name="upf"].image`},
		"the image that is wanted":    {"deployment", container(`"image": "lab.invalid/upf:2"`), ""},
		"a field that the chart adds": {"deployment", container(`"args": ["-debug"]`), `.spec.template.spec.containers[name="upf"].args`},
		"a field of their own":        {"deployment", container(`"env": [{"name": "DEBUG", "value": "1"}]`), ""},
		"a restart":                   {"deployment", `{"spec": {"template": {"metadata": {"annotations": {"restartedAt": "now"}}}}}`, ""},
		"an item with a default key":  {"service", `{"spec": {"ports": [{"port": 80, "targetPort": 9090}]}}`, `.spec.ports[port=80,protocol="TCP"].targetPort`},
		"an atomic map":               {"service", `{"spec": {"selector": {"track": "stable"}}}`, ".spec.selector"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t, nil)
			b.apply()
			b.kubectl("patch", c.kind, "upf", "--field-manager=someone", "--patch", c.patch)
			b.spec.Set["image.tag"], b.spec.Set["args[0]"] = "2", "-fast"
			if c.field == "" {
				assert.NotContains(t, b.warnings(), "someone")
				b.apply()
				return
			}
			failure := b.obstacle()
			require.ErrorContains(t, failure, c.field+" by someone")
			require.ErrorContains(t, failure, "force_conflicts, which overwrites")
			assert.False(t, failure.Mendable)

			err := b.run()
			requireFailure(t, err, "", `conflict with "someone"`)
			require.ErrorContains(t, err, "It was rolled back to revision 1", "the conflict must not fail the rollback too")

			b.spec.ForceConflicts = true
			assert.Regexp(t, `Overwrites: \w+ upf \(.* by someone\)`, b.warnings())
			b.apply()
			assert.Equal(t, "lab.invalid/upf:2", b.image())
		})
	}
}

func TestAClientSideUpgradeSaysWhatItOverwrites(t *testing.T) {
	b := newBed(t, nil)
	b.helm("install", "upf", b.spec.Chart, "--set", "replicas=1", "--server-side=false")
	b.kubectl("set", "image", "deployment/upf", "upf=lab.invalid/upf:hotfix")
	b.spec.Set["unused"] = "1"
	plan := b.warnings()
	assert.Contains(t, plan, ".image by kubectl-set).")
	assert.Contains(t, plan, "Images: lab.invalid/upf:hotfix to lab.invalid/upf:1.\nRestarts: Deployment upf.")
	b.apply()
	assert.Equal(t, "lab.invalid/upf:1", b.image())
}

func TestObjectsThatHelmDoesNotOwnFailThePlan(t *testing.T) {
	b := newBed(t, map[string]string{"templates/argo.yaml": configMap("argo", nil), "templates/other.yaml": configMap("other", nil)})
	b.create(configMap("argo", nil)+"data: {a: b}", "--field-manager=argocd-controller")
	b.create(configMap("other", map[string]string{helm.NameAnnotation: "smf", helm.NamespaceAnnotation: "core"}))
	failure := b.obstacle()
	require.ErrorContains(t, failure, "ConfigMap argo exists, and belongs to Argo CD")
	require.ErrorContains(t, failure, "ConfigMap other exists, and belongs to release core/smf")
	assert.True(t, failure.Mendable)
	requireFailure(t, b.run(), "", "cannot be imported into the current release")

	b.kubectl("label", "configmaps", "argo", "other", helm.ManagedByLabel+"=Helm")
	b.kubectl("annotate", "--overwrite", "configmaps", "argo", "other", helm.NameAnnotation+"=upf", helm.NamespaceAnnotation+"="+b.spec.Namespace)
	assert.Contains(t, b.warnings(), "Changes: ConfigMap argo, ConfigMap other.")
	b.apply()
}

func TestAKindThatIsNotServedFailsThePlan(t *testing.T) {
	b := newBed(t, nil)
	b.write("templates/slice.yaml", "{apiVersion: "+b.group()+"/v1, kind: Xslice, metadata: {name: one}}")
	failure := b.obstacle()
	require.ErrorContains(t, failure, "does not serve the kind of Xslice one ("+b.group()+"/v1)")
	assert.True(t, failure.Mendable)
	requireFailure(t, b.run(), "", "no matches for kind")

	afterItsOperator := b.step()
	afterItsOperator.Defined = []schema.GroupVersionKind{{Group: b.group(), Version: "v1", Kind: "Xslice"}}
	_, err := afterItsOperator.Preflight(t.Context())
	require.NoError(t, err)

	b.write("templates/definition.yaml", b.crd("slice", "first"))
	require.ErrorContains(t, b.obstacle(), "Xslice one", "Helm resolves every kind before it applies a template's CRD")
	requireFailure(t, b.run(), "", "no matches for kind")
}

func TestWhatTheServerWouldRefuseFailsThePlan(t *testing.T) {
	t.Parallel()
	database := workload("StatefulSet", "db", `replicas: 0
  serviceName: old
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}]`)
	const job = "{apiVersion: batch/v1, kind: Job, metadata: {name: seed}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'lab.invalid/seed:1'}]}}}}"
	for name, c := range map[string]struct{ object, from, to, plan, apply string }{
		"a serviceName":     {database, "old", "new", "StatefulSet db would get another spec.serviceName", "Forbidden"},
		"a volume's size":   {database, "1024Mi", "2Gi", "StatefulSet db would get another spec.volumeClaimTemplates", "Forbidden"},
		"a Job's image":     {job, "seed:1", "seed:2", "Job seed would get another spec.template", "immutable"},
		"an unknown field":  {database, "replicas", "replica", "StatefulSet db: .spec.replica: field not declared", "not declared"},
		"a repeated item":   {database, "name: main,", "name: main, env: [{name: A}, {name: A}],", `duplicate entries for key [name="A"]`, "duplicate"},
		"a hook of old API": {database, "\napiVersion", "{apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: old, annotations: {helm.sh/hook: pre-upgrade}}}\n---\napiVersion", "PodSecurityPolicy old (policy/v1beta1)", "no matches for kind"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t, map[string]string{"templates/object.yaml": c.object})
			b.apply()
			b.spec.Set["unused"] = "1"
			b.warnings()
			b.write("templates/object.yaml", strings.Replace(c.object, c.from, c.to, 1))
			require.ErrorContains(t, b.obstacle(), c.plan)
			requireFailure(t, b.run(), "", c.apply)
		})
	}
}

func TestAHookMayClearTheWay(t *testing.T) {
	b := newBed(t, map[string]string{
		"templates/db.yaml":       workload("StatefulSet", "db", "serviceName: {{ .Values.service | default `old` }}"),
		"templates/settings.yaml": configMap("settings", nil) + "data: {mode: chart}",
	})
	b.apply()
	b.kubectl("patch", "configmap", "settings", `--patch={"data": {"mode": "edited"}}`)
	b.write("templates/hook.yaml", configMap("settings", map[string]string{"helm.sh/hook": "pre-upgrade", "helm.sh/hook-delete-policy": "before-hook-creation,hook-succeeded"}))
	b.warnings()
	b.apply()

	b.spec.Set["service"] = "new"
	assert.Contains(t, b.warnings(), "Will fail unless a hook deletes the object first: StatefulSet db would get another spec.serviceName")
}

func TestWhatHelmWroteClientSideConflictsInAServerSideUpgrade(t *testing.T) {
	b := newBed(t, nil)
	b.apply()
	b.kubectl("create", "configmap", "settings", "--from-literal=mode=old", "--field-manager=helm")
	b.kubectl("label", "configmap", "settings", helm.ManagedByLabel+"=Helm")
	b.kubectl("annotate", "configmap", "settings", helm.NameAnnotation+"=upf", helm.NamespaceAnnotation+"="+b.spec.Namespace)
	b.write("templates/settings.yaml", configMap("settings", nil)+"data: {mode: new}")
	require.ErrorContains(t, b.obstacle(), ".data.mode by helm")
	requireFailure(t, b.run(), "", `conflict with "helm"`)
}

func TestAReleaseOfTheHelmProviderHasNothingToOverwrite(t *testing.T) {
	b := newBed(t, map[string]string{"templates/db.yaml": strings.Replace(workload("Deployment", "db", ""), "name: main,", "name: main, resources: {requests: {cpu: 0.1}},", 1)})
	b.helm("install", "upf", b.spec.Chart, "--set", "replicas=1", "--server-side=false")
	i := slices.Index(strings.Fields(b.kubectl("get", "deployment", "db", "--output=jsonpath={.metadata.managedFields[*].manager}")), "helm")
	b.kubectl("patch", "deployment", "db", "--type=json",
		fmt.Sprintf(`--patch=[{"op": "replace", "path": "/metadata/managedFields/%d/manager", "value": "terraform-provider-helm_v2.17.0_x5"}]`, i))
	b.spec.Set["unused"] = "1"
	assert.NotContains(t, b.warnings(), "Deployment db")
}

// editFirstRevision changes what Helm has stored, and no object.
func (b *bed) editFirstRevision(edit func(*helm.Revision)) {
	b.t.Helper()
	secrets, key := driver.NewSecrets(b.cluster.CoreV1().Secrets(b.spec.Namespace)), "sh.helm.release.v1.upf.v1"
	stored, err := secrets.Get(key)
	require.NoError(b.t, err)
	revision, ok := stored.(*helm.Revision)
	require.True(b.t, ok)
	edit(revision)
	require.NoError(b.t, secrets.Update(key, revision))
}

func (b *bed) editStored(from, to string) {
	b.t.Helper()
	b.editFirstRevision(func(revision *helm.Revision) {
		require.Contains(b.t, revision.Manifest, from)
		revision.Manifest = strings.ReplaceAll(revision.Manifest, from, to)
	})
}

func TestARemovedAPIInTheStoredManifestIsRefusedWithTheRemedy(t *testing.T) {
	eitherWay(t, nil, func(t *testing.T, b *bed, _ bool) {
		b.editStored("policy/v1\n", "policy/v1beta1\n")
		assert.Contains(t, b.warnings(), "The next upgrade will be refused, since the stored manifest has kinds that are gone: PodDisruptionBudget upf (policy/v1beta1).")

		b.spec.Set["image.tag"] = "2"
		failure := b.obstacle()
		require.ErrorContains(t, failure, fmt.Sprintf("helm mapkubeapis -n %s upf", b.spec.Namespace))
		assert.False(t, failure.Mendable)
		requireFailure(t, b.run(), "", "policy/v1beta1")

		b.editStored("policy/v1beta1\n", "policy/v1\n")
		assert.NotContains(t, b.warnings(), "v1beta1")
		b.apply()
	})
}

func TestAChartThatDoesNotRenderFailsThePlanUnlessItLooksAtTheCluster(t *testing.T) {
	b := newBed(t, map[string]string{
		"values.schema.json": `{"properties": {"replicas": {"type": "integer"}}}`,
		"templates/fail.txt": `{{ fail (tpl "no way" .) }}`,
	})
	require.ErrorContains(t, b.obstacle(), "no way")

	b.write("templates/fail.txt", `{{ if not (lookup "v1" "ConfigMap" .Release.Namespace "site") }}{{ fail "no site" }}{{ end }}`)
	assert.Contains(t, b.warnings(), "no site")

	b.spec.Set["replicas"] = "many"
	requireFailure(t, b.obstacle(), "values", "/replicas")
}
