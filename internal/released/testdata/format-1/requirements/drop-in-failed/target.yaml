files:
  etc/sysctl.d/zz-terraform-provider-upgrade.conf.new:
    mode: "644"
    text: |
      # Written by terraform-provider-upgrade, format 1.
      vm.lab_setting = wanted
  etc/terraform-provider-upgrade/:
    mode: "755"
  etc/terraform-provider-upgrade/packages:
    mode: "644"
    text: |
      # Written by terraform-provider-upgrade, format 1.
      procps
  etc/terraform-provider-upgrade/sysctls:
    mode: "644"
    text: |
      # Written by terraform-provider-upgrade, format 1.
      vm.lab_setting wanted
      # unfinished
  etc/terraform-provider-upgrade/sysctls.before:
    mode: "644"
    text: |
      # Written by terraform-provider-upgrade, format 1.
      vm.lab_setting =own
  proc/sys/vm/lab_setting:
    mode: "644"
    text: |
      own
  var/lib/terraform-provider-upgrade/:
    mode: "700"
  var/lib/terraform-provider-upgrade/format:
    mode: "644"
    text: |
      1
  var/lib/terraform-provider-upgrade/jobs/:
    mode: "755"
  var/lib/terraform-provider-upgrade/jobs/68f6f00d2edd1fecaad277bd59232b98/:
    mode: "755"
  var/lib/terraform-provider-upgrade/jobs/68f6f00d2edd1fecaad277bd59232b98/call-XX4LAJOXKHGLLHGASOTVA2HDRG:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/68f6f00d2edd1fecaad277bd59232b98/name:
    mode: "644"
    text: |
      the adoption of packages on workers-1, attempt sbdx25j5wk
  var/lib/terraform-provider-upgrade/jobs/68f6f00d2edd1fecaad277bd59232b98/status:
    mode: "644"
    text: |
      0
  var/lib/terraform-provider-upgrade/jobs/68f6f00d2edd1fecaad277bd59232b98/stderr:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/68f6f00d2edd1fecaad277bd59232b98/stdout:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/b72b110c4d6f5def3104878f0494e7e8/:
    mode: "755"
  var/lib/terraform-provider-upgrade/jobs/b72b110c4d6f5def3104878f0494e7e8/call-ESZNYFOPZH4KUEFIUP3KV5B6A6:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/b72b110c4d6f5def3104878f0494e7e8/name:
    mode: "644"
    text: |
      the preparation of packages on workers-1, attempt w3p64qhf3b
  var/lib/terraform-provider-upgrade/jobs/b72b110c4d6f5def3104878f0494e7e8/status:
    mode: "644"
    text: |
      0
  var/lib/terraform-provider-upgrade/jobs/b72b110c4d6f5def3104878f0494e7e8/stderr:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/b72b110c4d6f5def3104878f0494e7e8/stdout:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/d973b951b35ee8515e641f75818adfca/:
    mode: "755"
  var/lib/terraform-provider-upgrade/jobs/d973b951b35ee8515e641f75818adfca/call-AVLWMIHJCU5EDIRPTUQFI22XEE:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/d973b951b35ee8515e641f75818adfca/name:
    mode: "644"
    text: |
      sysctls on workers-1, attempt w3p64qhf3b
  var/lib/terraform-provider-upgrade/jobs/d973b951b35ee8515e641f75818adfca/status:
    mode: "644"
    text: |
      1
  var/lib/terraform-provider-upgrade/jobs/d973b951b35ee8515e641f75818adfca/stderr:
    mode: "644"
    text: |
      out-of-order
  var/lib/terraform-provider-upgrade/jobs/d973b951b35ee8515e641f75818adfca/stdout:
    mode: "644"
  var/lib/terraform-provider-upgrade/locks/:
    mode: "755"
  var/lib/terraform-provider-upgrade/locks/aef81a71155dfd80e1ed78cc5cc9b3ec:
    mode: "644"
    text: |
      d973b951b35ee8515e641f75818adfca
nodes:
  workers-1:
    annotations:
      cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
      upgrade.terraform.local/hold: '{"format":1,"cordon":true,"pinned":true}'
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","written":["packages","sysctls"]}'
    cordoned: true
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: workers-1
      kubernetes.io/os: linux
      lab.terraform.local/pool: workers
      telco.vmware.com/dip-update-strategy: pre-scale-rolling
    taints:
    - effect: PreferNoSchedule
      key: upgrade.terraform.local/outdated
objects:
- apiVersion: v1
  data:
    record.json: '{"format":1,"target":"b425d0d69a68256185ef11b7108acb286ebf94cbe499b7ea8e6dccef1e66596c","selector":{"lab.terraform.local/pool":"workers"},"roll":{"members":{"workers-1":"@@workers-1.uid@@"}},"units":{"workers-1":{"uid":"@@workers-1.uid@@","goal":["packages:fb1ea41b00c81449","sysctls:0b6373eac72edb92"],"attempt":"w3p64qhf3b","started":{"sysctls:0b6373eac72edb92":"@@workers-1.boot@@"},"touched":true}},"unverified":{"the
      nodes":"26x45ftwhs"}}'
  kind: ConfigMap
  metadata:
    labels:
      app.kubernetes.io/managed-by: terraform-provider-upgrade
    name: upgrade-nodepool-workers
    namespace: core
