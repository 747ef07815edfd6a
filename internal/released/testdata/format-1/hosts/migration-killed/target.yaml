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
  hosts/host-a/terraform-provider-upgrade/jobs/83dc23de45bfeae504e49f5039ebe662/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/83dc23de45bfeae504e49f5039ebe662/call-7O6XEVULMEJRPDLB7EBZCAL5HV:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/83dc23de45bfeae504e49f5039ebe662/name:
    mode: "644"
    text: |
      start of store on host-a, U2FHMFFV3SNSYO27HG5IWKL2MI
  hosts/host-a/terraform-provider-upgrade/jobs/83dc23de45bfeae504e49f5039ebe662/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/83dc23de45bfeae504e49f5039ebe662/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/83dc23de45bfeae504e49f5039ebe662/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/863af183fbac1345403bb4ff439cb7d9/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/863af183fbac1345403bb4ff439cb7d9/call-UIKW4LJZAHETI4VOWZYPAUMF7O:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/863af183fbac1345403bb4ff439cb7d9/name:
    mode: "644"
    text: |
      install of store on host-a, 7QCKCSD5U6LUYPK2MG7GL4XAUN
  hosts/host-a/terraform-provider-upgrade/jobs/863af183fbac1345403bb4ff439cb7d9/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/863af183fbac1345403bb4ff439cb7d9/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/863af183fbac1345403bb4ff439cb7d9/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/862349b5261c3c986aac190b6696ce62/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/862349b5261c3c986aac190b6696ce62/call-J5X2CY6FEFVIOULJPSGYT2QQO6:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/862349b5261c3c986aac190b6696ce62/name:
    mode: "644"
    text: |
      backup before-hosts-2.0.0, TZERLFCB7H5B6H73CC6KWM7QQJ
  hosts/host-a/terraform-provider-upgrade/jobs/862349b5261c3c986aac190b6696ce62/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/862349b5261c3c986aac190b6696ce62/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/862349b5261c3c986aac190b6696ce62/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/8add6270f55f0e840637350a8190fdd8/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/8add6270f55f0e840637350a8190fdd8/call-O6PG4TCGNCPONY5RWJZWBMLUZC:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/8add6270f55f0e840637350a8190fdd8/name:
    mode: "644"
    text: |
      backup before-migration-2.0.0, EUUC4W3ZRXQSBM4EWH7F7FH5EU
  hosts/host-a/terraform-provider-upgrade/jobs/8add6270f55f0e840637350a8190fdd8/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/8add6270f55f0e840637350a8190fdd8/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/8add6270f55f0e840637350a8190fdd8/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/08fefe16cbfb9508cc758eefad90e4aa/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/08fefe16cbfb9508cc758eefad90e4aa/call-G7WUFBQLWFMLIYGR62E6EAVYJR:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/08fefe16cbfb9508cc758eefad90e4aa/name:
    mode: "644"
    text: |
      backup before-migration-1.0.0, TLUJW4JCCINY4BFKRKVI3IHRM7
  hosts/host-a/terraform-provider-upgrade/jobs/08fefe16cbfb9508cc758eefad90e4aa/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/08fefe16cbfb9508cc758eefad90e4aa/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/08fefe16cbfb9508cc758eefad90e4aa/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/a71772632bc231a3cb04e1ebda6722db/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/a71772632bc231a3cb04e1ebda6722db/call-JADEJO2RKTXRLO5ECRKHDTGW7F:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/a71772632bc231a3cb04e1ebda6722db/name:
    mode: "644"
    text: |
      @@lab@@/the store's migrations/2.0.0/2_link, for the migration of @@lab@@/the store's "config" $dir at 1798539790152
  hosts/host-a/terraform-provider-upgrade/jobs/a71772632bc231a3cb04e1ebda6722db/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/a71772632bc231a3cb04e1ebda6722db/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/a71772632bc231a3cb04e1ebda6722db/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/ab66170e1e639f8aa4e1ab1df50c77da/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/ab66170e1e639f8aa4e1ab1df50c77da/call-23EJAUDFHCE3RYMBD7BJZDMQTH:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/ab66170e1e639f8aa4e1ab1df50c77da/name:
    mode: "644"
    text: |
      backup before-hosts-1.0.0, EBM4EERYSPZXFSTTD55A2Z25LX
  hosts/host-a/terraform-provider-upgrade/jobs/ab66170e1e639f8aa4e1ab1df50c77da/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/ab66170e1e639f8aa4e1ab1df50c77da/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/ab66170e1e639f8aa4e1ab1df50c77da/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/ccf8605c370d72e62894b101da466b68/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/ccf8605c370d72e62894b101da466b68/call-BMO5WWUIP52T4ZEEQGAGUBYV2K:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/ccf8605c370d72e62894b101da466b68/name:
    mode: "644"
    text: |
      stop of store on host-a, V3GSAM3FNEHBDINEZBRQ44ROPS
  hosts/host-a/terraform-provider-upgrade/jobs/ccf8605c370d72e62894b101da466b68/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/ccf8605c370d72e62894b101da466b68/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/ccf8605c370d72e62894b101da466b68/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/locks/2f9efc054f24932198f535c3a4a7e24c:
    mode: "644"
    text: |
      862349b5261c3c986aac190b6696ce62
  hosts/host-a/terraform-provider-upgrade/locks/05e7c301716bd22bc48fc4afcc27d0af:
    mode: "644"
    text: |
      ab66170e1e639f8aa4e1ab1df50c77da
  hosts/host-a/terraform-provider-upgrade/locks/6fe98e040894ba6916ada69b4f486149:
    mode: "644"
    text: |
      83dc23de45bfeae504e49f5039ebe662
  hosts/host-a/terraform-provider-upgrade/locks/284dc6e064a06fa76b262cd85d75cb8c:
    mode: "644"
    text: |
      08fefe16cbfb9508cc758eefad90e4aa
  hosts/host-a/terraform-provider-upgrade/locks/348e3754bf6ae3b081fd718e5d806045:
    mode: "644"
    text: |
      a71772632bc231a3cb04e1ebda6722db
  hosts/host-a/terraform-provider-upgrade/locks/c84daca199101532ce5e3d64aba01ca4:
    mode: "644"
    text: |
      8add6270f55f0e840637350a8190fdd8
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
  hosts/host-b/terraform-provider-upgrade/jobs/13e797b35372e72d59d2807277f155fa/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/13e797b35372e72d59d2807277f155fa/call-YPLAWNSHKLFJOL6ZWOFHGZXDF7:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/13e797b35372e72d59d2807277f155fa/name:
    mode: "644"
    text: |
      start of store on host-b, PNGWMEV2DIRNEIRMPDV6BQQEQW
  hosts/host-b/terraform-provider-upgrade/jobs/13e797b35372e72d59d2807277f155fa/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/13e797b35372e72d59d2807277f155fa/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/13e797b35372e72d59d2807277f155fa/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/9043a1beadc4d75e21bb7bc8f89fc7fa/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/9043a1beadc4d75e21bb7bc8f89fc7fa/call-P2S7DRGPRI7P55PZ7JQJ4A6Y2M:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/9043a1beadc4d75e21bb7bc8f89fc7fa/name:
    mode: "644"
    text: |
      stop of store on host-b, JOC54XOCOJLOAXQ5BFCZ7YM6EE
  hosts/host-b/terraform-provider-upgrade/jobs/9043a1beadc4d75e21bb7bc8f89fc7fa/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/9043a1beadc4d75e21bb7bc8f89fc7fa/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/9043a1beadc4d75e21bb7bc8f89fc7fa/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/f4b8e7026f7c4191ccdf63a34dcae31d/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/f4b8e7026f7c4191ccdf63a34dcae31d/call-Q7RUTVO6ELTVDYDMODGU5PZ5DP:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/f4b8e7026f7c4191ccdf63a34dcae31d/name:
    mode: "644"
    text: |
      install of store on host-b, D7WHUX5EZEFKQ25AEJGIX35GI2
  hosts/host-b/terraform-provider-upgrade/jobs/f4b8e7026f7c4191ccdf63a34dcae31d/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/f4b8e7026f7c4191ccdf63a34dcae31d/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/f4b8e7026f7c4191ccdf63a34dcae31d/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/locks/421eb06546876955201dcfa54bcb95c1:
    mode: "644"
    text: |
      13e797b35372e72d59d2807277f155fa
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
  hosts/host-c/terraform-provider-upgrade/jobs/26d1d579a6f62bfe740f4aa9152a4b65/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/26d1d579a6f62bfe740f4aa9152a4b65/call-7EQYBBTI4T4JRYSTPYTMSMYXV4:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/26d1d579a6f62bfe740f4aa9152a4b65/name:
    mode: "644"
    text: |
      start of store on host-c, 2GHF5ZX4SDSV2WPS34BLXJU3E6
  hosts/host-c/terraform-provider-upgrade/jobs/26d1d579a6f62bfe740f4aa9152a4b65/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/26d1d579a6f62bfe740f4aa9152a4b65/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/26d1d579a6f62bfe740f4aa9152a4b65/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/73b890a188f3af468fb526b1659e21e7/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/73b890a188f3af468fb526b1659e21e7/call-WEGQ3SZ7J5MMEEJTQJY22ZR7T5:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/73b890a188f3af468fb526b1659e21e7/name:
    mode: "644"
    text: |
      install of store on host-c, LPBXSQXHIRQFDVHEP2NTALXGBP
  hosts/host-c/terraform-provider-upgrade/jobs/73b890a188f3af468fb526b1659e21e7/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/73b890a188f3af468fb526b1659e21e7/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/73b890a188f3af468fb526b1659e21e7/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/566581be16d72323e0ee248a643ac44b/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/566581be16d72323e0ee248a643ac44b/call-2EX76PG4YJRXZSHLNMH4PSK4U6:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/566581be16d72323e0ee248a643ac44b/name:
    mode: "644"
    text: |
      stop of store on host-c, 5NA7SFFRMF2KDIHFSWYWNEBQTL
  hosts/host-c/terraform-provider-upgrade/jobs/566581be16d72323e0ee248a643ac44b/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/566581be16d72323e0ee248a643ac44b/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/566581be16d72323e0ee248a643ac44b/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/locks/9b30f4fcd2084c50c581880b33b06e76:
    mode: "644"
    text: |
      26d1d579a6f62bfe740f4aa9152a4b65
  hosts/host-c/terraform-provider-upgrade/records/:
    mode: "755"
  it's `backed` up/:
    mode: "700"
  it's `backed` up/before-hosts-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-1.0.0.tar.gz:
    binary: H4sIAAAAAAAAA+2XXU/bMBSGc82vqHzN3OPvpNKugG1oE0yTdh2Z1CsZa1MlKQJN/e9zOnVLCwUyJWGU89y4rZtz7Lrve3zo8LO9+eDs2OXFkAadAB4t5Wr0bI/ABA+YEkwaUMBYAAyE1MHgppvlbLIoSpv7pfSR6z9EwGBaplP3lpkoVCIyoaLGHxboSIUHftZuzhoKoZ81wGQ1m+x+9rl3hjwFOuw+R6Vxc1f3f/Rfvd7QPxihZTBQ3S+tPf1vb+6FQOv+X9wWpZvS70U2azNHc//nChT6fx809X9NQ4DK/4Gj/+8BtCvR11jp/wH/11xs6Z9p8Pe/XjT5yv3/J0my2bd0Eo/T3CVllt+SUf2z+NoXhjSbkRFhFCiQQ7KYT3JfL+K5Ta7sxN3zjfmlLZx/f3R+9u70fXx8+iX+evbp/OjjyTFZHpLLrCjf2FWeRZ67WXlPiAdXUB1Z6cZk9Nd4FAdtQAq1jn/Rbnz/HxUi8r62jp+0G99o5U014rBc9nr+G/U/9UZQtJ+jWf3nlf79j431vw/u1n9NGaxquOE7+r9wZ/9Xf/a5d4Y8Bfpb9J12gc36v0r/ftTY//XB+vxrVeDa/li4NnM0938upUH/74N/8P9Io//vDWv9ty76Go/pH0Bt3//8fR77vz64cvMSpYogCIIgCIIgCLL//ALpozH6ACgAAA==
    mode: "600"
  it's `backed` up/before-hosts-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      7502931de9b319c2b07de248f1e5ff81de06bac4e69a45ab243bdf49d12f0682  before-hosts-1.0.0.tar.gz
  it's `backed` up/before-hosts-2.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-2.0.0.tar.gz:
    binary: H4sIAAAAAAAAA+2XXU/bMBSGc82vqHzN3OPvpNKugG1oE0yTdh2Z1CsZa1MlKQJN/e9zOnVLCwUyJWGU89y4rZtz7Lrve3zo8LO9+eDs2OXFkAadAB4t5Wr0bI/ABA+YEkwaUMBYAAyE1MHgppvlbLIoSpv7pfSR6z9EwGBaplP3lpkoVCIyoaLGHxboSIUHftZuzhoKoZ81wGQ1m+x+9rl3hjwFOuw+R6Vxc1f3f/Rfvd7QPxihZTBQ3S+tPf1vb+6FQOv+X9wWpZvS70U2azNHc//nChT6fx809X9NQ4DK/4Gj/+8BtCvR11jp/wH/11xs6Z9p8Pe/XjT5yv3/J0my2bd0Eo/T3CVllt+SUf2z+NoXhjSbkRFhFCiQQ7KYT3JfL+K5Ta7sxN3zjfmlLZx/f3R+9u70fXx8+iX+evbp/OjjyTFZHpLLrCjf2FWeRZ67WXlPiAdXUB1Z6cZk9Nd4FAdtQAq1jn/Rbnz/HxUi8r62jp+0G99o5U014rBc9nr+G/U/9UZQtJ+jWf3nlf79j431vw/u1n9NGaxquOE7+r9wZ/9Xf/a5d4Y8Bfpb9J12gc36v0r/ftTY//XB+vxrVeDa/li4NnM0938upUH/74N/8P9Io//vDWv9ty76Go/pH0Bt3//8fR77vz64cvMSpYogCIIgCIIgCLL//ALpozH6ACgAAA==
    mode: "600"
  it's `backed` up/before-hosts-2.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      7502931de9b319c2b07de248f1e5ff81de06bac4e69a45ab243bdf49d12f0682  before-hosts-2.0.0.tar.gz
  it's `backed` up/before-migration-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-migration-1.0.0.tar.gz:
    binary: H4sIAAAAAAAAA+2XXU/bMBSGc82vqHzN3OPvpNKugG1oE0yTdh2Z1CsZa1MlKQJN/e9zOnVLCwUyJWGU89y4rZtz7Lrve3zo8LO9+eDs2OXFkAadAB4t5Wr0bI/ABA+YEkwaUMBYAAyE1MHgppvlbLIoSpv7pfSR6z9EwGBaplP3lpkoVCIyoaLGHxboSIUHftZuzhoKoZ81wGQ1m+x+9rl3hjwFOuw+R6Vxc1f3f/Rfvd7QPxihZTBQ3S+tPf1vb+6FQOv+X9wWpZvS70U2azNHc//nChT6fx809X9NQ4DK/4Gj/+8BtCvR11jp/wH/11xs6Z9p8Pe/XjT5yv3/J0my2bd0Eo/T3CVllt+SUf2z+NoXhjSbkRFhFCiQQ7KYT3JfL+K5Ta7sxN3zjfmlLZx/f3R+9u70fXx8+iX+evbp/OjjyTFZHpLLrCjf2FWeRZ67WXlPiAdXUB1Z6cZk9Nd4FAdtQAq1jn/Rbnz/HxUi8r62jp+0G99o5U014rBc9nr+G/U/9UZQtJ+jWf3nlf79j431vw/u1n9NGaxquOE7+r9wZ/9Xf/a5d4Y8Bfpb9J12gc36v0r/ftTY//XB+vxrVeDa/li4NnM0938upUH/74N/8P9Io//vDWv9ty76Go/pH0Bt3//8fR77vz64cvMSpYogCIIgCIIgCLL//ALpozH6ACgAAA==
    mode: "600"
  it's `backed` up/before-migration-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      7502931de9b319c2b07de248f1e5ff81de06bac4e69a45ab243bdf49d12f0682  before-migration-1.0.0.tar.gz
  it's `backed` up/before-migration-2.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-migration-2.0.0.tar.gz:
    binary: H4sIAAAAAAAAA+2XXW/TMBSGc82vqHI93ONvuxJXGx8TaENIu45Carow2lRJOm1C/e84hUCadbBOSQblPDdu6+YcW9b7vjEZv49v3rh46vJiTIJeAI8SYjN62iNQzgIqORUaJFAZAAUuWTC66Wc526yKMs79Uobo9RfCYTQv07l7QbU1klttLNGWCdCUmWd+Nm7PWr6Z5aKaTe5/9ql3hjwEMu6/R6VxfVf3P/Vffd7SP2iuIRjJ/pfWnf7bm/tHIE3/L26L0s3J5yJbdNljf/9nklL0/yF4hP8LQP8/GEhfom+w0f9v/F8x3tI/VdS//w2iyf/c/7+GSbb4lM6iaZq7pMzy23DS/C269sGQZotwElICBMKjcLWc5T4vomWcXMUzt+Mfy8u4cP778fnZq9PX0cnph+ji7N358duXJ+H6KLzMivJ5vOmzynO3KBsl2I8SO1dQT1ZHVrppOPllPMJw6gdj6/ofu62vlKDCWmPq+km39bUViivO2Ho96Plv5X/qjaDovsd++c8q/XPOMf+H4G7+K0JBCFBWsx35rwkY4xMe6K78bz771DtDHgL5Lvpeb4H73f8q/ftR4f1vCOrzb6TAdfxl5brssb//MyE0+v8QPML/rUL/Pxhq/Xcu+gZ/0j+AbL//SYn3v0G4cssSpYogCIIgCIIgCHL4fAMVxIJAACgAAA==
    mode: "600"
  it's `backed` up/before-migration-2.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      8541fbd72b9fd9072953ba6e87afec0661e0fddcb8d7c9870f89adda998f734a  before-migration-2.0.0.tar.gz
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
    (pid 20456, QE5NBTAO)","duration":"10s","renewal":"CNJ3FOBA4PK4BM644NVAMROADF"}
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
    text: '{"config_directory":{"config_dir_version":"1.0.0","in_progress_upgrade":{"timestamp":1798539790152,"completed_scripts":["@@lab@@/the
      store''s migrations/2.0.0/2_link"],"running_host":"host-a","config_dir_from_version":"1.0.0","config_dir_to_version":"2.0.0","package_from_version":"1.0.0","package_to_version":"2.0.0"},"phase":"CONFIG_DIR_LOCKED","upgrade_history":{"successful_upgrades":[]},"upgrade_package_version":"1.0.0"},"host-a":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798539789483178989},"host-b":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798539789664149988},"host-c":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798539789794636322}}'
running:
  host-a: 2.0.0
  host-b: 2.0.0
  host-c: 2.0.0
