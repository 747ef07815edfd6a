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
  hosts/host-a/terraform-provider-upgrade/jobs/2b86c701c885540307a413ac19fcd7ab/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/2b86c701c885540307a413ac19fcd7ab/call-NVEEU7OLMWMK7ZJYGZ3NDKYE3L:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/2b86c701c885540307a413ac19fcd7ab/name:
    mode: "644"
    text: |
      backup before-migration-1.0.0, 3N4UAZN7QFSDMX6F2CH4V467VM
  hosts/host-a/terraform-provider-upgrade/jobs/2b86c701c885540307a413ac19fcd7ab/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/2b86c701c885540307a413ac19fcd7ab/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/2b86c701c885540307a413ac19fcd7ab/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/3d0291fa4e816ab4bb12e25beee334ca/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/3d0291fa4e816ab4bb12e25beee334ca/call-TLKXFOEEIPPNRRVSKWGQ6MIB34:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/3d0291fa4e816ab4bb12e25beee334ca/name:
    mode: "644"
    text: |
      @@lab@@/the store's migrations/2.0.0/2_link, for the migration of @@lab@@/the store's "config" $dir at 1798540080029
  hosts/host-a/terraform-provider-upgrade/jobs/3d0291fa4e816ab4bb12e25beee334ca/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/3d0291fa4e816ab4bb12e25beee334ca/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/3d0291fa4e816ab4bb12e25beee334ca/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/3f5601276256119e370a4d85da6f0bf7/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/3f5601276256119e370a4d85da6f0bf7/call-XMN7I4AS5LCAE7CBMLESNTPCMC:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/3f5601276256119e370a4d85da6f0bf7/name:
    mode: "644"
    text: |
      backup before-hosts-1.0.0, VFU43GL4GR6MGEZEUOEV7ROYF2
  hosts/host-a/terraform-provider-upgrade/jobs/3f5601276256119e370a4d85da6f0bf7/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/3f5601276256119e370a4d85da6f0bf7/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/3f5601276256119e370a4d85da6f0bf7/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/521c5f1c7901a2519773e2f3859fe89c/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/521c5f1c7901a2519773e2f3859fe89c/call-6RK6ZCYD6A7TQSLUS35U6ET233:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/521c5f1c7901a2519773e2f3859fe89c/name:
    mode: "644"
    text: |
      @@lab@@/the store's migrations/2.0.0/10_unlink, for the migration of @@lab@@/the store's "config" $dir at 1798540080029
  hosts/host-a/terraform-provider-upgrade/jobs/521c5f1c7901a2519773e2f3859fe89c/status:
    mode: "644"
    text: |
      1
  hosts/host-a/terraform-provider-upgrade/jobs/521c5f1c7901a2519773e2f3859fe89c/stderr:
    mode: "644"
    text: |
      out-of-order
  hosts/host-a/terraform-provider-upgrade/jobs/521c5f1c7901a2519773e2f3859fe89c/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/965fb09f21c186297944e969170b6351/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/965fb09f21c186297944e969170b6351/call-FE5JVCDFM57AO2HMGMSFDGRGEL:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/965fb09f21c186297944e969170b6351/name:
    mode: "644"
    text: |
      install of store on host-a, T6KHPKDROV5JMZTJRWRAB7CND3
  hosts/host-a/terraform-provider-upgrade/jobs/965fb09f21c186297944e969170b6351/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/965fb09f21c186297944e969170b6351/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/965fb09f21c186297944e969170b6351/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/9529f6713da1ab85fe33b5ece3d8f0c4/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/9529f6713da1ab85fe33b5ece3d8f0c4/call-QMPWN3HHZ25QMOAELHYZVPR7MX:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/9529f6713da1ab85fe33b5ece3d8f0c4/name:
    mode: "644"
    text: |
      stop of store on host-a, LGZMXJUF2PC3PARX6J6QEKBHQZ
  hosts/host-a/terraform-provider-upgrade/jobs/9529f6713da1ab85fe33b5ece3d8f0c4/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/9529f6713da1ab85fe33b5ece3d8f0c4/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/9529f6713da1ab85fe33b5ece3d8f0c4/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/975912a5f0cd3650cba042f08408bc93/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/975912a5f0cd3650cba042f08408bc93/call-DGNF5S46GFAIBSSSST7P2U2DZT:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/975912a5f0cd3650cba042f08408bc93/name:
    mode: "644"
    text: |
      backup before-migration-2.0.0, MUP4LKRPZOJ64U7AMQYIDHQLXS
  hosts/host-a/terraform-provider-upgrade/jobs/975912a5f0cd3650cba042f08408bc93/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/975912a5f0cd3650cba042f08408bc93/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/975912a5f0cd3650cba042f08408bc93/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/a0043a6e767e515d7d2c3a7d9a241c36/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/a0043a6e767e515d7d2c3a7d9a241c36/call-EN66KREZUG3XY35IWK64LJVWNW:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/a0043a6e767e515d7d2c3a7d9a241c36/name:
    mode: "644"
    text: |
      backup before-hosts-2.0.0, KIKRMK5TJWSURZHABUVRJXFR3Z
  hosts/host-a/terraform-provider-upgrade/jobs/a0043a6e767e515d7d2c3a7d9a241c36/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/a0043a6e767e515d7d2c3a7d9a241c36/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/a0043a6e767e515d7d2c3a7d9a241c36/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/be22365f8486c766f6d6d428ef560da9/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/be22365f8486c766f6d6d428ef560da9/call-LISX32C7UMTQYKTQZHUPEY3IML:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/be22365f8486c766f6d6d428ef560da9/name:
    mode: "644"
    text: |
      start of store on host-a, 2DPMWFWOFVM3QIUGUNTLIYSPLF
  hosts/host-a/terraform-provider-upgrade/jobs/be22365f8486c766f6d6d428ef560da9/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/be22365f8486c766f6d6d428ef560da9/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/be22365f8486c766f6d6d428ef560da9/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/locks/6fe98e040894ba6916ada69b4f486149:
    mode: "644"
    text: |
      be22365f8486c766f6d6d428ef560da9
  hosts/host-a/terraform-provider-upgrade/locks/8c2cb12ae43ac948c1cacdd6a73d69ec:
    mode: "644"
    text: |
      521c5f1c7901a2519773e2f3859fe89c
  hosts/host-a/terraform-provider-upgrade/locks/96dd83a7e18b572979c9aec57f1d5dc4:
    mode: "644"
    text: |
      3f5601276256119e370a4d85da6f0bf7
  hosts/host-a/terraform-provider-upgrade/locks/426ad76712be0f9667d2de648505e2ac:
    mode: "644"
    text: |
      975912a5f0cd3650cba042f08408bc93
  hosts/host-a/terraform-provider-upgrade/locks/667d9d9e74fd82a25ddf05bfa32df5fa:
    mode: "644"
    text: |
      a0043a6e767e515d7d2c3a7d9a241c36
  hosts/host-a/terraform-provider-upgrade/locks/f7358e840087d72977151d3458938d61:
    mode: "644"
    text: |
      2b86c701c885540307a413ac19fcd7ab
  hosts/host-a/terraform-provider-upgrade/records/:
    mode: "755"
  hosts/host-b/calls:
    mode: "644"
    text: |
      stop
      install 2.0.0
      start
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
  hosts/host-b/terraform-provider-upgrade/jobs/3f8092b08da4f6e7d5564d1e7ab7c5d7/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/3f8092b08da4f6e7d5564d1e7ab7c5d7/call-TWR73ZQWQ6MCAHHM74RFLPWBQS:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/3f8092b08da4f6e7d5564d1e7ab7c5d7/name:
    mode: "644"
    text: |
      start of store on host-b, NFFGRG57KCIV5256A4ADPWWFUR
  hosts/host-b/terraform-provider-upgrade/jobs/3f8092b08da4f6e7d5564d1e7ab7c5d7/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/3f8092b08da4f6e7d5564d1e7ab7c5d7/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/3f8092b08da4f6e7d5564d1e7ab7c5d7/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/75d89634dee16060b630294231e0c7c6/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/75d89634dee16060b630294231e0c7c6/call-AUF3XMVUBOKTOQ7L2YJUTWZ67Q:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/75d89634dee16060b630294231e0c7c6/name:
    mode: "644"
    text: |
      stop of store on host-b, 7TN5VDV7YCOIFYQZVLNMMKF6JW
  hosts/host-b/terraform-provider-upgrade/jobs/75d89634dee16060b630294231e0c7c6/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/75d89634dee16060b630294231e0c7c6/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/75d89634dee16060b630294231e0c7c6/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/730c0e51cbfc28df264c35e12f623377/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/730c0e51cbfc28df264c35e12f623377/call-EUOLOPZ6GA2LXXNQT3ML5PY47C:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/730c0e51cbfc28df264c35e12f623377/name:
    mode: "644"
    text: |
      install of store on host-b, 6LUTSY3HV7Z5Y34D4T3DGHCKX3
  hosts/host-b/terraform-provider-upgrade/jobs/730c0e51cbfc28df264c35e12f623377/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/730c0e51cbfc28df264c35e12f623377/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/730c0e51cbfc28df264c35e12f623377/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/locks/421eb06546876955201dcfa54bcb95c1:
    mode: "644"
    text: |
      3f8092b08da4f6e7d5564d1e7ab7c5d7
  hosts/host-b/terraform-provider-upgrade/records/:
    mode: "755"
  hosts/host-c/calls:
    mode: "644"
    text: |
      stop
      install 2.0.0
      start
  hosts/host-c/installed:
    mode: "644"
    text: |
      2.0.0
  hosts/host-c/terraform-provider-upgrade/:
    mode: "700"
  hosts/host-c/terraform-provider-upgrade/format:
    mode: "644"
    text: |
      1
  hosts/host-c/terraform-provider-upgrade/jobs/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/94cc943c5394912e9247e8a775080576/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/94cc943c5394912e9247e8a775080576/call-HFJE6MCUV72DI2DZ7GCKEM7EOC:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/94cc943c5394912e9247e8a775080576/name:
    mode: "644"
    text: |
      install of store on host-c, OVOK335RQ7WLOIZZY4S55GTA2F
  hosts/host-c/terraform-provider-upgrade/jobs/94cc943c5394912e9247e8a775080576/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/94cc943c5394912e9247e8a775080576/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/94cc943c5394912e9247e8a775080576/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/8379e00a38f76206da0f696846eb87fb/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/8379e00a38f76206da0f696846eb87fb/call-FHZ7YPIEHAV4PZU7KAJHA5PQKC:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/8379e00a38f76206da0f696846eb87fb/name:
    mode: "644"
    text: |
      stop of store on host-c, YXNWE3F5TM5LMEPKQ2LFXMN34V
  hosts/host-c/terraform-provider-upgrade/jobs/8379e00a38f76206da0f696846eb87fb/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/8379e00a38f76206da0f696846eb87fb/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/8379e00a38f76206da0f696846eb87fb/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/b3d26fe1f1524ca53b01f34982040b7f/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/b3d26fe1f1524ca53b01f34982040b7f/call-BJMJFYCIAVE7JDMO7VYNG4NZXE:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/b3d26fe1f1524ca53b01f34982040b7f/name:
    mode: "644"
    text: |
      start of store on host-c, 26Y6IABQZDR3YYE7MJTC35CEUP
  hosts/host-c/terraform-provider-upgrade/jobs/b3d26fe1f1524ca53b01f34982040b7f/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/b3d26fe1f1524ca53b01f34982040b7f/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/b3d26fe1f1524ca53b01f34982040b7f/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/locks/9b30f4fcd2084c50c581880b33b06e76:
    mode: "644"
    text: |
      b3d26fe1f1524ca53b01f34982040b7f
  hosts/host-c/terraform-provider-upgrade/records/:
    mode: "755"
  it's `backed` up/:
    mode: "700"
  it's `backed` up/before-hosts-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-1.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wAAAv/9H4sIAAAAAAAAA+2YXW/aMBSGc71fgXzdmePPxEi7avdRbWqnSruO3ODSrIOgJFStJv77HCbawOhHqiTd2HluAjE5x5bzvscHOvxqbz45O3Z5MaRBJ4BHS7m6eravwAQPmBJMhqCkUgEwEJoHg5tuprPJoiht7qfSR66/EAGDaZlO3TsWmkhJgDCkfq8kM1ybN37Ubo5GVBrtRwWoajR5+NnXXhnyHOiw+xyVxsM/dX+n/+rzhv4h9C9TMFDdT609/W8v7h+B1v2/uC1KN6Xfi2zWZo7m/s8VZ+j/fdDc/4Xi1agx6P97AO1K9DVW+n/E/zUXW/pnmvvzXy+a/M/9/ydJstlFOonHae6SMstvyah+L772hSHNZmREGAUK5IAs5pPc14t4bpMrO3E7fjG/tIXz3w9PTz4cf4yPjs/ibydfTg8/vz8iywNymRXlW7vKs8hzNyt3hHh0BtWWlW5MRvfGI3nETARarOOftxtfaQ5KiMis4yftxtdSMa21jJbLXvd/o/6n3giK9nM0r/9MSI31vw921X8jqg7PC+oF/d/9s6+9MuQ50N+i77QLbNz/MVid/7H/6571/teqwLX9sXBt5nhB/yfx/79+aO7/CgD9f29Y67910dd4Sv8Aavv8p7TC/q8Prty8RKkiCIIgCIIgCILsP78ACrJDfAAoAAABAAD//wJEev0AAgAA
    mode: "600"
  it's `backed` up/before-hosts-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      0a7023d718b931d3f78932c1c1b05b4ca4997a821241e3e5678da7511bceefa4  before-hosts-1.0.0.tar.gz
  it's `backed` up/before-hosts-2.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-2.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wAAAv/9H4sIAAAAAAAAA+2YXW/aMBSGc71fgXzdmePPxEi7avdRbWqnSruO3ODSrIOgJFStJv77HCbawOhHqiTd2HluAjE5x5bzvscHOvxqbz45O3Z5MaRBJ4BHS7m6eravwAQPmBJMhqCkUgEwEJoHg5tuprPJoiht7qfSR66/EAGDaZlO3TsWmkhJgDCkfq8kM1ybN37Ubo5GVBrtRwWoajR5+NnXXhnyHOiw+xyVxsM/dX+n/+rzhv4h9C9TMFDdT609/W8v7h+B1v2/uC1KN6Xfi2zWZo7m/s8VZ+j/fdDc/4Xi1agx6P97AO1K9DVW+n/E/zUXW/pnmvvzXy+a/M/9/ydJstlFOonHae6SMstvyah+L772hSHNZmREGAUK5IAs5pPc14t4bpMrO3E7fjG/tIXz3w9PTz4cf4yPjs/ibydfTg8/vz8iywNymRXlW7vKs8hzNyt3hHh0BtWWlW5MRvfGI3nETARarOOftxtfaQ5KiMis4yftxtdSMa21jJbLXvd/o/6n3giK9nM0r/9MSI31vw921X8jqg7PC+oF/d/9s6+9MuQ50N+i77QLbNz/MVid/7H/6571/teqwLX9sXBt5nhB/yfx/79+aO7/CgD9f29Y67910dd4Sv8Aavv8p7TC/q8Prty8RKkiCIIgCIIgCILsP78ACrJDfAAoAAABAAD//wJEev0AAgAA
    mode: "600"
  it's `backed` up/before-hosts-2.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      0a7023d718b931d3f78932c1c1b05b4ca4997a821241e3e5678da7511bceefa4  before-hosts-2.0.0.tar.gz
  it's `backed` up/before-migration-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-migration-1.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wAAAv/9H4sIAAAAAAAAA+2YXW/aMBSGc71fgXzdmePPxEi7avdRbWqnSruO3ODSrIOgJFStJv77HCbawOhHqiTd2HluAjE5x5bzvscHOvxqbz45O3Z5MaRBJ4BHS7m6eravwAQPmBJMhqCkUgEwEJoHg5tuprPJoiht7qfSR66/EAGDaZlO3TsWmkhJgDCkfq8kM1ybN37Ubo5GVBrtRwWoajR5+NnXXhnyHOiw+xyVxsM/dX+n/+rzhv4h9C9TMFDdT609/W8v7h+B1v2/uC1KN6Xfi2zWZo7m/s8VZ+j/fdDc/4Xi1agx6P97AO1K9DVW+n/E/zUXW/pnmvvzXy+a/M/9/ydJstlFOonHae6SMstvyah+L772hSHNZmREGAUK5IAs5pPc14t4bpMrO3E7fjG/tIXz3w9PTz4cf4yPjs/ibydfTg8/vz8iywNymRXlW7vKs8hzNyt3hHh0BtWWlW5MRvfGI3nETARarOOftxtfaQ5KiMis4yftxtdSMa21jJbLXvd/o/6n3giK9nM0r/9MSI31vw921X8jqg7PC+oF/d/9s6+9MuQ50N+i77QLbNz/MVid/7H/6571/teqwLX9sXBt5nhB/yfx/79+aO7/CgD9f29Y67910dd4Sv8Aavv8p7TC/q8Prty8RKkiCIIgCIIgCILsP78ACrJDfAAoAAABAAD//wJEev0AAgAA
    mode: "600"
  it's `backed` up/before-migration-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      0a7023d718b931d3f78932c1c1b05b4ca4997a821241e3e5678da7511bceefa4  before-migration-1.0.0.tar.gz
  it's `backed` up/before-migration-2.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-migration-2.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wALAvT9H4sIAAAAAAAAA+2XW0/bQBCF/dxfEe0z3cze7Uh9gl5QK0CV+mxtnW0wkDiyHQSq8t+7Dg11QtriyjYlzPfiJBPP7Mo653jp8MzefHB27PJiSINOAI+WcnX1bF+BCR4wJZg0oKQyATAQWgaDm26Ws8miKG3ul9LHrP8QAYNpmU7dG2aiUEkAE1GjQbJIqPCVr9rtaqh0VdW8qia/v/epd4Y8BjrsfkalcfNQ9/f6rz5v6B+MBB4MVPdLa0//25t7JtC6/xe3Remm9KLIZm3OaO7/XHGB/t8H/+D/d1X0/72AdiX6Giv9/8H/tRf7pv6Z5v79rxdNvnD//06SbPYtncTjNHdJmeW3ZFT/Lb72wZBmMzIijAIFckAW80nu8yKe2+TSTtyOf8zPbeH898PTk3fH7+Oj48/xl5NPp4cf3x6R5QE5z4rytV3NWeS5m5W1Fvxni50rWBerR1a6MRn9Mh5lIs6NYHzd/2u7/bUxyghh7vsn7fY3mnMVci6Wy16f/0b+p94IivZnNMt/VelfSI353wcP899QH+4+w3nIduR/SGW0Ov+B2pH/9XufemfIY6B3ou/0FNjs/FfpHxRneP7rg/Xzr6XAtb1auDZnNPd/LjVH/++D5v6vAND/94a1/lsXfY2/6R9Abb//Ka3w/NcHl25eolQRBEEQBEEQBEH2nx9gEzJnACgAAAEAAP//mL5I+QsCAAA=
    mode: "600"
  it's `backed` up/before-migration-2.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      893162c60cad7f710499a18b3b8edf8ce2d633db4f635fa81bef9ba113558c16  before-migration-2.0.0.tar.gz
  ran:
    mode: "644"
    text: |
      2.0.0/2_link
      2.0.0/10_unlink
  the store's "config" $dir/:
    mode: "700"
  the store's "config" $dir/items/:
    mode: "700"
  the store's "config" $dir/items/value:
    mode: "644"
    text: |
      kept
  the store's "config" $dir/objects/:
    mode: "700"
  the store's "config" $dir/objects/value:
    mode: "644"
    text: |
      kept
  the store's "config" $dir/system.json:
    mode: "600"
    text: '{"config_directory":{"config_dir_version":"1.0.0","phase":"CONFIG_DIR_LOCKED","upgrade_history":{"last_failure":{"timestamp":1798540080029,"completed_scripts":["@@lab@@/the
      store''s migrations/2.0.0/2_link"],"running_host":"host-a","config_dir_from_version":"1.0.0","config_dir_to_version":"2.0.0","package_from_version":"1.0.0","package_to_version":"2.0.0","error":"@@lab@@/the
      store''s migrations/2.0.0/10_unlink: exit status 1: out-of-order"},"successful_upgrades":[]},"upgrade_package_version":"1.0.0"},"host-a":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798540079579227312},"host-b":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798540079677573372},"host-c":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798540079762258223}}'
running:
  host-a: 2.0.0
  host-b: 2.0.0
  host-c: 2.0.0
