version: "2"

run:
  allow-serial-runners: true

formatters:
  enable: [gofumpt, gci]
  settings:
    gci:
      sections: [standard, default, localmodule]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - exptostd
    - forcetypeassert
    - funlen
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - godox
    - gosec
    - intrange
    - makezero
    - modernize
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - nosprintfhostport
    - predeclared
    - reassign
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]
    rules:
      # step.Failure is named for what the operator sees.
      - path: ^internal/step/failure\.go$
        linters: [errname]
      # A table of cases is long without being complex.
      - path: _test\.go$
        linters: [funlen]
      # Stray white space in a table's keys is the input under test.
      - path: _test\.go$
        linters: [gocritic]
        text: ^mapKey
      # Fixtures hold throwaway credentials and files that other programs read or
      # run. All their input comes from the test, a seed, or the person who runs it.
      - path: _test\.go$|^internal/lab/
        linters: [gosec]
        text: ^G(101|115|301|302|306|404|7\d\d)

  settings:
    exhaustive:
      default-signifies-exhaustive: true
      # Kubernetes' enumerations are open: a newer server may send any value.
      ignore-enum-types: ^k8s\.io/
    funlen:
      lines: 80
      statements: 50
    gocognit:
      min-complexity: 25
    gosec:
      excludes:
        - G104 # errcheck reports unhandled errors.
        # Running the operator's commands and reading the operator's files is the job.
        - G204
        - G304
    govet:
      enable: [nilness, unusedwrite]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        # A comment is for a contract or a reason, and not every name has one.
        - name: exported
          disabled: true

    # Imports go strictly downward. Tests may import from any row.
    #
    #   6  provider
    #   5  provider/*, one for each family of resources
    #   4  provider/{stepresource,lookup,clients,attrs}
    #   3  nodepool, release, ovn, configdir, hostrollout, cadence
    #   2  rollout, health, kube, hostrecord
    #   1  step, progress, parallel, poll, host, version, lease, window, report
    #
    # In lax mode, an import is refused when it matches "deny" and no longer
    # entry of "allow". An entry is a prefix, unless it ends in "$".
    depguard:
      rules:
        lab:
          list-mode: lax
          files: [$all, "!$test", "!**/internal/lab/**"]
          deny:
            - pkg: terraform.local/terraform-provider-upgrade/internal/lab
              desc: only tests use the labs
        terraform:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/provider/**", "!**/internal/lab/**"]
          deny:
            - pkg: github.com/hashicorp/terraform-
              desc: Terraform's types stay in internal/provider

        # A package that no rule places higher is on this row.
        row-1:
          list-mode: lax
          files:
            - "**/internal/**"
            - "!**/internal/{rollout,health,kube,hostrecord,kubeversion,manifest}/**"
            - "!**/internal/{nodepool,controlplane,release,ovn,configdir,hostrollout,cadence}/**"
            - "!**/internal/{provider,lab}/**"
            - "!$test"
          deny: &internal
            - pkg: terraform.local/terraform-provider-upgrade/internal/
              desc: imports go to a lower row; see .golangci.yml
          allow:
            - &step terraform.local/terraform-provider-upgrade/internal/step$
            - &progress terraform.local/terraform-provider-upgrade/internal/progress$
            - &parallel terraform.local/terraform-provider-upgrade/internal/parallel$
            - &poll terraform.local/terraform-provider-upgrade/internal/poll$
            - terraform.local/terraform-provider-upgrade/internal/host/openssh$
        row-2:
          list-mode: lax
          files: ["**/internal/{rollout,health,kube,hostrecord,kubeversion,manifest}/**", "!$test"]
          deny: *internal
          allow:
            - *step
            - *progress
            - *parallel
            - *poll
            - &host terraform.local/terraform-provider-upgrade/internal/host$
            - &version terraform.local/terraform-provider-upgrade/internal/version$
            - &lease terraform.local/terraform-provider-upgrade/internal/lease$
            - &window terraform.local/terraform-provider-upgrade/internal/window$
            - &kubeversion terraform.local/terraform-provider-upgrade/internal/kubeversion$

        row-3-nodepool:
          list-mode: lax
          files: ["**/internal/nodepool/**", "!$test"]
          deny: *internal
          allow:
            - *step
            - *progress
            - *parallel
            - *poll
            - *host
            - *version
            - *window
            - &rollout terraform.local/terraform-provider-upgrade/internal/rollout$
            - &health terraform.local/terraform-provider-upgrade/internal/health$
            - &kube terraform.local/terraform-provider-upgrade/internal/kube$
            - *kubeversion
            - &installer terraform.local/terraform-provider-upgrade/internal/installer$
            - terraform.local/terraform-provider-upgrade/internal/nodepool
        # Inside nodepool, a package imports only those to its right:
        # preflight, update, capacity, evict, roster, record, policy, placement, nodeconfig.
        nodepool-preflight:
          list-mode: lax
          files: ["**/internal/nodepool/preflight/**", "!$test"]
          deny: &nodepool
            - pkg: terraform.local/terraform-provider-upgrade/internal/nodepool
              desc: imports go to the right; see .golangci.yml
          allow:
            - &update terraform.local/terraform-provider-upgrade/internal/nodepool/update
            - &capacity terraform.local/terraform-provider-upgrade/internal/nodepool/capacity
            - &evict terraform.local/terraform-provider-upgrade/internal/nodepool/evict
            - &roster terraform.local/terraform-provider-upgrade/internal/nodepool/roster
            - &record terraform.local/terraform-provider-upgrade/internal/nodepool/record
            - &policy terraform.local/terraform-provider-upgrade/internal/nodepool/policy
            - &placement terraform.local/terraform-provider-upgrade/internal/nodepool/placement
            - &nodeconfig terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig
        nodepool-update:
          list-mode: lax
          files: ["**/internal/nodepool/update/**", "!$test"]
          deny: *nodepool
          allow: [*capacity, *evict, *roster, *record, *policy, *placement, *nodeconfig]
        nodepool-capacity:
          list-mode: lax
          files: ["**/internal/nodepool/capacity/**", "!$test"]
          deny: *nodepool
          allow: [*capacity, *evict, *roster, *record, *policy, *placement, *nodeconfig]
        nodepool-evict:
          list-mode: lax
          files: ["**/internal/nodepool/evict/**", "!$test"]
          deny: *nodepool
          allow: [*roster, *record, *policy, *placement, *nodeconfig]
        nodepool-roster:
          list-mode: lax
          files: ["**/internal/nodepool/roster/**", "!$test"]
          deny: *nodepool
          allow: [*record, *policy, *placement, *nodeconfig]
        nodepool-record:
          list-mode: lax
          files: ["**/internal/nodepool/record/**", "!$test"]
          deny: *nodepool
          allow: [*policy, *placement, *nodeconfig]
        nodepool-policy:
          list-mode: lax
          files: ["**/internal/nodepool/policy/**", "!$test"]
          deny: *nodepool
          allow: [*placement, *nodeconfig]
        nodepool-placement:
          list-mode: lax
          files: ["**/internal/nodepool/placement/**", "!$test"]
          deny: *nodepool
          allow: [*nodeconfig]
        nodepool-nodeconfig:
          list-mode: lax
          files: ["**/internal/nodepool/nodeconfig/**", "!$test"]
          deny: *nodepool
        row-3-release:
          list-mode: lax
          files: ["**/internal/release/**", "!$test"]
          deny: *internal
          allow: [*step, *progress, *parallel, *poll, *host, *version, *rollout, *health, *kube, &manifest terraform.local/terraform-provider-upgrade/internal/manifest$, terraform.local/terraform-provider-upgrade/internal/release]
        row-3-ovn:
          list-mode: lax
          files: ["**/internal/ovn/**", "!$test"]
          deny: *internal
          allow: [*step, *progress, *parallel, *poll, *host, *version, *window, *lease, *rollout, *health, &hostrecord terraform.local/terraform-provider-upgrade/internal/hostrecord$, terraform.local/terraform-provider-upgrade/internal/ovn]
        row-3-configdir:
          list-mode: lax
          files: ["**/internal/configdir/**", "!$test"]
          deny: *internal
          allow: [*step, *progress, *parallel, *poll, *host, *version, *window, *lease, *rollout, *health, *hostrecord, terraform.local/terraform-provider-upgrade/internal/configdir]
        row-3-hostrollout:
          list-mode: lax
          files: ["**/internal/hostrollout/**", "!$test"]
          deny: *internal
          allow: [*step, *progress, *parallel, *poll, *host, *version, *window, *lease, *rollout, *health, *hostrecord, terraform.local/terraform-provider-upgrade/internal/hostrollout]
        row-3-controlplane:
          list-mode: lax
          files: ["**/internal/controlplane/**", "!$test"]
          deny: *internal
          allow: [*step, *progress, *parallel, *poll, *host, *version, *window, *lease, *rollout, *health, *hostrecord, *kube, *kubeversion, *installer, *manifest, terraform.local/terraform-provider-upgrade/internal/controlplane]
        row-3-cadence:
          list-mode: lax
          files: ["**/internal/cadence/**", "!$test"]
          deny: *internal
          allow: [*step, *progress, *parallel, *poll, *host, *version, *rollout, *health, *kube, terraform.local/terraform-provider-upgrade/internal/cadence]

        row-4:
          list-mode: lax
          files: ["**/internal/provider/{clients,attrs}/**", "!$test"]
          deny: &provider
            - pkg: terraform.local/terraform-provider-upgrade/internal/provider
              desc: imports go to a lower row; see .golangci.yml
        # This also holds stepresource and lookup, which build on the rest of row 4.
        row-5:
          list-mode: lax
          files: ["**/internal/provider/*/**", "!$test"]
          deny: *provider
          allow:
            - terraform.local/terraform-provider-upgrade/internal/provider/attrs$
            - terraform.local/terraform-provider-upgrade/internal/provider/clients$
            - terraform.local/terraform-provider-upgrade/internal/provider/stepresource$
            - terraform.local/terraform-provider-upgrade/internal/provider/lookup$
