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
  hosts/host-a/terraform-provider-upgrade/jobs/6a422b1da66763d63971f06d6a1bdc37/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/6a422b1da66763d63971f06d6a1bdc37/call-5M6LZB32WHZJHKCUS7JNHZKZ4E:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/6a422b1da66763d63971f06d6a1bdc37/name:
    mode: "644"
    text: |
      start of store on host-a, LY55XG3TI7IJNTSHDP7RX64OD7
  hosts/host-a/terraform-provider-upgrade/jobs/6a422b1da66763d63971f06d6a1bdc37/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/6a422b1da66763d63971f06d6a1bdc37/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/6a422b1da66763d63971f06d6a1bdc37/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/8e37a9795fc21a56fb63ca939a4246e0/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/8e37a9795fc21a56fb63ca939a4246e0/call-UJL2J77XICHPQJNQIG4XHKIRTV:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/8e37a9795fc21a56fb63ca939a4246e0/name:
    mode: "644"
    text: |
      install of store on host-a, GG6YNW2P32LCPFCS6Y3UKEFRXT
  hosts/host-a/terraform-provider-upgrade/jobs/8e37a9795fc21a56fb63ca939a4246e0/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/8e37a9795fc21a56fb63ca939a4246e0/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/8e37a9795fc21a56fb63ca939a4246e0/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/94ef7741a00ad9858300393f8d00782b/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/94ef7741a00ad9858300393f8d00782b/call-DK35RHK7HST4GAO44O5MK6R3X4:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/94ef7741a00ad9858300393f8d00782b/name:
    mode: "644"
    text: |
      backup before-migration-1.0.0, LU7RMGROG5VROSD74U34XQ5SKT
  hosts/host-a/terraform-provider-upgrade/jobs/94ef7741a00ad9858300393f8d00782b/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/94ef7741a00ad9858300393f8d00782b/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/94ef7741a00ad9858300393f8d00782b/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/bce55fbd3f2435c11920bece9fbc1622/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/bce55fbd3f2435c11920bece9fbc1622/call-PVX2M67H2Q6PIHXUBOBWWEJMVI:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/bce55fbd3f2435c11920bece9fbc1622/name:
    mode: "644"
    text: |
      backup before-hosts-1.0.0, LCDT4NNJUXFZHG4PAEF2NO2MGW
  hosts/host-a/terraform-provider-upgrade/jobs/bce55fbd3f2435c11920bece9fbc1622/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/bce55fbd3f2435c11920bece9fbc1622/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/bce55fbd3f2435c11920bece9fbc1622/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/f5567857aee985ea62b67351f1d693f0/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/f5567857aee985ea62b67351f1d693f0/call-KD6KARLVK3OHMZ2YCPUQ3W4ASS:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/f5567857aee985ea62b67351f1d693f0/name:
    mode: "644"
    text: |
      backup before-hosts-2.0.0, F4YHWJKUJXEBF6EMCXYEJDYV74
  hosts/host-a/terraform-provider-upgrade/jobs/f5567857aee985ea62b67351f1d693f0/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/f5567857aee985ea62b67351f1d693f0/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/f5567857aee985ea62b67351f1d693f0/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/f6119612cd8fceb92e381ec7e662117e/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/f6119612cd8fceb92e381ec7e662117e/call-XHUPNTSP4RTTPPY33LVQXX7U7S:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/f6119612cd8fceb92e381ec7e662117e/name:
    mode: "644"
    text: |
      stop of store on host-a, EZP6XZXFBZVSQE7HBA6YODKYLJ
  hosts/host-a/terraform-provider-upgrade/jobs/f6119612cd8fceb92e381ec7e662117e/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/f6119612cd8fceb92e381ec7e662117e/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/f6119612cd8fceb92e381ec7e662117e/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/locks/2b75ea7ef1bc7dc0629eb3f32cb928ed:
    mode: "644"
    text: |
      bce55fbd3f2435c11920bece9fbc1622
  hosts/host-a/terraform-provider-upgrade/locks/6fe98e040894ba6916ada69b4f486149:
    mode: "644"
    text: |
      6a422b1da66763d63971f06d6a1bdc37
  hosts/host-a/terraform-provider-upgrade/locks/35702861b976e4d10fdec0d66826708d:
    mode: "644"
    text: |
      94ef7741a00ad9858300393f8d00782b
  hosts/host-a/terraform-provider-upgrade/locks/b63cc38d4cbb50220f27450b0be859a4:
    mode: "644"
    text: |
      f5567857aee985ea62b67351f1d693f0
  hosts/host-a/terraform-provider-upgrade/records/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/records/rollout-store.lease:
    mode: "644"
    text: '{"format":1,"holder":"recorder (pid 15030, 6XVOPFX3)","duration":"10s","renewal":"UEZRGTZQABTRZ4IASKYVSFGBMH"}'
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
  hosts/host-b/terraform-provider-upgrade/jobs/4cd32d0321d845a46498ebc185a8a731/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/4cd32d0321d845a46498ebc185a8a731/call-REIIQ4Q6O5GOFDNILH2W5BHYU7:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/4cd32d0321d845a46498ebc185a8a731/name:
    mode: "644"
    text: |
      stop of store on host-b, 3Y7BIOKZHT4TMKB2XRT7ZCK6MJ
  hosts/host-b/terraform-provider-upgrade/jobs/4cd32d0321d845a46498ebc185a8a731/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/4cd32d0321d845a46498ebc185a8a731/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/4cd32d0321d845a46498ebc185a8a731/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/8ed874161ce91f19e770ab0fc9278b93/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/8ed874161ce91f19e770ab0fc9278b93/call-7P5LLZ4DLMUDPP2KITTZKUBCIW:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/8ed874161ce91f19e770ab0fc9278b93/name:
    mode: "644"
    text: |
      install of store on host-b, 5JMTIRZUQNPSXRRRWNWU43PZQC
  hosts/host-b/terraform-provider-upgrade/jobs/8ed874161ce91f19e770ab0fc9278b93/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/8ed874161ce91f19e770ab0fc9278b93/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/8ed874161ce91f19e770ab0fc9278b93/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/locks/421eb06546876955201dcfa54bcb95c1:
    mode: "644"
    text: |
      8ed874161ce91f19e770ab0fc9278b93
  hosts/host-b/terraform-provider-upgrade/records/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/records/rollout-store-86947d14af56749f:
    mode: "644"
    text: '{"format":1,"serial":1,"body":{"ran":"1.0.0","attempt":"5JMTIRZUQNPSXRRRWNWU43PZQC"}}'
  hosts/host-b/terraform-provider-upgrade/records/rollout-store.lease:
    mode: "644"
    text: '{"format":1,"holder":"recorder (pid 15030, 6XVOPFX3)","duration":"10s","renewal":"UEZRGTZQABTRZ4IASKYVSFGBMH"}'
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
    text: '{"format":1,"holder":"recorder (pid 15030, 6XVOPFX3)","duration":"10s","renewal":"UEZRGTZQABTRZ4IASKYVSFGBMH"}'
  it's `backed` up/:
    mode: "700"
  it's `backed` up/before-hosts-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-1.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wAFAvr9H4sIAAAAAAAAA+2XXU/bMBSGe71fUfmauccfcZJKXAHb0BBMSFxHJjUlgzZVkiLQ1P+Ok6klTQslUhJGd56btHF9jl3rfY8PHfzSjz+MHpkkHdBeK4BFSVk8LdUnMMF7zBFMuuDI/D0D4UCv/9jOctaZp5lO7FK6yPUPIqA/yaKJOWSu7+X/vuDUnodkrpD+Fzuq10cFBVflo14xGr4+96N3hrwHOmg/R65xd1P3K/3nn9f0D65Qqtd32l9ac/qvbu6TQMv+nz6lmZnQ32k8bTJHff/nDrjo/11Q1/859QEK/+fo/3sAbUv0JQr9v+H/iouK/pli9v7XiSb/c///Q8J4ehONg1GUmDCLkycyLL8LHmxhiOIpGRJGgQI5IPPZOLH1Ipjp8E6PzZZfzG51auz3o4vzb6ffg+PTy+Dq/Ozi6OfJMVkckNs4zb7qIs88Scw02xLizRXkR5aZERmujId5DMBXLshl/Otm4/vS54x5L/HDRuNzJhRwxZm3WHR6/mv1P7JGkDafY3f9h6r+hb0SYP3vAO5v1n/hFx2e2tH+2akb5X819aP3hbwP+lf0rXaBtfs/BsX9H/u/9lmef6kKPOj7uWkyR33/51Iq9P8uqO//HqD/7w9L/Tcu+hK79A/gVO9/jiOw/+uCOzPLUKwIgiAIgiAIgiD7zzMTqkhtACgAAAEAAP//F9MMOAUCAAA=
    mode: "600"
  it's `backed` up/before-hosts-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      7967f5b02efebf77ad7ed4890b2400c2262c65a9da1cd56c9453415351f9657b  before-hosts-1.0.0.tar.gz
  it's `backed` up/before-hosts-2.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-2.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wAFAvr9H4sIAAAAAAAAA+2XXU/bMBSGe71fUfmauccfcZJKXAHb0BBMSFxHJjUlgzZVkiLQ1P+Ok6klTQslUhJGd56btHF9jl3rfY8PHfzSjz+MHpkkHdBeK4BFSVk8LdUnMMF7zBFMuuDI/D0D4UCv/9jOctaZp5lO7FK6yPUPIqA/yaKJOWSu7+X/vuDUnodkrpD+Fzuq10cFBVflo14xGr4+96N3hrwHOmg/R65xd1P3K/3nn9f0D65Qqtd32l9ac/qvbu6TQMv+nz6lmZnQ32k8bTJHff/nDrjo/11Q1/859QEK/+fo/3sAbUv0JQr9v+H/iouK/pli9v7XiSb/c///Q8J4ehONg1GUmDCLkycyLL8LHmxhiOIpGRJGgQI5IPPZOLH1Ipjp8E6PzZZfzG51auz3o4vzb6ffg+PTy+Dq/Ozi6OfJMVkckNs4zb7qIs88Scw02xLizRXkR5aZERmujId5DMBXLshl/Otm4/vS54x5L/HDRuNzJhRwxZm3WHR6/mv1P7JGkDafY3f9h6r+hb0SYP3vAO5v1n/hFx2e2tH+2akb5X819aP3hbwP+lf0rXaBtfs/BsX9H/u/9lmef6kKPOj7uWkyR33/51Iq9P8uqO//HqD/7w9L/Tcu+hK79A/gVO9/jiOw/+uCOzPLUKwIgiAIgiAIgiD7zzMTqkhtACgAAAEAAP//F9MMOAUCAAA=
    mode: "600"
  it's `backed` up/before-hosts-2.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      7967f5b02efebf77ad7ed4890b2400c2262c65a9da1cd56c9453415351f9657b  before-hosts-2.0.0.tar.gz
  it's `backed` up/before-migration-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-migration-1.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wAFAvr9H4sIAAAAAAAAA+2XXU/bMBSGe71fUfmauccfcZJKXAHb0BBMSFxHJjUlgzZVkiLQ1P+Ok6klTQslUhJGd56btHF9jl3rfY8PHfzSjz+MHpkkHdBeK4BFSVk8LdUnMMF7zBFMuuDI/D0D4UCv/9jOctaZp5lO7FK6yPUPIqA/yaKJOWSu7+X/vuDUnodkrpD+Fzuq10cFBVflo14xGr4+96N3hrwHOmg/R65xd1P3K/3nn9f0D65Qqtd32l9ac/qvbu6TQMv+nz6lmZnQ32k8bTJHff/nDrjo/11Q1/859QEK/+fo/3sAbUv0JQr9v+H/iouK/pli9v7XiSb/c///Q8J4ehONg1GUmDCLkycyLL8LHmxhiOIpGRJGgQI5IPPZOLH1Ipjp8E6PzZZfzG51auz3o4vzb6ffg+PTy+Dq/Ozi6OfJMVkckNs4zb7qIs88Scw02xLizRXkR5aZERmujId5DMBXLshl/Otm4/vS54x5L/HDRuNzJhRwxZm3WHR6/mv1P7JGkDafY3f9h6r+hb0SYP3vAO5v1n/hFx2e2tH+2akb5X819aP3hbwP+lf0rXaBtfs/BsX9H/u/9lmef6kKPOj7uWkyR33/51Iq9P8uqO//HqD/7w9L/Tcu+hK79A/gVO9/jiOw/+uCOzPLUKwIgiAIgiAIgiD7zzMTqkhtACgAAAEAAP//F9MMOAUCAAA=
    mode: "600"
  it's `backed` up/before-migration-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      7967f5b02efebf77ad7ed4890b2400c2262c65a9da1cd56c9453415351f9657b  before-migration-1.0.0.tar.gz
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
    text: '{"config_directory":{"config_dir_version":"1.0.0","upgrade_package_version":"1.0.0","phase":"CONFIG_DIR_UNLOCKED"},"host-a":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798540034618900544},"host-b":{"current_version":"1.0.0","config_dir_version":"1.0.0","started":1798540031949211804},"host-c":{"current_version":"1.0.0","config_dir_version":"1.0.0","started":1798540032136026218}}'
running:
  host-a: 2.0.0
  host-c: 1.0.0
