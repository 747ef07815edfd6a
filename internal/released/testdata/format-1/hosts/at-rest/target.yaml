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
  hosts/host-a/terraform-provider-upgrade/jobs/4c38b115c2c857bf656c71321e9df783/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/4c38b115c2c857bf656c71321e9df783/call-KP5GKJGRBEGYYTRF7ABS4D6K6B:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/4c38b115c2c857bf656c71321e9df783/name:
    mode: "644"
    text: |
      @@lab@@/the store's migrations/2.0.0/10_unlink, for the migration of @@lab@@/the store's "config" $dir at 1798540024223
  hosts/host-a/terraform-provider-upgrade/jobs/4c38b115c2c857bf656c71321e9df783/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/4c38b115c2c857bf656c71321e9df783/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/4c38b115c2c857bf656c71321e9df783/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/8ef82971f9b72d5f830560e8022f6c6e/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/8ef82971f9b72d5f830560e8022f6c6e/call-JQJO7PLDIGCZR22N752Y2POQPT:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/8ef82971f9b72d5f830560e8022f6c6e/name:
    mode: "644"
    text: |
      backup before-migration-1.0.0, NX3YZXP4KFHNSXIIKKDYUZDSJX
  hosts/host-a/terraform-provider-upgrade/jobs/8ef82971f9b72d5f830560e8022f6c6e/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/8ef82971f9b72d5f830560e8022f6c6e/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/8ef82971f9b72d5f830560e8022f6c6e/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/52adeb3f073df740d6448e2666b5a4aa/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/52adeb3f073df740d6448e2666b5a4aa/call-VR4XRI3JBQ3LFJG7XZXSHCPPUV:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/52adeb3f073df740d6448e2666b5a4aa/name:
    mode: "644"
    text: |
      backup before-migration-2.0.0, GWGRHIMOSDDRBMBWLWUAY2AZYL
  hosts/host-a/terraform-provider-upgrade/jobs/52adeb3f073df740d6448e2666b5a4aa/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/52adeb3f073df740d6448e2666b5a4aa/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/52adeb3f073df740d6448e2666b5a4aa/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/142bb9baf58687e11d4dae758d76782e/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/142bb9baf58687e11d4dae758d76782e/call-AD5CFCMG77OXEKECA7LGPR3H7Z:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/142bb9baf58687e11d4dae758d76782e/name:
    mode: "644"
    text: |
      backup before-hosts-1.0.0, Z6RS65BCF6PXDYTFD3QOAAPK4D
  hosts/host-a/terraform-provider-upgrade/jobs/142bb9baf58687e11d4dae758d76782e/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/142bb9baf58687e11d4dae758d76782e/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/142bb9baf58687e11d4dae758d76782e/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/31355853e68c4ecfa6c28e459c7f2de1/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/31355853e68c4ecfa6c28e459c7f2de1/call-FTKY5GOKQF3PYN2F2CDM4W3QRB:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/31355853e68c4ecfa6c28e459c7f2de1/name:
    mode: "644"
    text: |
      start of store on host-a, SF3KLUBFHKAXOWRTVPCXRCHCEW
  hosts/host-a/terraform-provider-upgrade/jobs/31355853e68c4ecfa6c28e459c7f2de1/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/31355853e68c4ecfa6c28e459c7f2de1/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/31355853e68c4ecfa6c28e459c7f2de1/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/de0a563b750dfdcafb4c7d37859dd3f2/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/de0a563b750dfdcafb4c7d37859dd3f2/call-WLTPF7X6VDHMK6ANWJSPLKSTMS:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/de0a563b750dfdcafb4c7d37859dd3f2/name:
    mode: "644"
    text: |
      @@lab@@/the store's migrations/2.0.0/2_link, for the migration of @@lab@@/the store's "config" $dir at 1798540024223
  hosts/host-a/terraform-provider-upgrade/jobs/de0a563b750dfdcafb4c7d37859dd3f2/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/de0a563b750dfdcafb4c7d37859dd3f2/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/de0a563b750dfdcafb4c7d37859dd3f2/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/e99b5053831f884784ac4f828fdc7a2a/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/e99b5053831f884784ac4f828fdc7a2a/call-U4QU4Q66ZN3B2DXGMJ2JWAK7UA:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/e99b5053831f884784ac4f828fdc7a2a/name:
    mode: "644"
    text: |
      stop of store on host-a, S2YE627VVJSBHLTNJQ5MQLMGIC
  hosts/host-a/terraform-provider-upgrade/jobs/e99b5053831f884784ac4f828fdc7a2a/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/e99b5053831f884784ac4f828fdc7a2a/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/e99b5053831f884784ac4f828fdc7a2a/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/ee94d8e5578f536c19b01baff7f4b82d/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/ee94d8e5578f536c19b01baff7f4b82d/call-UUOGT2NOG4JMFQ2AYUX5WKATWQ:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/ee94d8e5578f536c19b01baff7f4b82d/name:
    mode: "644"
    text: |
      backup before-hosts-2.0.0, IVCF6HY2XVLPRRGEUQV3HPBLDG
  hosts/host-a/terraform-provider-upgrade/jobs/ee94d8e5578f536c19b01baff7f4b82d/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/ee94d8e5578f536c19b01baff7f4b82d/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/ee94d8e5578f536c19b01baff7f4b82d/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/fa3a3ca9606fe8fc907d93072bec5a26/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/fa3a3ca9606fe8fc907d93072bec5a26/call-GV4DD5OF7MJPAU3FWBK2RI2S2Q:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/fa3a3ca9606fe8fc907d93072bec5a26/name:
    mode: "644"
    text: |
      install of store on host-a, E7PTVRN6HJ5X7ULMFPA6OVQL5R
  hosts/host-a/terraform-provider-upgrade/jobs/fa3a3ca9606fe8fc907d93072bec5a26/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/fa3a3ca9606fe8fc907d93072bec5a26/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/fa3a3ca9606fe8fc907d93072bec5a26/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/locks/3adc15b2036ee1b7a2f3f92023ef0586:
    mode: "644"
    text: |
      4c38b115c2c857bf656c71321e9df783
  hosts/host-a/terraform-provider-upgrade/locks/6fe98e040894ba6916ada69b4f486149:
    mode: "644"
    text: |
      31355853e68c4ecfa6c28e459c7f2de1
  hosts/host-a/terraform-provider-upgrade/locks/99f1c3af2d8b52276263a5a2b61a73aa:
    mode: "644"
    text: |
      8ef82971f9b72d5f830560e8022f6c6e
  hosts/host-a/terraform-provider-upgrade/locks/6816f82738855dfe656da4e539a91bc2:
    mode: "644"
    text: |
      52adeb3f073df740d6448e2666b5a4aa
  hosts/host-a/terraform-provider-upgrade/locks/aafbee81e12f39d4a2e9b889492571eb:
    mode: "644"
    text: |
      142bb9baf58687e11d4dae758d76782e
  hosts/host-a/terraform-provider-upgrade/locks/dcc700ae32aecef699c1aa61e8d81208:
    mode: "644"
    text: |
      ee94d8e5578f536c19b01baff7f4b82d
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
  hosts/host-b/terraform-provider-upgrade/jobs/9f1b55c4201e21f1f25648ff1f4eebcd/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/9f1b55c4201e21f1f25648ff1f4eebcd/call-N7OQWGAEGD7265INE5LA2BXAAM:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/9f1b55c4201e21f1f25648ff1f4eebcd/name:
    mode: "644"
    text: |
      start of store on host-b, 7PNKAZEESXEB2OU4PZXO44NKGG
  hosts/host-b/terraform-provider-upgrade/jobs/9f1b55c4201e21f1f25648ff1f4eebcd/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/9f1b55c4201e21f1f25648ff1f4eebcd/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/9f1b55c4201e21f1f25648ff1f4eebcd/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/58c7ea0bbac629fd8c0a882e41cc252c/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/58c7ea0bbac629fd8c0a882e41cc252c/call-XPSY7SVBEOSAKKCD5EBMOG5JXD:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/58c7ea0bbac629fd8c0a882e41cc252c/name:
    mode: "644"
    text: |
      stop of store on host-b, 2RFWW6ZW5LS5DGVRRT6F7UMQBW
  hosts/host-b/terraform-provider-upgrade/jobs/58c7ea0bbac629fd8c0a882e41cc252c/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/58c7ea0bbac629fd8c0a882e41cc252c/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/58c7ea0bbac629fd8c0a882e41cc252c/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/c9ec161e646e6c954e3acefea42c1e3b/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/c9ec161e646e6c954e3acefea42c1e3b/call-XT3AQLLPTLZLS5OY3BJOCGKPMC:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/c9ec161e646e6c954e3acefea42c1e3b/name:
    mode: "644"
    text: |
      install of store on host-b, NTNAVWMO5JTUI4722HO4T6BCKR
  hosts/host-b/terraform-provider-upgrade/jobs/c9ec161e646e6c954e3acefea42c1e3b/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/c9ec161e646e6c954e3acefea42c1e3b/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/c9ec161e646e6c954e3acefea42c1e3b/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/locks/421eb06546876955201dcfa54bcb95c1:
    mode: "644"
    text: |
      9f1b55c4201e21f1f25648ff1f4eebcd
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
  hosts/host-c/terraform-provider-upgrade/jobs/cdba6f8812f0695f2b2089068f8ea4a3/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/cdba6f8812f0695f2b2089068f8ea4a3/call-4JD45EN4VX7HQ2OY5AMW7S2CJS:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/cdba6f8812f0695f2b2089068f8ea4a3/name:
    mode: "644"
    text: |
      install of store on host-c, 5TFISXYUSJ4YQ6RXYY7YU3JT7S
  hosts/host-c/terraform-provider-upgrade/jobs/cdba6f8812f0695f2b2089068f8ea4a3/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/cdba6f8812f0695f2b2089068f8ea4a3/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/cdba6f8812f0695f2b2089068f8ea4a3/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/ce0a8e9b711ec804f2f8f2095d485cec/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/ce0a8e9b711ec804f2f8f2095d485cec/call-O3QB4LIJ4GQIBLI2BMBHH4WV63:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/ce0a8e9b711ec804f2f8f2095d485cec/name:
    mode: "644"
    text: |
      stop of store on host-c, L3WQPO2NQNJZKOLY3E2VMJKYVI
  hosts/host-c/terraform-provider-upgrade/jobs/ce0a8e9b711ec804f2f8f2095d485cec/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/ce0a8e9b711ec804f2f8f2095d485cec/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/ce0a8e9b711ec804f2f8f2095d485cec/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/dc2598d9ed5730e31e078ce9d8e4fe77/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/dc2598d9ed5730e31e078ce9d8e4fe77/call-EHTIZL7TNIL5JIYCL5KYWB2NZ5:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/dc2598d9ed5730e31e078ce9d8e4fe77/name:
    mode: "644"
    text: |
      start of store on host-c, IEFX2QJ2A6BR6FB4STDFGHUWHW
  hosts/host-c/terraform-provider-upgrade/jobs/dc2598d9ed5730e31e078ce9d8e4fe77/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/dc2598d9ed5730e31e078ce9d8e4fe77/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/dc2598d9ed5730e31e078ce9d8e4fe77/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/locks/9b30f4fcd2084c50c581880b33b06e76:
    mode: "644"
    text: |
      dc2598d9ed5730e31e078ce9d8e4fe77
  hosts/host-c/terraform-provider-upgrade/records/:
    mode: "755"
  it's `backed` up/:
    mode: "700"
  it's `backed` up/before-hosts-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-1.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wAMAvP9H4sIAAAAAAAAA+2XTU/bQBCGfeZXRD7Tzez3OlJP0A/UCiqkni3jbIOhiSPbQaAq/71rVwHHSYEg27RhnssmGe/MrjbvO14y/BbdfrbR2Gb5kHidAA4lRDU6miNQDh6VnAoNkivuAQUulTe47WY56yzyIsrcUvqo9Q/CgsG0SKb2PdWBkcIdRkC4MIIqQw84DKK1IANiVBXU4sBNjf869bX3hTwPMuy+Rqlxvan7e/2Xn9f0D5prp3/Z/dLa039zc/8JpO7/+V1e2Cm5ytNZmzV2938mqUT/74Od/V8IKINSof/vA6Qr0deo9P+I/yvGG/qnioE36EWTb9z/f/lxOvuRTMJxktm4SLM7f1T/LbxxjSFJZ/7IpwQI+If+Yj7JXL8I51F8HU3slifml1Fu3fejs9OPJ5/C45Pz8Pvp17OjLx+O/eWhf5nmxbuoqrPIMjsrtqR4dAXlkRV27I/unccEXLg/Dwe5yn/Rav6Aag4gDFer/HG7+bkEqg0zbLns9fzX+n/ijCBvv8bT/Z819c/d49j/e8C1+I3+rwJVNnEmt18AdRXVVXTjBeBh7mvvDHkO5I/oO70F7nz/oyCpxvtfH6zOv9YFbqKfC9tmjd39nwkF6P998AL/Nwb9f29Y6b910dd4Sv8Asvn+J92A978euLbzAqWKIAiCIAiCIAiy//wGB8h2FwAoAAABAAD//5oIx7oMAgAA
    mode: "600"
  it's `backed` up/before-hosts-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      3f1e0c6439be6b6795a97a94e6a25da98d59b5df651b031af86d1302e66af1c5  before-hosts-1.0.0.tar.gz
  it's `backed` up/before-hosts-2.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-2.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wAMAvP9H4sIAAAAAAAAA+2XTU/bQBCGfeZXRD7Tzez3OlJP0A/UCiqkni3jbIOhiSPbQaAq/71rVwHHSYEg27RhnssmGe/MrjbvO14y/BbdfrbR2Gb5kHidAA4lRDU6miNQDh6VnAoNkivuAQUulTe47WY56yzyIsrcUvqo9Q/CgsG0SKb2PdWBkcIdRkC4MIIqQw84DKK1IANiVBXU4sBNjf869bX3hTwPMuy+Rqlxvan7e/2Xn9f0D5prp3/Z/dLa039zc/8JpO7/+V1e2Cm5ytNZmzV2938mqUT/74Od/V8IKINSof/vA6Qr0deo9P+I/yvGG/qnioE36EWTb9z/f/lxOvuRTMJxktm4SLM7f1T/LbxxjSFJZ/7IpwQI+If+Yj7JXL8I51F8HU3slifml1Fu3fejs9OPJ5/C45Pz8Pvp17OjLx+O/eWhf5nmxbuoqrPIMjsrtqR4dAXlkRV27I/unccEXLg/Dwe5yn/Rav6Aag4gDFer/HG7+bkEqg0zbLns9fzX+n/ijCBvv8bT/Z819c/d49j/e8C1+I3+rwJVNnEmt18AdRXVVXTjBeBh7mvvDHkO5I/oO70F7nz/oyCpxvtfH6zOv9YFbqKfC9tmjd39nwkF6P998AL/Nwb9f29Y6b910dd4Sv8Asvn+J92A978euLbzAqWKIAiCIAiCIAiy//wGB8h2FwAoAAABAAD//5oIx7oMAgAA
    mode: "600"
  it's `backed` up/before-hosts-2.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      3f1e0c6439be6b6795a97a94e6a25da98d59b5df651b031af86d1302e66af1c5  before-hosts-2.0.0.tar.gz
  it's `backed` up/before-migration-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-migration-1.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wAMAvP9H4sIAAAAAAAAA+2XTU/bQBCGfeZXRD7Tzez3OlJP0A/UCiqkni3jbIOhiSPbQaAq/71rVwHHSYEg27RhnssmGe/MrjbvO14y/BbdfrbR2Gb5kHidAA4lRDU6miNQDh6VnAoNkivuAQUulTe47WY56yzyIsrcUvqo9Q/CgsG0SKb2PdWBkcIdRkC4MIIqQw84DKK1IANiVBXU4sBNjf869bX3hTwPMuy+Rqlxvan7e/2Xn9f0D5prp3/Z/dLa039zc/8JpO7/+V1e2Cm5ytNZmzV2938mqUT/74Od/V8IKINSof/vA6Qr0deo9P+I/yvGG/qnioE36EWTb9z/f/lxOvuRTMJxktm4SLM7f1T/LbxxjSFJZ/7IpwQI+If+Yj7JXL8I51F8HU3slifml1Fu3fejs9OPJ5/C45Pz8Pvp17OjLx+O/eWhf5nmxbuoqrPIMjsrtqR4dAXlkRV27I/unccEXLg/Dwe5yn/Rav6Aag4gDFer/HG7+bkEqg0zbLns9fzX+n/ijCBvv8bT/Z819c/d49j/e8C1+I3+rwJVNnEmt18AdRXVVXTjBeBh7mvvDHkO5I/oO70F7nz/oyCpxvtfH6zOv9YFbqKfC9tmjd39nwkF6P998AL/Nwb9f29Y6b910dd4Sv8Asvn+J92A978euLbzAqWKIAiCIAiCIAiy//wGB8h2FwAoAAABAAD//5oIx7oMAgAA
    mode: "600"
  it's `backed` up/before-migration-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      3f1e0c6439be6b6795a97a94e6a25da98d59b5df651b031af86d1302e66af1c5  before-migration-1.0.0.tar.gz
  it's `backed` up/before-migration-2.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-migration-2.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wAOAvH9H4sIAAAAAAAAA+2XTW+bQBCGOfdXWHtO17PfYKmnpB9Rq6SqlDPa4q1DUxsLcJSo8n/v4tQp2E4bR0Bad57LYg/M7Gp532Hp8KO9eefs2OXFkAadAB4t5Wr0bI7ABA+YEkwaUEKbABgILYPBTTfTabIoSpv7qfRR6y9EwGBaplP3ipkoVBKACxoaLpnx+/LCR20zKinwcBU1VTR5+NnnXhnyGOiw+xqVxs227u/1X1039A9GAg8Gqvuptaf/zcX9I9C6/xe3Remm9GuRzdqssb//c8UF+n8fPMH/xV00RP8/AGhXoq+x0v9v/F97sTf1zzT333+9aPI/9//vJMlmX9JJPE5zl5RZfktG9f/ia98Y0mxGRoRRoECOyGI+yX2/iOc2ubITt+OO+aUtnP99fH725vRtfHL6Kb44+3B+/P71CVkekcusKF/aVZ1FnrtZWUvBf6bYOYN1sNqy0o3J6JfxKCGUkZFQ6/yf281v/EspuTL3+ZN284dGy4grgOWy1/1v9P/UG0HRfo39+r+o9C8knv96Yav/s4jqSEumQ6529H+g1Zvqo0Zt9//Gs8+9MuQx0DvRd3oK3O/8V+kfFDN4/uuD9f7XusC1/bZwbdbY3/+51ID+3wdP8P8wRP8/GNb6b130Nf6kfwC1+f2n/IDnvx64cvMSpYogCIIgCIIgCHL4/ADf8riTACgAAAEAAP//U1fNrA4CAAA=
    mode: "600"
  it's `backed` up/before-migration-2.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      bde434601cd0a11940f88db9418c2d0264aa491dad6279d4fae548d0aa32637b  before-migration-2.0.0.tar.gz
  ran:
    mode: "644"
    text: |
      2.0.0/2_link
      2.0.0/10_unlink
  the store's "config" $dir/:
    mode: "700"
  the store's "config" $dir/objects/:
    mode: "700"
  the store's "config" $dir/objects/value:
    mode: "644"
    text: |
      kept
  the store's "config" $dir/system.json:
    mode: "600"
    text: '{"config_directory":{"config_dir_version":"2.0.0","phase":"CONFIG_DIR_UNLOCKED","upgrade_history":{"successful_upgrades":[{"timestamp":1798540024223,"completed_scripts":["@@lab@@/the
      store''s migrations/2.0.0/2_link","@@lab@@/the store''s migrations/2.0.0/10_unlink"],"running_host":"host-a","config_dir_from_version":"1.0.0","config_dir_to_version":"2.0.0","package_from_version":"1.0.0","package_to_version":"2.0.0"}]},"upgrade_package_version":"2.0.0"},"host-a":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798540023533574935},"host-b":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798540023701142575},"host-c":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798540023876492500}}'
running:
  host-a: 2.0.0
  host-b: 2.0.0
  host-c: 2.0.0
