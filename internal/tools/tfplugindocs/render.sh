#!/bin/sh
# Replaces the directory $1 with the documentation of the provider in bin/.
# It runs in the repository's root and needs no network.
set -eu

output=${1:?usage: render.sh DIRECTORY}
bin=$PWD/bin
address=terraform.local/local/upgrade
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -R templates examples "$work"
# Resources and data sources share one template, which gives each its subcategory.
cp templates/resources.md.tmpl "$work/templates/data-sources.md.tmpl"
cat >"$work/main.tf" <<END
terraform {
  required_providers {
    upgrade = { source = "$address" }
  }
}
END
cat >"$work/terraformrc" <<END
provider_installation {
  dev_overrides { "$address" = "$bin" }
}
END

(
	cd "$work"
	TF_CLI_CONFIG_FILE=terraformrc terraform providers schema -json >exported.json
	# tfplugindocs finds a schema only by its short name, or in the hashicorp namespace.
	sed "s|\"$address\":|\"upgrade\":|" exported.json >schema.json
	for command in generate validate; do
		"$bin/tfplugindocs" "$command" --provider-name upgrade --providers-schema schema.json >log 2>&1 ||
			{ cat log >&2; exit 1; }
	done
)

rm -rf "$output"
mv "$work/docs" "$output"
