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
  hosts/host-a/terraform-provider-upgrade/jobs/2c0e352f25949f8127e6c019e6ea6e2b/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/2c0e352f25949f8127e6c019e6ea6e2b/call-FZQMN2XRTFLKQFNDV5JMMO6GEV:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/2c0e352f25949f8127e6c019e6ea6e2b/name:
    mode: "644"
    text: |
      backup before-migration-2.0.0, GZBYLH5DVYP2BHN3YIHUTGP4V7
  hosts/host-a/terraform-provider-upgrade/jobs/2c0e352f25949f8127e6c019e6ea6e2b/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/2c0e352f25949f8127e6c019e6ea6e2b/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/2c0e352f25949f8127e6c019e6ea6e2b/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/5e37f980d24388255c9660da401ba77b/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/5e37f980d24388255c9660da401ba77b/call-ZH677XZK4W5FLLDB5EQUD447LD:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/5e37f980d24388255c9660da401ba77b/name:
    mode: "644"
    text: |
      stop of store on host-a, 5JFFSKWIB2K4YGWZEQUNYPS5CF
  hosts/host-a/terraform-provider-upgrade/jobs/5e37f980d24388255c9660da401ba77b/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/5e37f980d24388255c9660da401ba77b/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/5e37f980d24388255c9660da401ba77b/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/109a6b1f606527fd8713177134372d4b/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/109a6b1f606527fd8713177134372d4b/call-F4FUCB6K3G3KLLV3EAPGCEAXPM:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/109a6b1f606527fd8713177134372d4b/name:
    mode: "644"
    text: |
      @@lab@@/the store's migrations/2.0.0/2_link, for the migration of @@lab@@/the store's "config" $dir at 1798539776204
  hosts/host-a/terraform-provider-upgrade/jobs/109a6b1f606527fd8713177134372d4b/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/109a6b1f606527fd8713177134372d4b/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/109a6b1f606527fd8713177134372d4b/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/329b3d8e59be1b5eae6c3b151889aeef/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/329b3d8e59be1b5eae6c3b151889aeef/call-DFILPMCYIN7VSKDK7RNIAYMCI7:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/329b3d8e59be1b5eae6c3b151889aeef/name:
    mode: "644"
    text: |
      backup before-hosts-1.0.0, UVR4ZHCWRBOYKIRHINCQWN45AF
  hosts/host-a/terraform-provider-upgrade/jobs/329b3d8e59be1b5eae6c3b151889aeef/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/329b3d8e59be1b5eae6c3b151889aeef/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/329b3d8e59be1b5eae6c3b151889aeef/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/54797d4c7e84c00ddd96c0aa0dcedac2/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/54797d4c7e84c00ddd96c0aa0dcedac2/call-DSDR6S2S2O4Z44XAPEEOX7PS6Q:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/54797d4c7e84c00ddd96c0aa0dcedac2/name:
    mode: "644"
    text: |
      install of store on host-a, FBDTKMP4KWBRA3DIXX5UQ44QCN
  hosts/host-a/terraform-provider-upgrade/jobs/54797d4c7e84c00ddd96c0aa0dcedac2/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/54797d4c7e84c00ddd96c0aa0dcedac2/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/54797d4c7e84c00ddd96c0aa0dcedac2/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/61618d6f04a39362f85667186668ada1/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/61618d6f04a39362f85667186668ada1/call-VOJ4FWVLAD6Q3AVGTXJVNCWALP:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/61618d6f04a39362f85667186668ada1/name:
    mode: "644"
    text: |
      start of store on host-a, 2HXBRKMAMSG2GBWLKYYSIK7II2
  hosts/host-a/terraform-provider-upgrade/jobs/61618d6f04a39362f85667186668ada1/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/61618d6f04a39362f85667186668ada1/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/61618d6f04a39362f85667186668ada1/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/875743df67efaddc43569e652f105d63/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/875743df67efaddc43569e652f105d63/call-CLUCVXJJWZSV5V7CV24A6BWART:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/875743df67efaddc43569e652f105d63/name:
    mode: "644"
    text: |
      backup before-migration-1.0.0, 24RGDFDSOBE3JVSQIS7WKKEFIJ
  hosts/host-a/terraform-provider-upgrade/jobs/875743df67efaddc43569e652f105d63/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/875743df67efaddc43569e652f105d63/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/875743df67efaddc43569e652f105d63/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/60250109d62e45070e74164a2adf939a/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/60250109d62e45070e74164a2adf939a/call-DCO6VYS7JVGBUKP32NLHQUAYMV:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/60250109d62e45070e74164a2adf939a/name:
    mode: "644"
    text: |
      backup before-hosts-2.0.0, HPC2RLZM37R3A67B4EQ52VYTEO
  hosts/host-a/terraform-provider-upgrade/jobs/60250109d62e45070e74164a2adf939a/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/60250109d62e45070e74164a2adf939a/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/60250109d62e45070e74164a2adf939a/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/a525cde31f6b64c960a0e01ecd2841f7/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/jobs/a525cde31f6b64c960a0e01ecd2841f7/call-6N46IOGZMBQHKNEDV47FBA5KCW:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/a525cde31f6b64c960a0e01ecd2841f7/name:
    mode: "644"
    text: |
      @@lab@@/the store's migrations/2.0.0/10_unlink, for the migration of @@lab@@/the store's "config" $dir at 1798539776204
  hosts/host-a/terraform-provider-upgrade/jobs/a525cde31f6b64c960a0e01ecd2841f7/status:
    mode: "644"
    text: |
      0
  hosts/host-a/terraform-provider-upgrade/jobs/a525cde31f6b64c960a0e01ecd2841f7/stderr:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/jobs/a525cde31f6b64c960a0e01ecd2841f7/stdout:
    mode: "644"
  hosts/host-a/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-a/terraform-provider-upgrade/locks/6fe98e040894ba6916ada69b4f486149:
    mode: "644"
    text: |
      61618d6f04a39362f85667186668ada1
  hosts/host-a/terraform-provider-upgrade/locks/98f61a46a449277a94fed9fd7c11546c:
    mode: "644"
    text: |
      60250109d62e45070e74164a2adf939a
  hosts/host-a/terraform-provider-upgrade/locks/463943a1e0ed38b5316745eff1bae23f:
    mode: "644"
    text: |
      329b3d8e59be1b5eae6c3b151889aeef
  hosts/host-a/terraform-provider-upgrade/locks/a6d8cbaa8198bc97328aa2805b3f9ee0:
    mode: "644"
    text: |
      a525cde31f6b64c960a0e01ecd2841f7
  hosts/host-a/terraform-provider-upgrade/locks/bded7420a6e29fd61412547082fd3698:
    mode: "644"
    text: |
      2c0e352f25949f8127e6c019e6ea6e2b
  hosts/host-a/terraform-provider-upgrade/locks/d8aec68719081f797e2d4dfdf554b1e8:
    mode: "644"
    text: |
      875743df67efaddc43569e652f105d63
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
  hosts/host-b/terraform-provider-upgrade/jobs/7b36d60b8ce610998687f10d05e92079/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/7b36d60b8ce610998687f10d05e92079/call-7BJIUQOS6K3PBEPB7PNUMRHSQH:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/7b36d60b8ce610998687f10d05e92079/name:
    mode: "644"
    text: |
      install of store on host-b, J4URVIP2R3CBYRE4RT4ZH7WHU3
  hosts/host-b/terraform-provider-upgrade/jobs/7b36d60b8ce610998687f10d05e92079/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/7b36d60b8ce610998687f10d05e92079/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/7b36d60b8ce610998687f10d05e92079/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/a0d26449a51edce851337ffe3b618777/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/a0d26449a51edce851337ffe3b618777/call-GNC6B35Z6NBLYZQSO4VPN6IBCQ:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/a0d26449a51edce851337ffe3b618777/name:
    mode: "644"
    text: |
      start of store on host-b, QQLQPDZUHD4CJGIRBVI4FTLC34
  hosts/host-b/terraform-provider-upgrade/jobs/a0d26449a51edce851337ffe3b618777/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/a0d26449a51edce851337ffe3b618777/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/a0d26449a51edce851337ffe3b618777/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/e2fce92979ab706e1d2180eec3d0b1bb/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/jobs/e2fce92979ab706e1d2180eec3d0b1bb/call-YOTTQBHULVDZL6ESDO7L34UH7J:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/e2fce92979ab706e1d2180eec3d0b1bb/name:
    mode: "644"
    text: |
      stop of store on host-b, DRJY7XROYATQN5U4CAGAYGPDOV
  hosts/host-b/terraform-provider-upgrade/jobs/e2fce92979ab706e1d2180eec3d0b1bb/status:
    mode: "644"
    text: |
      0
  hosts/host-b/terraform-provider-upgrade/jobs/e2fce92979ab706e1d2180eec3d0b1bb/stderr:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/jobs/e2fce92979ab706e1d2180eec3d0b1bb/stdout:
    mode: "644"
  hosts/host-b/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-b/terraform-provider-upgrade/locks/421eb06546876955201dcfa54bcb95c1:
    mode: "644"
    text: |
      a0d26449a51edce851337ffe3b618777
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
  hosts/host-c/terraform-provider-upgrade/jobs/2a779f2173c786dc8ab771787bffc41c/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/2a779f2173c786dc8ab771787bffc41c/call-DHTZUYTJNJ4YHVXAD3IOOULLC5:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/2a779f2173c786dc8ab771787bffc41c/name:
    mode: "644"
    text: |
      start of store on host-c, 6Z5IOPSYUD5G4CKXYYKPDQXNJZ
  hosts/host-c/terraform-provider-upgrade/jobs/2a779f2173c786dc8ab771787bffc41c/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/2a779f2173c786dc8ab771787bffc41c/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/2a779f2173c786dc8ab771787bffc41c/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/9c6493a6e78ba74b96d17375b9b8e283/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/9c6493a6e78ba74b96d17375b9b8e283/call-R4AHHJTOWYKZPEBEZOR2ES3R6W:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/9c6493a6e78ba74b96d17375b9b8e283/name:
    mode: "644"
    text: |
      stop of store on host-c, JGGMYNPOZ2G4H3LAHH23XN5R4A
  hosts/host-c/terraform-provider-upgrade/jobs/9c6493a6e78ba74b96d17375b9b8e283/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/9c6493a6e78ba74b96d17375b9b8e283/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/9c6493a6e78ba74b96d17375b9b8e283/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/f1defeaac4246cc152d2a0edd83cd051/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/jobs/f1defeaac4246cc152d2a0edd83cd051/call-2OUVLAFK6WX2PTYVHU362G2QLL:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/f1defeaac4246cc152d2a0edd83cd051/name:
    mode: "644"
    text: |
      install of store on host-c, ACD5A744SWZVNILVMZQGLDI2LN
  hosts/host-c/terraform-provider-upgrade/jobs/f1defeaac4246cc152d2a0edd83cd051/status:
    mode: "644"
    text: |
      0
  hosts/host-c/terraform-provider-upgrade/jobs/f1defeaac4246cc152d2a0edd83cd051/stderr:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/jobs/f1defeaac4246cc152d2a0edd83cd051/stdout:
    mode: "644"
  hosts/host-c/terraform-provider-upgrade/locks/:
    mode: "755"
  hosts/host-c/terraform-provider-upgrade/locks/9b30f4fcd2084c50c581880b33b06e76:
    mode: "644"
    text: |
      2a779f2173c786dc8ab771787bffc41c
  hosts/host-c/terraform-provider-upgrade/records/:
    mode: "755"
  it's `backed` up/:
    mode: "700"
  it's `backed` up/before-hosts-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-1.0.0.tar.gz:
    binary: H4sIAAAAAAAAA+2XXU/CMBSGufZXkF5r6XcZiVfiVzRqTLxe6qg4FUa2YTSG/26HQQfix8w2FM/DRYGyc1qa9z09uHVmHg6s6dk4aeFGJRCHEmI6OhZHQjlrUMmp0ERopRqEEu6G5kM1y5lnnKQmdkupI9cvhJPmIA0Hdptqry255/5/LCgTRFHBNtysmZ/1sOLKzTLdzmaDj59d9c6A74Bb1efINK7f6/5V/9n7Of0TLYhoNGX1SytP/4ub+yPgvP8nj0lqB/gmiYZl5iju/0wyCf5fB8X9n9Kp/0sF/r8G4KpEn2Oq/0/8XzG+oH+qmLv/1aLJf+7/TyiIhldh3++FsQ3SKH5Enfx3/r0rDGE0RB1EMcEEbaLxqB+7euGPTHBr+nbJL0bXJrHu887pyd7hvt89PPcvTo5Pd452u2iyia6jJN0y0zzjOLbDdEmIT1eQHVlqe6jzZjzE49zLXrP4l+XGZ8xjHldUzeIH5cYXlAtJOWlPJrWe/1z9D50RJOXnKFb/daZ/LjnU/zp4X/81Zi81XMvl/Z+7m3/U/+WfXfXOgO+AX0RfaRdYrP/L9E9kVv+h/6ue2fnnqsC9uRvbMnMU938m3AD+XwM/8H/JwP/Xhpn+Sxd9jq/0T4hcvP9JzaD/q4NbO0pBqgAAAAAAAAAAAOvPM+Ylnt0AKAAA
    mode: "600"
  it's `backed` up/before-hosts-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      3a5fa1f413c62504a7d82fca8074f8605da60cb39d6c9ce408278a368a23d591  before-hosts-1.0.0.tar.gz
  it's `backed` up/before-hosts-2.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-hosts-2.0.0.tar.gz:
    binary: H4sIAAAAAAAAA+2XXU/CMBSGufZXkF5r6XcZiVfiVzRqTLxe6qg4FUa2YTSG/26HQQfix8w2FM/DRYGyc1qa9z09uHVmHg6s6dk4aeFGJRCHEmI6OhZHQjlrUMmp0ERopRqEEu6G5kM1y5lnnKQmdkupI9cvhJPmIA0Hdptqry255/5/LCgTRFHBNtysmZ/1sOLKzTLdzmaDj59d9c6A74Bb1efINK7f6/5V/9n7Of0TLYhoNGX1SytP/4ub+yPgvP8nj0lqB/gmiYZl5iju/0wyCf5fB8X9n9Kp/0sF/r8G4KpEn2Oq/0/8XzG+oH+qmLv/1aLJf+7/TyiIhldh3++FsQ3SKH5Enfx3/r0rDGE0RB1EMcEEbaLxqB+7euGPTHBr+nbJL0bXJrHu887pyd7hvt89PPcvTo5Pd452u2iyia6jJN0y0zzjOLbDdEmIT1eQHVlqe6jzZjzE49zLXrP4l+XGZ8xjHldUzeIH5cYXlAtJOWlPJrWe/1z9D50RJOXnKFb/daZ/LjnU/zp4X/81Zi81XMvl/Z+7m3/U/+WfXfXOgO+AX0RfaRdYrP/L9E9kVv+h/6ue2fnnqsC9uRvbMnMU938m3AD+XwM/8H/JwP/Xhpn+Sxd9jq/0T4hcvP9JzaD/q4NbO0pBqgAAAAAAAAAAAOvPM+Ylnt0AKAAA
    mode: "600"
  it's `backed` up/before-hosts-2.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      3a5fa1f413c62504a7d82fca8074f8605da60cb39d6c9ce408278a368a23d591  before-hosts-2.0.0.tar.gz
  it's `backed` up/before-migration-1.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-migration-1.0.0.tar.gz:
    binary: H4sIAAAAAAAAA+2XXU/CMBSGufZXkF5r6XcZiVfiVzRqTLxe6qg4FUa2YTSG/26HQQfix8w2FM/DRYGyc1qa9z09uHVmHg6s6dk4aeFGJRCHEmI6OhZHQjlrUMmp0ERopRqEEu6G5kM1y5lnnKQmdkupI9cvhJPmIA0Hdptqry255/5/LCgTRFHBNtysmZ/1sOLKzTLdzmaDj59d9c6A74Bb1efINK7f6/5V/9n7Of0TLYhoNGX1SytP/4ub+yPgvP8nj0lqB/gmiYZl5iju/0wyCf5fB8X9n9Kp/0sF/r8G4KpEn2Oq/0/8XzG+oH+qmLv/1aLJf+7/TyiIhldh3++FsQ3SKH5Enfx3/r0rDGE0RB1EMcEEbaLxqB+7euGPTHBr+nbJL0bXJrHu887pyd7hvt89PPcvTo5Pd452u2iyia6jJN0y0zzjOLbDdEmIT1eQHVlqe6jzZjzE49zLXrP4l+XGZ8xjHldUzeIH5cYXlAtJOWlPJrWe/1z9D50RJOXnKFb/daZ/LjnU/zp4X/81Zi81XMvl/Z+7m3/U/+WfXfXOgO+AX0RfaRdYrP/L9E9kVv+h/6ue2fnnqsC9uRvbMnMU938m3AD+XwM/8H/JwP/Xhpn+Sxd9jq/0T4hcvP9JzaD/q4NbO0pBqgAAAAAAAAAAAOvPM+Ylnt0AKAAA
    mode: "600"
  it's `backed` up/before-migration-1.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      3a5fa1f413c62504a7d82fca8074f8605da60cb39d6c9ce408278a368a23d591  before-migration-1.0.0.tar.gz
  it's `backed` up/before-migration-2.0.0.json:
    mode: "600"
    text: |
      {"format":1,"path":"@@lab@@/the store's \"config\" $dir"}
  it's `backed` up/before-migration-2.0.0.tar.gz:
    binary: H4sIAAAAAAAAA+2X226bQBCGue5TWHudrmfPYKlXSQ9Rq6Sq1GtE8NahqY0FOEpU+d27kBJh7BxcAWnd+W7W9pqZXS3/Pzt0/Dm6+WCjqc3yMfV6ARxaymp0tEdggntMCSYNSGOMBwyEAW90089yNlnlRZS5pQyR6y9EwGheJHP7hpnAVyIwRlHGQYJWELxys1F7VvmynOV+ORs//OxL7wx5DnTcf45S42Zb9/f6Lz9v6B+Me4e8kep/ad3pv725fwTa9P/8Ni/snH7P00WXOZ72f9byf664Rv8fgsf9nwfb/q/BL2cF2v8hQPsSfYNK/4/4v+aipX+mhbv/DaLJ/9z/f5I4XXxLZuE0yWxcpNktmTR/C69dYUjSBZkQRoECOSKr5Sxz9SJcRvFVNLM7/rG8jHLrvh+fn707fR+enH4Jv559Oj/++PaErI/IZZoXr6MqzyrL7KJohOC/Q+xcQT1ZHllhp2Ry7zySKRDuveG8jn/RbXwN7gXVjJk6ftxpfOWM0w8Cl2e9HvT8N+p/4owg7z7HXv2frvQvlMD6PwRb9V8byhl3RZwZtd3/6YBqWZZ4bnb0fxvPvvTOkOdA70Tfaxe4V/9X6R+q+z/2f/1Tn3+jClxHP1a2yxz7+z+XbkD/H4A/8H/F0f8Phlr/nYu+wVP6B1Dt+58yHPu/IbiyywKliiAIgiAIgiAIcvj8As7uOJEAKAAA
    mode: "600"
  it's `backed` up/before-migration-2.0.0.tar.gz.sha256:
    mode: "600"
    text: |
      bba6b9d88260ba98c995db1af85c511eec356aef402b1d91abf88f6d7c8140a2  before-migration-2.0.0.tar.gz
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
    text: '{"config_directory":{"config_dir_version":"2.0.0","phase":"CONFIG_DIR_UNLOCKED","upgrade_history":{"successful_upgrades":[{"timestamp":1798539776204,"completed_scripts":["@@lab@@/the
      store''s migrations/2.0.0/2_link","@@lab@@/the store''s migrations/2.0.0/10_unlink"],"running_host":"host-a","config_dir_from_version":"1.0.0","config_dir_to_version":"2.0.0","package_from_version":"1.0.0","package_to_version":"2.0.0"}]},"upgrade_package_version":"2.0.0"},"host-a":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798539774150301122},"host-b":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798539774605316117},"host-c":{"current_version":"2.0.0","config_dir_version":"2.0.0","started":1798539775120899746}}'
running:
  host-a: 2.0.0
  host-b: 2.0.0
  host-c: 2.0.0
