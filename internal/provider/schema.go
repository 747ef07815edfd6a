package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
)

func (upgradeProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Upgrades running systems with no outage. After any interruption, the same `apply` carries on.",
		Attributes: map[string]schema.Attribute{
			"kubernetes":         cluster("How to reach the cluster. There is no default, and no environment variable is read."),
			"management_cluster": cluster("How to reach the cluster that runs Cluster API, for `scaler.cluster_api`. There is no default."),
			"ssh":                attrs.SSH(),
			"lease_duration": schema.StringAttribute{
				Optional: true,
				MarkdownDescription: "How long a killed apply keeps the next one waiting, from `1s` to `1h`. A running step stops " +
					"when it cannot renew its lease for two thirds of this. Defaults to `30s`.",
				Validators: []validator.String{attrs.DurationValidator{}},
			},
			"progress_file": text("A file to which each event of a run is appended, as JSON Lines."),
			"progress_stderr": flag("Write each event of a run to Terraform's standard error as it happens, for a CI log. It needs Linux, and " +
				"warns where it cannot work. Defaults to false."),
			"report_file": text("A file for a Markdown summary of the apply, fit for a CI job's page. It is replaced as the apply goes on, " +
				"so give each provider block its own. It quotes errors, and with them the output of failed commands."),
			"skip_permission_check": schema.BoolAttribute{
				Optional: true,
				MarkdownDescription: "Let a plan pass with less access than apply has: a Kubernetes identity that can only read, or a login that " +
					"hosts refuse. Apply still checks its own permissions before it changes anything. Defaults to false.",
			},
		},
	}
}

// cluster is a kube.Config.
func cluster(description string) schema.Attribute {
	return schema.SingleNestedAttribute{
		Optional:            true,
		MarkdownDescription: description,
		Attributes: map[string]schema.Attribute{
			"config_path":              text("The path of a kubeconfig."),
			"config_paths":             texts("The paths of several kubeconfigs, merged as kubectl does."),
			"config_raw":               secret("The text of a kubeconfig."),
			"config_context":           text("The kubeconfig's context. Defaults to its current one."),
			"config_context_auth_info": text("The kubeconfig's user, instead of the context's."),
			"config_context_cluster":   text("The kubeconfig's cluster, instead of the context's."),
			"in_cluster":               flag("Use the service account of the pod that Terraform runs in. Defaults to false."),

			"host":                   text("The API server's URL."),
			"cluster_ca_certificate": text("The certificate of the cluster's authority, in PEM. It replaces the system's authorities."),
			"tls_server_name":        text("The name that the server's certificate must have, instead of the host's."),
			"insecure":               flag("Accept any certificate from the server. Defaults to false."),
			"proxy_url":              secret("An `http`, `https` or `socks5` proxy."),

			"token":              secret("A bearer token. It may expire during a long apply, which `exec` avoids."),
			"username":           text("The user name for basic authentication."),
			"password":           secret("The password for basic authentication."),
			"client_certificate": text("A client certificate, in PEM form."),
			"client_key":         secret("The client certificate's key, in PEM form."),
			"exec": schema.SingleNestedAttribute{
				Optional:            true,
				MarkdownDescription: "A credential plugin, which runs again whenever its credential expires.",
				Attributes: map[string]schema.Attribute{
					"api_version": schema.StringAttribute{Required: true, MarkdownDescription: "Such as `client.authentication.k8s.io/v1`."},
					"command":     schema.StringAttribute{Required: true, MarkdownDescription: "The program."},
					"args":        texts("Its arguments."),
					"env": schema.MapAttribute{
						Optional: true, Sensitive: true, ElementType: types.StringType,
						MarkdownDescription: "Variables to add to its environment.",
					},
				},
			},
		},
	}
}

func text(description string) schema.Attribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: description}
}

func secret(description string) schema.Attribute {
	return schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: description}
}

func texts(description string) schema.Attribute {
	return schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: description}
}

func flag(description string) schema.Attribute {
	return schema.BoolAttribute{Optional: true, MarkdownDescription: description}
}
