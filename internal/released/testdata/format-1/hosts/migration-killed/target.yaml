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
  hosts/host-a/terraform-provider-upgrade/jobs/6be589b370dd0daae0c06c7051a0db78/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/6be589b370dd0daae0c06c7051a0db78/call-U7YJ5JAUPSMKDGDIEOXDR3RAHM:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/6be589b370dd0daae0c06c7051a0db78/name:
    mode: "644"
    text: |
      backup before-migration-2.0.0, GI73ECG7CS2CRCXZUQ32T7KCCG
  hosts/host-a/terraform-provider-upgrade/jobs/6be589b370dd0daae0c06c7051a0db78/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/6be589b370dd0daae0c06c7051a0db78/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/6be589b370dd0daae0c06c7051a0db78/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/8b48717886fc508e618a870f93e1370e/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/8b48717886fc508e618a870f93e1370e/call-XZD4SKMN2MDWNJMF47OWWNA4CK:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/8b48717886fc508e618a870f93e1370e/name:
    mode: "644"
    text: |
      install of store on host-a, EPMLGXN57ZNM4WVPR2LJCWWEXD
  hosts/host-a/terraform-provider-upgrade/jobs/8b48717886fc508e618a870f93e1370e/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/8b48717886fc508e618a870f93e1370e/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/8b48717886fc508e618a870f93e1370e/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/16ade0130064c0b6786cd0f8f0ba0182/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/16ade0130064c0b6786cd0f8f0ba0182/call-IYZTEVUBW5OBCZUCARC5CN6NSF:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/16ade0130064c0b6786cd0f8f0ba0182/name:
    mode: "644"
    text: |
      start of store on host-a, LF355E3MBSRY5HQNKKMNWLQL3Z
  hosts/host-a/terraform-provider-upgrade/jobs/16ade0130064c0b6786cd0f8f0ba0182/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/16ade0130064c0b6786cd0f8f0ba0182/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/16ade0130064c0b6786cd0f8f0ba0182/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/103f58d57b811a16e2abbb8baec25820/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/103f58d57b811a16e2abbb8baec25820/call-4NC7A2SCNZYSAXZDOICMNDRHVS:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/103f58d57b811a16e2abbb8baec25820/name:
    mode: "644"
    text: |
      stop of store on host-a, KQY3YOGE523IL3YNNST53TICHP
  hosts/host-a/terraform-provider-upgrade/jobs/103f58d57b811a16e2abbb8baec25820/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/103f58d57b811a16e2abbb8baec25820/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/103f58d57b811a16e2abbb8baec25820/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/5110dffbe18a7dad70c05dd56e58e092/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/5110dffbe18a7dad70c05dd56e58e092/call-QQHX3AEWMCLPLB2GVRA4ZNTKXF:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/5110dffbe18a7dad70c05dd56e58e092/name:
    mode: "644"
    text: |
      backup before-migration-1.0.0, MY5UZ3N6MXKEKCD65LBOFDORXL
  hosts/host-a/terraform-provider-upgrade/jobs/5110dffbe18a7dad70c05dd56e58e092/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/5110dffbe18a7dad70c05dd56e58e092/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/5110dffbe18a7dad70c05dd56e58e092/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/13406622ad13200c85617eb4815d1995/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/13406622ad13200c85617eb4815d1995/call-64FKDFKJGCT5I3LWOQ5JKKL6KA:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/13406622ad13200c85617eb4815d1995/name:
    mode: "644"
    text: |
      backup before-hosts-1.0.0, YOOV24KXYQYJXNSP6HNXXNQQCF
  hosts/host-a/terraform-provider-upgrade/jobs/13406622ad13200c85617eb4815d1995/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/13406622ad13200c85617eb4815d1995/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/13406622ad13200c85617eb4815d1995/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/b2418c9d775bf27c4ad84ec4c5d49610/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/b2418c9d775bf27c4ad84ec4c5d49610/call-CMF7RA2F42RIV6XILN4EXZFSRV:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/b2418c9d775bf27c4ad84ec4c5d49610/name:
    mode: "644"
    text: |
      backup before-hosts-2.0.0, SRBGVMMYFMNDXDC32RYG2MMUPH
  hosts/host-a/terraform-provider-upgrade/jobs/b2418c9d775bf27c4ad84ec4c5d49610/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/b2418c9d775bf27c4ad84ec4c5d49610/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/b2418c9d775bf27c4ad84ec4c5d49610/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/bf3a08e7e185221a6d4d2e929a31ca94/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/bf3a08e7e185221a6d4d2e929a31ca94/call-P2YL3HDKSFFLWCTHMI4IWISPW2:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/bf3a08e7e185221a6d4d2e929a31ca94/name:
    mode: "644"
    text: |
      @@lab@@/the store's migrations/2.0.0/2_link, for the migration of @@lab@@/the store's "config" $dir at 1798540030944
  hosts/host-a/terraform-provider-upgrade/jobs/bf3a08e7e185221a6d4d2e929a31ca94/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/bf3a08e7e185221a6d4d2e929a31ca94/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/bf3a08e7e185221a6d4d2e929a31ca94/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/locks/6fe98e040894ba6916ada69b4f486149:
    mode: "644"
    text: |
      16ade0130064c0b6786cd0f8f0ba0182
  hosts/host-a/terraform-provider-upgrade/locks/28a5b0178bcc07af2fe169b7fd991aa3:
    mode: "644"
    text: |
      b2418c9d775bf27c4ad84ec4c5d49610
  hosts/host-a/terraform-provider-upgrade/locks/559ffae392a4605d26ddff6484aa8941:
    mode: "644"
    text: |
      13406622ad13200c85617eb4815d1995
  hosts/host-a/terraform-provider-upgrade/locks/504141885af8cb6d75fa65bb26d8212f:
    mode: "644"
    text: |
      bf3a08e7e185221a6d4d2e929a31ca94
  hosts/host-a/terraform-provider-upgrade/locks/cfb01081c7cb7a9d03b9a739b144e503:
    mode: "644"
    text: |
      6be589b370dd0daae0c06c7051a0db78
  hosts/host-a/terraform-provider-upgrade/locks/dc2ee61274bb37b120b94b8514a66bdc:
    mode: "644"
    text: |
      5110dffbe18a7dad70c05dd56e58e092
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
  hosts/host-b/terraform-provider-upgrade/jobs/4c223d95287abf909e1925a421c766d4/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/4c223d95287abf909e1925a421c766d4/call-NIOOAEX6EC54ML77FUL3S7NHNX:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/4c223d95287abf909e1925a421c766d4/name:
    mode: "644"
    text: |
      start of store on host-b, 5AUT7IK4PG6AEDZTRGGJYF443L
  hosts/host-b/terraform-provider-upgrade/jobs/4c223d95287abf909e1925a421c766d4/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/4c223d95287abf909e1925a421c766d4/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/4c223d95287abf909e1925a421c766d4/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/728a1573066ae7b14f779d6bd603d703/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/728a1573066ae7b14f779d6bd603d703/call-7LWGNKQRILGJSDRMQJMNWNXGL4:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/728a1573066ae7b14f779d6bd603d703/name:
    mode: "644"
    text: |
      stop of store on host-b, MSW7SVAI5WDGYDAAHDA4OEK7X2
  hosts/host-b/terraform-provider-upgrade/jobs/728a1573066ae7b14f779d6bd603d703/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/728a1573066ae7b14f779d6bd603d703/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/728a1573066ae7b14f779d6bd603d703/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/e3fafa2ab4296e1e4f3fe4d1cea09256/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/e3fafa2ab4296e1e4f3fe4d1cea09256/call-ZKUVSDLXTJ44EMF5Z23CGD2EIC:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/e3fafa2ab4296e1e4f3fe4d1cea09256/name:
    mode: "644"
    text: |
      install of store on host-b, VZEZWBXD2JRGJLOAUL6D3V4452
  hosts/host-b/terraform-provider-upgrade/jobs/e3fafa2ab4296e1e4f3fe4d1cea09256/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/e3fafa2ab4296e1e4f3fe4d1cea09256/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/e3fafa2ab4296e1e4f3fe4d1cea09256/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/locks/421eb06546876955201dcfa54bcb95c1:
    mode: "644"
    text: |
      4c223d95287abf909e1925a421c766d4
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
  hosts/host-c/terraform-provider-upgrade/jobs/7e6445db928400f80c472c6994015555/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/7e6445db928400f80c472c6994015555/call-GKCY7JLGLJFQDERMO3FLKCLBD2:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/7e6445db928400f80c472c6994015555/name:
    mode: "644"
    text: |
      install of store on host-c, RGVQYU3L6V75UGQVY6BGA46JVE
  hosts/host-c/terraform-provider-upgrade/jobs/7e6445db928400f80c472c6994015555/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/7e6445db928400f80c472c6994015555/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/7e6445db928400f80c472c6994015555/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/43893de1beb2571bbc26a1b4d0c9b29e/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/43893de1beb2571bbc26a1b4d0c9b29e/call-O27VWFQPDJUQW3XBUWPBDC3FJA:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/43893de1beb2571bbc26a1b4d0c9b29e/name:
    mode: "644"
    text: |
      start of store on host-c, 5CJR53A6DXDQ3QVK7BMM4MXPD2
  hosts/host-c/terraform-provider-upgrade/jobs/43893de1beb2571bbc26a1b4d0c9b29e/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/43893de1beb2571bbc26a1b4d0c9b29e/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/43893de1beb2571bbc26a1b4d0c9b29e/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/ad20429276c1b88489529e2ca1e738e5/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/ad20429276c1b88489529e2ca1e738e5/call-SLLEC5FB4NM4PJFI23DWOVGJC6:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/ad20429276c1b88489529e2ca1e738e5/name:
    mode: "644"
    text: |
      stop of store on host-c, 2ZDR27OZYWBYLRHQFDUNS2CIOL
  hosts/host-c/terraform-provider-upgrade/jobs/ad20429276c1b88489529e2ca1e738e5/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/ad20429276c1b88489529e2ca1e738e5/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/ad20429276c1b88489529e2ca1e738e5/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/locks/9b30f4fcd2084c50c581880b33b06e76:
    mode: "644"
    text: |
      43893de1beb2571bbc26a1b4d0c9b29e
  hosts/host-c/terraform-provider-upgrade/records/:
    mode: "755"
  it's `backed` up/:
    mode: "700"
  it's `backed` up/before-hosts-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-1.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wAFAvr9H4sIAAAAAAAAA+2XXW/TMBSGc82vqHw93ONvpxJXGx8TaENIXEcmNV0YbaoknTah/necToW0G2NBSQblPDdp4uYcW9b7vjEdv3fXb7yb+qIc06gXIKCl3FwD+1dggkdMCSYNKGF4BAyEhmh03c90dlmVlSvCVIbo9RciYDSvsrl/wUxslQTgmmqlJTOM2Wdh1O2OWmqtDaOc8Xo0/fW7T70y5DHQcf89ao2bu7r/of/6947+wQijo5Hqf2rd6X9/cf8ItOn/5U1Z+Tn9UuaLLnu093+umEH/H4L2/q+4rEdjg/5/ANC+RN9go/8H/F9zsad/pnn4/htEk/+5/38jab74nM2SaVb4tMqLGzJpPkuuQjBk+YJMCKNAgRyR1XJWhLxIli69dDN/zz+WF6704f74/OzV6evk5PRD8vHs3fnx25cnZH1ELvKyeu42fVZF4RfVPSUenEG9ZZWfkslP4wkhomILMt7W/9RtfcnjgAa9rZ92W18ra2xIPVivB93/nfzPghGU3fdol/+i1r+QCvN/CO7mv6HK8DrDlWl9/mu++9QrQx4DvRV9r6fAdue/Wv+g6vzH81//bPe/kQJX7uvKd9mjvf9zqRn6/xD8gf/HeuP/Av3/ANjqv3PRN/id/gHU/vef0hLPf0Nw6ZcVShVBEARBEARBEOTw+Q7c9ziPACgAAAEAAP//EAkHQwUCAAA=
    mode: "600"
  it's `backed` up/before-hosts-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      d49d0d193e74c4bca7cac3f201ea719dce241c553ae92defff6bb826b099736f  before-hosts-1.0.0.tar.gz
  it's `backed` up/before-hosts-2.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-2.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wAFAvr9H4sIAAAAAAAAA+2XXW/TMBSGc82vqHw93ONvpxJXGx8TaENIXEcmNV0YbaoknTah/necToW0G2NBSQblPDdp4uYcW9b7vjEdv3fXb7yb+qIc06gXIKCl3FwD+1dggkdMCSYNKGF4BAyEhmh03c90dlmVlSvCVIbo9RciYDSvsrl/wUxslQTgmmqlJTOM2Wdh1O2OWmqtDaOc8Xo0/fW7T70y5DHQcf89ao2bu7r/of/6947+wQijo5Hqf2rd6X9/cf8ItOn/5U1Z+Tn9UuaLLnu093+umEH/H4L2/q+4rEdjg/5/ANC+RN9go/8H/F9zsad/pnn4/htEk/+5/38jab74nM2SaVb4tMqLGzJpPkuuQjBk+YJMCKNAgRyR1XJWhLxIli69dDN/zz+WF6704f74/OzV6evk5PRD8vHs3fnx25cnZH1ELvKyeu42fVZF4RfVPSUenEG9ZZWfkslP4wkhomILMt7W/9RtfcnjgAa9rZ92W18ra2xIPVivB93/nfzPghGU3fdol/+i1r+QCvN/CO7mv6HK8DrDlWl9/mu++9QrQx4DvRV9r6fAdue/Wv+g6vzH81//bPe/kQJX7uvKd9mjvf9zqRn6/xD8gf/HeuP/Av3/ANjqv3PRN/id/gHU/vef0hLPf0Nw6ZcVShVBEARBEARBEOTw+Q7c9ziPACgAAAEAAP//EAkHQwUCAAA=
    mode: "600"
  it's `backed` up/before-hosts-2.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      d49d0d193e74c4bca7cac3f201ea719dce241c553ae92defff6bb826b099736f  before-hosts-2.0.0.tar.gz
  it's `backed` up/before-migration-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-migration-1.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wAFAvr9H4sIAAAAAAAAA+2XXW/TMBSGc82vqHw93ONvpxJXGx8TaENIXEcmNV0YbaoknTah/necToW0G2NBSQblPDdp4uYcW9b7vjEdv3fXb7yb+qIc06gXIKCl3FwD+1dggkdMCSYNKGF4BAyEhmh03c90dlmVlSvCVIbo9RciYDSvsrl/wUxslQTgmmqlJTOM2Wdh1O2OWmqtDaOc8Xo0/fW7T70y5DHQcf89ao2bu7r/of/6947+wQijo5Hqf2rd6X9/cf8ItOn/5U1Z+Tn9UuaLLnu093+umEH/H4L2/q+4rEdjg/5/ANC+RN9go/8H/F9zsad/pnn4/htEk/+5/38jab74nM2SaVb4tMqLGzJpPkuuQjBk+YJMCKNAgRyR1XJWhLxIli69dDN/zz+WF6704f74/OzV6evk5PRD8vHs3fnx25cnZH1ELvKyeu42fVZF4RfVPSUenEG9ZZWfkslP4wkhomILMt7W/9RtfcnjgAa9rZ92W18ra2xIPVivB93/nfzPghGU3fdol/+i1r+QCvN/CO7mv6HK8DrDlWl9/mu++9QrQx4DvRV9r6fAdue/Wv+g6vzH81//bPe/kQJX7uvKd9mjvf9zqRn6/xD8gf/HeuP/Av3/ANjqv3PRN/id/gHU/vef0hLPf0Nw6ZcVShVBEARBEARBEOTw+Q7c9ziPACgAAAEAAP//EAkHQwUCAAA=
    mode: "600"
  it's `backed` up/before-migration-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      d49d0d193e74c4bca7cac3f201ea719dce241c553ae92defff6bb826b099736f  before-migration-1.0.0.tar.gz
  it's `backed` up/before-migration-2.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-migration-2.0.0.tar.gz:
    gzip: H4sIAAAAAAAA/wASAu39H4sIAAAAAAAAA+2XX0/bMBTF87xPUfmZuf5vp9KeYDC0CaZJe45M6pUAbaokRaCp331Ou2xJWzaKkjDY/b2krZt7bUXnnFw8/GzvPjg7dlk+xEEnEI8SYnX1bF4J5SygklOhieRaBYQSrkQwuOtmO00WeWEzv5U+ev2DcDKYFsnUvaM6NFIQwglWoRJUMxO+8at2c1UbUa6GrFyNH773uU8GPAY87L5HqXG9rftf+i8/N/RPtCAsGMjut9ae/jcP90LAdf/P7/PCTfFVns7a7LG//zPJOPh/HzzF/83K/zn4/ysAdyX6Giv9/8H/lRd7U/9UMf/+14sm/3P//47idPYtmUTjJHNxkWb3aFT/Lbr1wZCkMzRCFBNM0AFazCeZz4tobuNrO3E7/jG/tLnz3w/Pz45PT6Kj0y/R17NP54cf3x+h5QG6TPPirV31WWSZmxW1EuxniZ07qBbLR1a4MRr9Nh4fGNIoJUVV/6Ld+ooIQ00oWVU/brl+qIxgRpnlstfn38j/xBtB3n6P/fKfl/rnQkL+98FW/jONpWY+w6nU2/nPDDbr/Kc75r/Gvc99MuAx4LXoO50C95v/Sv17Oycw//VB9fxrKXBrbxauzR77+z8TioL/98ET/H894dEd8x/4/4uj0n/roq/xN/0TIjff/6SC+a8Xrt28AKkCAAAAAAAAAAC8fn4AVfnoUAAoAAABAAD//xtI3X4SAgAA
    mode: "600"
  it's `backed` up/before-migration-2.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      380d1c1d38827777bda211a31911eee96b6de0c03c5fd0a03d545a8ba63b4acb  before-migration-2.0.0.tar.gz
  ran:
    mode: "644"
    text: |
      2.0.0/2_link
  the store's "config" $dir/:
    mode: "700"
  the store's "config" $dir/.terraform-provider-upgrade/:
    mode: "755"
  the store's "config" $dir/.terraform-provider-upgrade/text/:
    mode: "755"
  ? the store's "config" $dir/.terraform-provider-upgrade/text/{"format":1,"holder":"recorder
    (pid 11917, CLFPSHBA)","duration":"10s","renewal":"JBI7NAXHU33BDBWO7MFKDFELI2"}
  : mode: "644"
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
    text: '{"config_directory":{"config_dir_version":"1.0.0","in_progress_upgrade":{"timestamp":1798540030944,"completed_scripts":["@@lab@@/the
      store''s migrations/2.0.0/2_link"],"running_host":"host-a","config_dir_from_version":"1.0.0","config_dir_to_version":"2.0.0","package_from_version":"1.0.0","package_to_version":"2.0.0"},"phase":"CONFIG_DIR_LOCKED","upgrade_history":{"successful_upgrades":[]},"upgrade_package_version":"1.0.0"},"host-a":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798540030523586654},"host-b":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798540030604818952},"host-c":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798540030696842868}}'
running:
  host-a: 2.0.0
  host-b: 2.0.0
  host-c: 2.0.0
