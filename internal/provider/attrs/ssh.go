package attrs

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

// SSH is the provider's host.SSHConfig.
func SSH() schema.Attribute {
	override := sshHost()
	override["address"] = sshText("Where to reach the host, instead of the address that a resource has for it.")

	attributes := sshHost()
	attributes["config_file"] = sshText("An OpenSSH configuration, such as `~/.ssh/config`. It fills what the other settings leave unset, " +
		"and an address may then be one of its aliases.")
	attributes["hosts"] = schema.MapNestedAttribute{
		Optional:            true,
		MarkdownDescription: "The settings in which a host differs, by the name of the node or host.",
		NestedObject:        schema.NestedAttributeObject{Attributes: override},
	}
	return schema.SingleNestedAttribute{
		Optional: true,
		MarkdownDescription: "How to log in to hosts. A login needs `config_file`, or else a user, a key or the agent, and `known_hosts_file` or `host_key`. " +
			"See the [guide to hosts](guides/hosts.md).",
		Attributes: attributes,
	}
}

func sshHost() map[string]schema.Attribute {
	bastion := sshLogin()
	bastion["address"] = sshText("The bastion's name or IP address, with or without a port. `none` means no bastion.")

	attributes := sshLogin()
	attributes["sudo"] = schema.BoolAttribute{
		Optional:            true,
		MarkdownDescription: "Run commands through `sudo`. Defaults to whether `sudo_password` is set.",
	}
	attributes["sudo_password"] = sshSecret("The password to give if sudo asks for one. Take it from an ephemeral value, which no saved plan keeps.")
	attributes["bastion"] = schema.SingleNestedAttribute{
		Optional:            true,
		MarkdownDescription: "A machine to connect through. It inherits what it does not set from `ssh`, apart from `host_key`.",
		Attributes:          bastion,
	}
	return attributes
}

func sshLogin() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"user": sshText("The user to log in as."),
		"port": schema.Int64Attribute{
			Optional:            true,
			MarkdownDescription: "The port, for an address that has none. Defaults to 22.",
			Validators:          []validator.Int64{int64validator.Between(1, 65535)},
		},
		"private_key":      sshSecret("A private key, in OpenSSH or PEM form."),
		"private_key_file": sshText("The path of a private key."),
		"passphrase":       sshSecret("The passphrase of an encrypted private key."),
		"certificate":      sshText("An OpenSSH certificate for the private key, or for a key in the agent."),
		"certificate_file": sshText("The path of such a certificate. It is read at each login, so it may be renewed during an apply."),
		"agent": schema.BoolAttribute{
			Optional:            true,
			MarkdownDescription: "Offer the keys of the agent at `SSH_AUTH_SOCK`. The agent is not forwarded. Defaults to false.",
		},
		"known_hosts_file": sshText("The path of a known_hosts file, such as `~/.ssh/known_hosts`. It is only read."),
		"host_key":         sshText("The host's public key, or several on a line each. It is used instead of `known_hosts_file`."),
		"connect_timeout": schema.StringAttribute{
			Optional:            true,
			MarkdownDescription: "How long to wait for a connection, a login or the answer to a keepalive. Defaults to `30s`.",
			Validators:          []validator.String{DurationValidator{}},
		},
	}
}

func sshText(description string) schema.Attribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: description}
}

func sshSecret(description string) schema.Attribute {
	return schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: description}
}
