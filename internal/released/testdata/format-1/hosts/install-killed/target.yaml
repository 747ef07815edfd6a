files:
  hosts/host-a/calls:
    mode: "644"
    text: |
      stop
      install 2.0.0
      start
  hosts/host-a/installed:
    mode: "644"
    text: |
      2.0.0
  hosts/host-a/terraform-provider-upgrade/:
    mode: "700"
  hosts/host-a/terraform-provider-upgrade/format:
    mode: "644"
    text: |
      1
  hosts/host-a/terraform-provider-upgrade/jobs/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/014dd50256558b90da2f06fae1055c5f/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/014dd50256558b90da2f06fae1055c5f/call-2552JTNVFL65NI2QYSEFYY36FS:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/014dd50256558b90da2f06fae1055c5f/name:
    mode: "644"
    text: |
      install of store on host-a, PYLAI34LT5STKIBYFCOI45QQNM
  hosts/host-a/terraform-provider-upgrade/jobs/014dd50256558b90da2f06fae1055c5f/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/014dd50256558b90da2f06fae1055c5f/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/014dd50256558b90da2f06fae1055c5f/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/935f2075a9a144adb7a98a0f7b500865/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/935f2075a9a144adb7a98a0f7b500865/call-OPZ6NVSVNMXSFARJZT74NKSZSV:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/935f2075a9a144adb7a98a0f7b500865/name:
    mode: "644"
    text: |
      backup before-hosts-2.0.0, 7TERPKOU6WFKH2QM5I3OKLYF2H
  hosts/host-a/terraform-provider-upgrade/jobs/935f2075a9a144adb7a98a0f7b500865/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/935f2075a9a144adb7a98a0f7b500865/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/935f2075a9a144adb7a98a0f7b500865/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/1006761674611f0fc04057c989282670/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/1006761674611f0fc04057c989282670/call-4ZVWBCXEHCIBUVBIJ3J6EYECQ6:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/1006761674611f0fc04057c989282670/name:
    mode: "644"
    text: |
      stop of store on host-a, TFDSAVZIWAWMDPA75H23QTFHSX
  hosts/host-a/terraform-provider-upgrade/jobs/1006761674611f0fc04057c989282670/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/1006761674611f0fc04057c989282670/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/1006761674611f0fc04057c989282670/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/d8a628b6ee3ec1f02590b81ccd7b2df2/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/d8a628b6ee3ec1f02590b81ccd7b2df2/call-R2KO3AUQEKR5V6BXD54CHN4NBC:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/d8a628b6ee3ec1f02590b81ccd7b2df2/name:
    mode: "644"
    text: |
      backup before-migration-1.0.0, R4BZC43ORCVVUMVVDT6KDPRXCC
  hosts/host-a/terraform-provider-upgrade/jobs/d8a628b6ee3ec1f02590b81ccd7b2df2/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/d8a628b6ee3ec1f02590b81ccd7b2df2/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/d8a628b6ee3ec1f02590b81ccd7b2df2/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/da733a0fb82603cefae3da4c8b6d7aa2/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/da733a0fb82603cefae3da4c8b6d7aa2/call-XTP4XA2XWJCSLYYEKQDP2JZZJO:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/da733a0fb82603cefae3da4c8b6d7aa2/name:
    mode: "644"
    text: |
      backup before-hosts-1.0.0, ORPGMPFJVL3HTHQ55BQKPRQFDY
  hosts/host-a/terraform-provider-upgrade/jobs/da733a0fb82603cefae3da4c8b6d7aa2/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/da733a0fb82603cefae3da4c8b6d7aa2/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/da733a0fb82603cefae3da4c8b6d7aa2/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/dcf02425a92e3d9796c9eeb8ff83daa9/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/dcf02425a92e3d9796c9eeb8ff83daa9/call-STJKEJIEMGPIDCK4QVKK5K6LTE:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/dcf02425a92e3d9796c9eeb8ff83daa9/name:
    mode: "644"
    text: |
      start of store on host-a, PNMO5BVXI5RDFDHPCDM5DBSGRQ
  hosts/host-a/terraform-provider-upgrade/jobs/dcf02425a92e3d9796c9eeb8ff83daa9/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/dcf02425a92e3d9796c9eeb8ff83daa9/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/dcf02425a92e3d9796c9eeb8ff83daa9/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/locks/5b3c511e059e25fd6ff8ee7f909d5220:
    mode: "644"
    text: |
      d8a628b6ee3ec1f02590b81ccd7b2df2
  hosts/host-a/terraform-provider-upgrade/locks/6fe98e040894ba6916ada69b4f486149:
    mode: "644"
    text: |
      dcf02425a92e3d9796c9eeb8ff83daa9
  hosts/host-a/terraform-provider-upgrade/locks/48a7022aed684d752371acc5a3e3313d:
    mode: "644"
    text: |
      da733a0fb82603cefae3da4c8b6d7aa2
  hosts/host-a/terraform-provider-upgrade/locks/d88205cfb929bad15cb136b387b04daa:
    mode: "644"
    text: |
      935f2075a9a144adb7a98a0f7b500865
  hosts/host-a/terraform-provider-upgrade/records/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/records/rollout-store.lease:
    mode: "644"
    text: '{"format":1,"holder":"recorder (pid 20028, Z3O4X5B3)","duration":"10s","renewal":"44GFWGNWYK2LW5LISD6YHN2DJG"}'
  hosts/host-b/calls:
    mode: "644"
    text: |
      stop
      install 2.0.0
  hosts/host-b/installed:
    mode: "644"
    text: |
      2.0.0
  hosts/host-b/terraform-provider-upgrade/:
    mode: "700"
  hosts/host-b/terraform-provider-upgrade/format:
    mode: "644"
    text: |
      1
  hosts/host-b/terraform-provider-upgrade/jobs/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/94c8ca768de939be713baea98dfb80e9/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/94c8ca768de939be713baea98dfb80e9/call-R7D7NLXHR7B5SJJA7XYNS6ID2N:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/94c8ca768de939be713baea98dfb80e9/name:
    mode: "644"
    text: |
      stop of store on host-b, ZCJZNVA226WFH22QDONRMNXMXA
  hosts/host-b/terraform-provider-upgrade/jobs/94c8ca768de939be713baea98dfb80e9/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/94c8ca768de939be713baea98dfb80e9/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/94c8ca768de939be713baea98dfb80e9/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/5921b9fe4e47f2c04fc0c4ced0068f2d/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/5921b9fe4e47f2c04fc0c4ced0068f2d/call-ATMJGDELTZ6CM5X5LDWKIZHIOZ:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/5921b9fe4e47f2c04fc0c4ced0068f2d/name:
    mode: "644"
    text: |
      install of store on host-b, Y374MLS5NXW7KJI3NLJPFVA636
  hosts/host-b/terraform-provider-upgrade/jobs/5921b9fe4e47f2c04fc0c4ced0068f2d/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/5921b9fe4e47f2c04fc0c4ced0068f2d/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/5921b9fe4e47f2c04fc0c4ced0068f2d/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/locks/421eb06546876955201dcfa54bcb95c1:
    mode: "644"
    text: |
      5921b9fe4e47f2c04fc0c4ced0068f2d
  hosts/host-b/terraform-provider-upgrade/records/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/records/rollout-store-86947d14af56749f:
    mode: "644"
    text: '{"format":1,"serial":1,"body":{"ran":"1.0.0","attempt":"Y374MLS5NXW7KJI3NLJPFVA636"}}'
  hosts/host-b/terraform-provider-upgrade/records/rollout-store.lease:
    mode: "644"
    text: '{"format":1,"holder":"recorder (pid 20028, Z3O4X5B3)","duration":"10s","renewal":"44GFWGNWYK2LW5LISD6YHN2DJG"}'
  hosts/host-c/installed:
    mode: "644"
    text: |
      1.0.0
  hosts/host-c/terraform-provider-upgrade/:
    mode: "700"
  hosts/host-c/terraform-provider-upgrade/format:
    mode: "644"
    text: |
      1
  hosts/host-c/terraform-provider-upgrade/records/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/records/rollout-store.lease:
    mode: "644"
    text: '{"format":1,"holder":"recorder (pid 20028, Z3O4X5B3)","duration":"10s","renewal":"44GFWGNWYK2LW5LISD6YHN2DJG"}'
  it's `backed` up/:
    mode: "700"
  it's `backed` up/before-hosts-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-1.0.0.tar.gz:
    binary: H4sIAAAAAAAAA+2XXW/TMBSGc82vqHw93OPvpBJXGx8TaENIXEcmNV0YbaoknTah/nfsToW0G2NBSQblPDdu4uYcW877nhw6fm+v3zg7dWU1plEvgEdLuRk9+yMwwSOmBJMGFDAWAQMhdTS67mc5u6yq2pZ+KUPk+gsRMJrX+dy9YCaJlUhMrKgWWoJOFH/mZ+3urKGMa55oLkWYzX797FPvDHkMdNx/jqBxc1f3P/Qffu/oH4x/i6KR6n9p3el/f3P/CLTp/9VNVbs5/VIViy5ztPd/rkCh/w9BW//XNBZcBjmj/x8CtC/RN9jo/wH/11zs6Z9p8N9/g2jyP/f/byQrFp/zWTrNS5fVRXlDJs176ZUvDHmxIBPCKFAgR2S1nJW+XqRLm13ambvnH8sLWzl/fXx+9ur0dXpy+iH9ePbu/PjtyxOyPiIXRVU/t5s8q7J0i/qeEA+uIBxZ7aZk8tN4JHAmJEjYxv/UbXzFgEPMtdnGz7qN712TScENrNeDnv9O/c+9EVTd52hX/3nQvxAC6/8Q3K3/mgKXoYbrpHX/13z2qXeGPAZ6K/peu8B2/V/Qvx819n9DsD3/RhW4sl9Xrssc7f3fm4hB/x+CP/H/OPR/TKH/HwBb/Xcu+ga/0z+A2v/+U4pj/zcEl25Zo1QRBEEQBEEQBEEOn++vzInjACgAAA==
    mode: "600"
  it's `backed` up/before-hosts-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      d528b4688cb866c90be216cd3b7765eba3b971192b035c9b7c97840ccf4858d3  before-hosts-1.0.0.tar.gz
  it's `backed` up/before-hosts-2.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-2.0.0.tar.gz:
    binary: H4sIAAAAAAAAA+2XXW/TMBSGc82vqHw93OPvpBJXGx8TaENIXEcmNV0YbaoknTah/nfsToW0G2NBSQblPDdu4uYcW877nhw6fm+v3zg7dWU1plEvgEdLuRk9+yMwwSOmBJMGFDAWAQMhdTS67mc5u6yq2pZ+KUPk+gsRMJrX+dy9YCaJlUhMrKgWWoJOFH/mZ+3urKGMa55oLkWYzX797FPvDHkMdNx/jqBxc1f3P/Qffu/oH4x/i6KR6n9p3el/f3P/CLTp/9VNVbs5/VIViy5ztPd/rkCh/w9BW//XNBZcBjmj/x8CtC/RN9jo/wH/11zs6Z9p8N9/g2jyP/f/byQrFp/zWTrNS5fVRXlDJs176ZUvDHmxIBPCKFAgR2S1nJW+XqRLm13ambvnH8sLWzl/fXx+9ur0dXpy+iH9ePbu/PjtyxOyPiIXRVU/t5s8q7J0i/qeEA+uIBxZ7aZk8tN4JHAmJEjYxv/UbXzFgEPMtdnGz7qN712TScENrNeDnv9O/c+9EVTd52hX/3nQvxAC6/8Q3K3/mgKXoYbrpHX/13z2qXeGPAZ6K/peu8B2/V/Qvx819n9DsD3/RhW4sl9Xrssc7f3fm4hB/x+CP/H/OPR/TKH/HwBb/Xcu+ga/0z+A2v/+U4pj/zcEl25Zo1QRBEEQBEEQBEEOn++vzInjACgAAA==
    mode: "600"
  it's `backed` up/before-hosts-2.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      d528b4688cb866c90be216cd3b7765eba3b971192b035c9b7c97840ccf4858d3  before-hosts-2.0.0.tar.gz
  it's `backed` up/before-migration-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-migration-1.0.0.tar.gz:
    binary: H4sIAAAAAAAAA+2XXW/TMBSGc82vqHw93OPvpBJXGx8TaENIXEcmNV0YbaoknTah/nfsToW0G2NBSQblPDdu4uYcW877nhw6fm+v3zg7dWU1plEvgEdLuRk9+yMwwSOmBJMGFDAWAQMhdTS67mc5u6yq2pZ+KUPk+gsRMJrX+dy9YCaJlUhMrKgWWoJOFH/mZ+3urKGMa55oLkWYzX797FPvDHkMdNx/jqBxc1f3P/Qffu/oH4x/i6KR6n9p3el/f3P/CLTp/9VNVbs5/VIViy5ztPd/rkCh/w9BW//XNBZcBjmj/x8CtC/RN9jo/wH/11zs6Z9p8N9/g2jyP/f/byQrFp/zWTrNS5fVRXlDJs176ZUvDHmxIBPCKFAgR2S1nJW+XqRLm13ambvnH8sLWzl/fXx+9ur0dXpy+iH9ePbu/PjtyxOyPiIXRVU/t5s8q7J0i/qeEA+uIBxZ7aZk8tN4JHAmJEjYxv/UbXzFgEPMtdnGz7qN712TScENrNeDnv9O/c+9EVTd52hX/3nQvxAC6/8Q3K3/mgKXoYbrpHX/13z2qXeGPAZ6K/peu8B2/V/Qvx819n9DsD3/RhW4sl9Xrssc7f3fm4hB/x+CP/H/OPR/TKH/HwBb/Xcu+ga/0z+A2v/+U4pj/zcEl25Zo1QRBEEQBEEQBEEOn++vzInjACgAAA==
    mode: "600"
  it's `backed` up/before-migration-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      d528b4688cb866c90be216cd3b7765eba3b971192b035c9b7c97840ccf4858d3  before-migration-1.0.0.tar.gz
  the store's "config" $dir/:
    mode: "700"
  the store's "config" $dir/items/:
    mode: "700"
  the store's "config" $dir/items/value:
    mode: "644"
    text: |
      kept
  the store's "config" $dir/system.json:
    mode: "600"
    text: '{"config_directory":{"config_dir_version":"1.0.0","upgrade_package_version":"1.0.0","phase":"CONFIG_DIR_UNLOCKED"},"host-a":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798539789285886028},"host-b":{"current_version":"1.0.0","config_dir_version":"1.0.0","started":1798539785510208267},"host-c":{"current_version":"1.0.0","config_dir_version":"1.0.0","started":1798539785640143270}}'
running:
  host-a: 2.0.0
  host-c: 1.0.0
