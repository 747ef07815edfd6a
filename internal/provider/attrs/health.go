package attrs

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Health is a health.Spec.
func Health(required bool) schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{
		Required: required,
		Optional: !required,
		MarkdownDescription: "The checks that must all be online. Each starts offline. " +
			"See the [guide to health checks](../guides/health-checks.md).",
		Attributes: map[string]schema.Attribute{
			"interval":      Duration("The pause between two probes of a check. Defaults to `2s`."),
			"timeout":       Duration("How long a probe may take before it counts as a failure. Defaults to `10s`."),
			"success_count": optionalCount("How many passes in a row bring a check online. Defaults to 3."),
			"failure_count": optionalCount("How many failures in a row take a check offline. Defaults to 2."),
			"deadline": Duration("How long each wait for health may take. Defaults to `10m` on a node pool, to `host_timeout` on hosts " +
				"and chassis, to `ready_timeout` plus `stable_for` on a release, and to the step's `timeouts` in a verification."),
			"checks": schema.MapNestedAttribute{
				Required:            true,
				MarkdownDescription: "At least one check, by any name. Each sets exactly one kind.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"http":                httpCheck(),
					"tcp":                 tcpCheck(),
					"kubernetes_service":  serviceCheck(),
					"kubernetes_resource": resourceCheck(),
					"prometheus":          prometheusCheck(),
					"command":             commandCheck(),
					"ovn_load_balancer":   loadBalancerCheck(),
				}},
			},
		},
	}
}

func httpCheck() schema.Attribute {
	return Object("Passes when a GET gives the wanted status and body.", withEndpoint("The URL to get.", map[string]schema.Attribute{
		"status":       optionalCount("The wanted status. Defaults to any from 200 to 299."),
		"body_matches": Text("A regular expression (RE2) that must match somewhere in a body of at most 8 MiB."),
		"follow_redirects": schema.BoolAttribute{
			Optional:            true,
			MarkdownDescription: "Follow up to 10 redirects. No header goes to another scheme, host or port. Defaults to false.",
		},
	}))
}

func tcpCheck() schema.Attribute {
	return Object("Passes when an address accepts a connection.", map[string]schema.Attribute{
		"address": RequiredText("A host and a port, such as `db.example.com:5432`."),
	})
}

func serviceCheck() schema.Attribute {
	return Object("Passes when a Service has enough endpoints that are ready and not terminating.", map[string]schema.Attribute{
		"namespace": RequiredText("The Service's namespace."),
		"name":      RequiredText("The Service's name."),
		"min_ready": optionalCount("The fewest ready endpoints. Defaults to 1."),
	})
}

func resourceCheck() schema.Attribute {
	return Object("Passes when an object has a condition at its current generation.", map[string]schema.Attribute{
		"api_version": RequiredText("The object's API version, such as `apps/v1`."),
		"kind":        RequiredText("The object's kind, such as `Deployment`."),
		"namespace":   Text("The object's namespace, if its kind has them."),
		"name":        RequiredText("The object's name."),
		"condition":   Text("The type of the condition. Defaults to `Ready`."),
		"status":      Text("`True` or `False`. Defaults to `True`."),
	})
}

func prometheusCheck() schema.Attribute {
	return Object("Passes when a query returns series, and every value is within `min` and `max`. "+
		"With neither, every value must be other than 0.",
		withEndpoint("The server's URL, such as `https://prometheus.example.com`.", map[string]schema.Attribute{
			"query":      RequiredText("An instant query, such as `up{job=\"upf\"} == 1`. The guide says how comparisons are judged."),
			"min":        schema.Float64Attribute{Optional: true, MarkdownDescription: "The lowest good value."},
			"max":        schema.Float64Attribute{Optional: true, MarkdownDescription: "The highest good value."},
			"min_series": optionalCount("The fewest series that the query must return. Defaults to 1."),
		}))
}

func loadBalancerCheck() schema.Attribute {
	return Object("Passes when OVN's own probes find a load balancer's backends online, on chassis that are keeping up. "+
		"It needs a resource with a `deployment`.", map[string]schema.Attribute{
		"name":       RequiredText("The load balancer's name or UUID in the northbound database."),
		"min_online": optionalCount("The fewest backends of each virtual IP that must be online. Defaults to all."),
	})
}

func commandCheck() schema.Attribute {
	command := Command("Passes when a script exits with 0. It runs beside Terraform, with Terraform's environment, except in `unit_health`.")
	command.Attributes["timeout"] = Duration("How long the script may run. Defaults to `health.timeout`.")
	return command
}

func withEndpoint(url string, attributes map[string]schema.Attribute) map[string]schema.Attribute {
	maps.Copy(attributes, map[string]schema.Attribute{
		"url":            RequiredText(url),
		"ca_certificate": Text("The authorities to trust, in PEM. They replace the system's, where a release's `repository_ca_certificate` adds to them."),
		"token_env":      Text("The name of an environment variable that holds a bearer token."),
		"headers": schema.MapAttribute{
			Optional:            true,
			ElementType:         types.StringType,
			MarkdownDescription: "Request headers, `Host` among them. They are kept in the state.",
		},
		"headers_env": schema.MapAttribute{
			Optional:            true,
			ElementType:         types.StringType,
			MarkdownDescription: "Secret request headers, each with the name of the environment variable that holds its value.",
		},
	})
	return attributes
}

// optionalCount refuses 0, which the domain would take for the default.
func optionalCount(description string) schema.Attribute {
	return schema.Int64Attribute{Optional: true, MarkdownDescription: description, Validators: []validator.Int64{int64validator.AtLeast(1)}}
}
