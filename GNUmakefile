# These need Go, and micromamba, mamba or conda to fetch the pinned programs
# into the user's cache directory. With none of the three, PATH supplies them.

# Narrow test or lint: make test PACKAGES=./internal/host/... TESTFLAGS='-run SSH'
PACKAGES = ./...
TESTFLAGS =
# The seed of the random tests: a number from 1 up.
seed = $(or $(UPGRADE_TEST_SEED),1)

provider := bin/terraform-provider-upgrade
VERSION = $(patsubst v%,%,$(or $(shell git describe --tags --abbrev=0 --match 'v[0-9]*' 2>/dev/null),0.1.0))
platform = $(shell go env GOOS)_$(shell go env GOARCH)
installed = $(HOME)/.terraform.d/plugins/terraform.local/local/upgrade/$(VERSION)/$(platform)
with_tools = tools=$$(bin/lab tools) && PATH="$$tools:$$PATH" CHECKPOINT_DISABLE=1
# GoReleaser refuses a checkout with no remote, though a check never reaches it.
any_origin = GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.url GIT_CONFIG_VALUE_0=https://example.com/owner/repository

# Go knows what is out of date, so it is always asked.
.PHONY: build dist install demo demo-ovn demo-config-dir demo-kubernetes lab test test-quick test-slow test-race bench lint docs docs-check bin/release bin/lab bin/gotestsum bin/tfplugindocs

# Build the provider.
build:
	go build -o $(provider) .

# Build this platform's zip into dist/.
dist: bin/release
	mkdir -p dist
	go run ./internal/tools/pack bin/release >dist/terraform-provider-upgrade_$(VERSION)_$(platform).zip

# Put the provider where Terraform and OpenTofu find it with no configuration.
install: bin/release
	rm -rf "$(installed)" && mkdir -p "$(installed)"
	cp bin/release/* "$(installed)"

# Upgrade a network function and its node pool in a lab, then clean up.
demo: build bin/lab
	@bin/lab demo -provider $(provider)

# Upgrade OVN in a lab, carelessly and with the provider. It needs root.
demo-ovn: build bin/lab
	@bin/lab demo-ovn -provider $(provider)

# Do the same for a service whose hosts share a config directory.
demo-config-dir: build bin/lab
	@bin/lab demo-config-dir -provider $(provider)

# Take a kubeadm cluster from 1.33 to 1.34 in a lab. It needs root.
demo-kubernetes: build bin/lab
	@bin/lab demo-kubernetes -provider $(provider)

# Leave a lab running until Ctrl-C.
lab: build bin/lab
	@bin/lab up -provider $(provider)

# Run every test, and list those skipped with their reasons. Real kubelets and OVN
# need root. With CI=true, a lab that cannot start fails its tests instead.
#
# Each package starts a control plane of its own, so packages run one at a time.
# They are compiled first, because -p also limits the compiler.
test: bin/lab bin/gotestsum
	go list -e -export -deps -test $(PACKAGES) >/dev/null
	$(with_tools) TF_ACC=1 RAPID_SEED=$(seed) bin/gotestsum --format standard-quiet -- -count=1 -p=1 -timeout=30m $(TESTFLAGS) $(PACKAGES)

# Run the tests that need no lab, no root and no pinned program.
test-quick: bin/gotestsum
	RAPID_SEED=$(seed) bin/gotestsum --format standard-quiet --hide-summary=skipped -- -short -count=1 $(TESTFLAGS) $(PACKAGES)

# Run the tests that take too long for every change: kills, faults, random clusters, a virtual machine.
test-slow: test-race
	UPGRADE_TEST_SLOW=1 $(MAKE) test TESTFLAGS='-run ^TestSlow -timeout=3h -parallel=4 $(TESTFLAGS)'

# Run the concurrent packages under the race detector, unless PACKAGES is narrowed. It needs a C compiler.
concurrent := rollout progress health host hostrecord hostrollout kube nodepool/...
test-race:
ifeq ($(PACKAGES),./...)
	$(MAKE) test TESTFLAGS=-race PACKAGES='$(addprefix ./internal/,$(concurrent))'
endif

# Time the provider beside its peers, for about an hour, and end with the ratios.
# make bench BENCHFLAGS='-test.bench=Pool -runs=1 -only-provider'; see internal/bench for more.
bench:
	go test -c -o bin/bench ./internal/bench
	@cd internal/bench && ../../bin/bench -test.run='^$$' -test.bench=. -test.benchtime=1x -pictures=../../bin $(BENCHFLAGS)

# Check the Go code, the examples' format, the workflows and the release's configuration. golangci-lint's
# cache holds the paths of the checkout that filled it, and its exclusions miss those of another.
lint: bin/lab
	$(with_tools) GOLANGCI_LINT_CACHE="$(CURDIR)/bin/lint-cache" golangci-lint run $(PACKAGES)
	$(with_tools) terraform fmt -check -diff -recursive examples
	$(with_tools) terragrunt hcl fmt --check --working-dir examples/terragrunt
	$(with_tools) actionlint
	$(with_tools) $(any_origin) goreleaser check

# Generate docs/ from the provider's schema, templates/ and examples/.
docs: build bin/lab bin/tfplugindocs
	$(with_tools) internal/tools/tfplugindocs/render.sh bin/docs
	rm -rf docs && mv bin/docs docs

# Fail unless docs/ is what "make docs" would write.
docs-check: build bin/lab bin/tfplugindocs
	$(with_tools) internal/tools/tfplugindocs/render.sh bin/docs
	@diff -ru docs bin/docs || { echo 'docs/ is out of date: run "make docs".' >&2; exit 1; }

bin/release:
	rm -rf $@
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o $@/terraform-provider-upgrade_v$(VERSION)$$(go env GOEXE) .

bin/lab:
	go build -o $@ ./internal/lab/cmd/lab

bin/gotestsum bin/tfplugindocs:
	go build -C internal/tools/$(@F) -o "$(CURDIR)/$@" tool
