package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

const (
	environmentFile = "bin/lab.env"
	environment     = `export PATH=%s:"$PATH"
export KUBECONFIG=%s TF_CLI_CONFIG_FILE=%s XDG_STATE_HOME=%s
cd %s
`
	instructions = `
  . ` + environmentFile + `

Then follow docs/guides/tutorial.md. docs/guides/lab.md lists the files and annotations that drive the nodes.

The control plane is real, and the nodes are simulated: they run no container and no sshd. So "pod" and "ssh"
access cannot work here, nor the requirements that need them, such as kernel and system_updates. Nothing answers at
a pod's or a Service's address. Use node_access = { local = {} } with scripts, and kubernetes_service checks.

Ctrl-C here stops the lab and removes its files.
`
	noPodAccess = `The lab's nodes are simulated and run no container, so pod access cannot work: use node_access = { local = {} }`
)

func up(ctx context.Context, p *playground) error {
	bin, err := toolchain.BinDir(ctx)
	if err != nil {
		return err
	}
	tutorial, quote := filepath.Join(p.cluster.Dir, "tutorial"), shellescape.Quote
	script := fmt.Appendf(nil, environment, quote(bin), quote(p.cluster.Kubeconfig), quote(p.CLIConfig), quote(p.cluster.Dir), quote(tutorial))
	if err := errors.Join(
		refusePodAccess(ctx, p.cluster),
		os.CopyFS(tutorial, os.DirFS("examples/tutorial")),
		os.WriteFile(environmentFile, script, 0o600),
	); err != nil {
		return err
	}
	defer os.Remove(environmentFile)
	heading("The lab is up. In another terminal, in this directory, run:")
	fmt.Print(instructions)
	<-ctx.Done()
	return nil
}

// refusePodAccess makes an apply fail at once, where it would wait for a command that never runs.
func refusePodAccess(ctx context.Context, cluster *lab.Cluster) error {
	client, name := cluster.Client.AdmissionregistrationV1(), metav1.ObjectMeta{Name: "lab"}
	creatingPods := admissionv1.RuleWithOperations{
		Operations: []admissionv1.OperationType{admissionv1.Create},
		Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}},
	}
	_, policyErr := client.ValidatingAdmissionPolicies().Create(ctx, &admissionv1.ValidatingAdmissionPolicy{
		ObjectMeta: name,
		Spec: admissionv1.ValidatingAdmissionPolicySpec{
			MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: creatingPods}}},
			Validations:      []admissionv1.Validation{{Expression: `!object.metadata.name.startsWith("upgrade-node-")`, Message: noPodAccess}},
		},
	}, metav1.CreateOptions{})
	_, bindingErr := client.ValidatingAdmissionPolicyBindings().Create(ctx, &admissionv1.ValidatingAdmissionPolicyBinding{
		ObjectMeta: name,
		Spec:       admissionv1.ValidatingAdmissionPolicyBindingSpec{PolicyName: name.Name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny}},
	}, metav1.CreateOptions{})
	return errors.Join(policyErr, bindingErr)
}
