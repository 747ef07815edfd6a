files:
  etc/sysctl.d/zz-terraform-provider-upgrade.conf:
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
  etc/terraform-provider-upgrade/sysctls.before:
    mode: "644"
    text: |
      # Written by terraform-provider-upgrade, format 1.
      vm.lab_setting =own
  proc/sys/vm/lab_setting:
    mode: "644"
    text: |
      wanted
  var/lib/terraform-provider-upgrade/:
    mode: "700"
  var/lib/terraform-provider-upgrade/format:
    mode: "644"
    text: |
      1
  var/lib/terraform-provider-upgrade/jobs/:
    mode: "755"
  var/lib/terraform-provider-upgrade/jobs/1dd3b6274b908a0da3ce3f1a71b98437/:
    mode: "755"
  var/lib/terraform-provider-upgrade/jobs/1dd3b6274b908a0da3ce3f1a71b98437/call-S3BS46F2CKMA2C6LKSYWDLXABP:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/1dd3b6274b908a0da3ce3f1a71b98437/name:
    mode: "644"
    text: |
      the adoption of packages on workers-1, attempt kr3u57ucma
  var/lib/terraform-provider-upgrade/jobs/1dd3b6274b908a0da3ce3f1a71b98437/status:
    mode: "644"
    text: |
      0
  var/lib/terraform-provider-upgrade/jobs/1dd3b6274b908a0da3ce3f1a71b98437/stderr:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/1dd3b6274b908a0da3ce3f1a71b98437/stdout:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/8eb9bc25f90f13ad7bf59c306ff80a1e/:
    mode: "755"
  var/lib/terraform-provider-upgrade/jobs/8eb9bc25f90f13ad7bf59c306ff80a1e/call-PYSOE5KBOBLWJ43ISVILUSLEE6:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/8eb9bc25f90f13ad7bf59c306ff80a1e/name:
    mode: "644"
    text: |
      sysctls on workers-1, attempt ppeck6g7o4
  var/lib/terraform-provider-upgrade/jobs/8eb9bc25f90f13ad7bf59c306ff80a1e/status:
    mode: "644"
    text: |
      0
  var/lib/terraform-provider-upgrade/jobs/8eb9bc25f90f13ad7bf59c306ff80a1e/stderr:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/8eb9bc25f90f13ad7bf59c306ff80a1e/stdout:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/74db2093b75f064e50e68afc293309f0/:
    mode: "755"
  var/lib/terraform-provider-upgrade/jobs/74db2093b75f064e50e68afc293309f0/call-4WQ32RPWRIQK3HGY4MMTCY6ELO:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/74db2093b75f064e50e68afc293309f0/name:
    mode: "644"
    text: |
      the preparation of packages on workers-1, attempt ppeck6g7o4
  var/lib/terraform-provider-upgrade/jobs/74db2093b75f064e50e68afc293309f0/status:
    mode: "644"
    text: |
      0
  var/lib/terraform-provider-upgrade/jobs/74db2093b75f064e50e68afc293309f0/stderr:
    mode: "644"
  var/lib/terraform-provider-upgrade/jobs/74db2093b75f064e50e68afc293309f0/stdout:
    mode: "644"
  var/lib/terraform-provider-upgrade/locks/:
    mode: "755"
  var/lib/terraform-provider-upgrade/locks/7c6e62463d2325097711c1f7d1c5286c:
    mode: "644"
    text: |
      8eb9bc25f90f13ad7bf59c306ff80a1e
nodes:
  workers-1:
    annotations:
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","proven":["packages:fb1ea41b00c81449","sysctls:0b6373eac72edb92"],"written":["packages","sysctls"]}'
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: workers-1
      kubernetes.io/os: linux
      lab.terraform.local/pool: workers
      telco.vmware.com/dip-update-strategy: pre-scale-rolling
objects:
- apiVersion: v1
  data:
    record.json: '{"format":1,"target":"b425d0d69a68256185ef11b7108acb286ebf94cbe499b7ea8e6dccef1e66596c","selector":{"lab.terraform.local/pool":"workers"}}'
  kind: ConfigMap
  metadata:
    labels:
      app.kubernetes.io/managed-by: terraform-provider-upgrade
    name: upgrade-nodepool-workers
    namespace: core
