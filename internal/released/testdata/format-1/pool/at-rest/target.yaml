disks:
  calls:
    mode: "644"
    text: |
      install workers-3
      tune workers-3
      reboot workers-3
      rejoin workers-3
      install workers-1
      tune workers-1
      reboot workers-1
      rejoin workers-1
      install workers-2
      tune workers-2
      reboot workers-2
      rejoin workers-2
  workers-1/kernel:
    mode: "644"
    text: |
      2
  workers-2/kernel:
    mode: "644"
    text: |
      2
nodes:
  workers-1:
    annotations:
      cluster-autoscaler.kubernetes.io/scale-down-disabled: "false"
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","label_before":"in-place","proven":["3839be3de4dd645f","a86ffae026bd6d87"]}'
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: workers-1
      kubernetes.io/os: linux
      lab.terraform.local/pool: workers
      telco.vmware.com/dip-update-strategy: pre-scale-rolling
  workers-2:
    annotations:
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","proven":["3839be3de4dd645f","a86ffae026bd6d87"]}'
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: workers-2
      kubernetes.io/os: linux
      lab.terraform.local/pool: workers
      telco.vmware.com/dip-update-strategy: pre-scale-rolling
objects:
- apiVersion: v1
  data:
    record.json: '{"format":1,"target":"530103e15abdb7a3131edf91e4ca8a7aa80b9762a372eba8b08613a12e3833c7","selector":{"lab.terraform.local/pool":"workers"}}'
  kind: ConfigMap
  metadata:
    labels:
      app.kubernetes.io/managed-by: terraform-provider-upgrade
    name: upgrade-nodepool-workers
    namespace: core
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZ4WWJYUGlPQkwrS3k3ZFY1TDRKV1FXViswSFlJSWhrNUFCZ20yODJkclNHN2FETExrc0dXS201cjlmeVFRd0pMT3plM091cEFwYXJWYjMwOTFQeTN3REhHWVV1S0RNbDZBRlVyNFV3UDBHbG1raDFWK0U1a3hVbEFBWDJLWjljMkhaRjNibnlUSmQyM2J0VDVmWG5ZNWpYenNSYUFFRy81VTZvUklYYWE1U3dZRUxSbHdxeUppQlJaWXpxaWhvQWFtZ0tpVndnU3h6V2toS0tBSGZXd0Fuc0ZEYXY0d3FTS0NDK3ZOSkFHdGF5SjFWNjlLOE5OK2QxVFdrZ3B4Y3BOeFlpc0tBQnFkcUk0cVZzU3c1MWpvdFk1T2tPREVnbHh0YVNNTzdmVEt1M3F4ZWdoYUFlZW9memxqYnRTUS9TaXp0SmhONEJWeGVNdFlDaW1ZNWc0cEs0UDV4OFBVZ3ZOcGhsbEd1TGl1WU1lMXZIUlpZaEwzY3ovd0syMnlOWGtTOENIc2JYSFhzaDBsZXdLQzlla3g3dDFIWWs4aGhLZ3JhWmorekdQRUdxMFU0VFI1akVZKzhkb0tDK2Mxb3FENk4rdTFaRkx5eVJUaG05NnRhSGk5RDh3dDJlbXl4RlY5Ry9WNmxiY0Znbk9DdGlLa2o0M3NXSldqb00xeTFqMnRWcjdPY2lIZzBIRFBrK1MvRTYxVDFXZjF1aklLQnViQ1RoMFZ3eDlEdzRhYWZkbXY1eUJ0czhPZTl6VHU5TDhIMnZIektCaXFhSGV5Wk9CdVlVVURhZTNzNDYwamtzVEt5L0Uza0Rjem9TZnZaM1o5MVBYZjhLckxuTjZQUHR5ZHlQMmduSkJ2a3lCdWt5TlByWFIyZkdRWFdCalh0ZUdkNDFUWjY4cDMvL1c2Ti9XUGErMFNyYmpuUGZCa0ZnMjAwYXo4dUFvdU5obGJub0R0VW4rNW5QUWVHVXpIcXQ0TkY4R3BGNFVPSnZjNXFFclJMNUV3VDRyRTE0ZzgxL2dmN3AyczNiM1pNWkxFRUJadjRQdTM5TnZMYU9jcW1EUEZKL05oL3cyM244eWRhbVhFVXRGZEhYM3BiN1BrdmpiaHFIV0l6RS9hN3BaOE5KQW44N1gzV1hrZWUvMVRYaGpOZDQvVEVib25zS1p2Yk90NnhpWnpSLzhFdmpkRjBqYjJPUkRacHo1MWVGUVdEMWNUdWxOaVpWb3VBbGVRTSsvbzhwN2RHWG9mVHVXTDBTY1RROGRNb3ZDdWpjS3JyTTBkVlJ5Qm5iQ0pkVTRmekc3VmlLMGEySW40NFd5TjJ3aER6UzJ3UFRCaU9NeGk4MWN4Zy9BSTlmMFdDVnpZSjJtMWlEOXBObnc1MU1uamZCdzBkdFFpbkwvRDJOVmxrdnNUYlkvMDJkQkk4N1A1dGo1N29lMVpDdkxGNDhnWnBGTHplUnlIYlBxWTlwT3ZyUHB3eUZQYmtJcHl5K3lCSnNKMlFZdytPMTRoUEV4aTBHZWJ2OEMxMUhUK21QUXQ3aTdQem1Gb0VoRDJtM2ZTTUUzSVVESGcwcTdsaGpXMW1JdWV1cmZQOHlPdFlEclVQQXl1SjdIbEp2QUhYNjZNem5MRFhxYzV6dnZzMzR6cWZPdC9EcVltNzUvaWV4Y1Y2YTh3bk42UFA4ZWF4N3ZtRzN2Q09MWUpwampKL2k2MWVoZXc3OWtHK0JCbE9OMVBiTjkrdmFSdTloSGp4emFqZnFXdVdUajdVMmZuZ0pTWVpkdC9sRzN0K0JZUE9hbTc3TDhodXIvQUhOYW01Q2dZV1E0NXZOdlhHRS9FN2FJRk1FSlhXTStUOWlIVXViMjQ2djkwNDF4MHJBdDliSDB5YlhCQ1N5cUtzcHlFcVNVelB4dzUxcEJwNUxEdW5yNm5IdHBqN201cWlWbmRXNUJGRyttMkdNdDB5L3E3RnM4RUcraEhEZkp3aisvcEd3NEU4OWtKbkoyTnJndXpwTFF6SEZRbDFxSjF5d3YxVlpQdS9Pc0syQnhwN09WQjhzMTIyRFRyOEIyMjNveThZTEdKb3N6SzZaZHRSL3k1SFBFcVF4MWFqdEVHanZMZU9icWM1ZHU0c1BKem15RzczU1REbFVUZ3BVY0RLU1JnbE1OQTA4SG9ZRngrT3F1RnA2L3dON21vUkpqN0tCdllpWUpxSzVIR1UxaFROMEhEY09PdlVoLzBvK3hYL2QzWGlsMUZOK2ZrcDFjZS8vM3FwU2xxc1UweC9jaXNpTDdkZjZ2UjhGdkhjOWl1U3NaZG9rcXNvbkNiNjFyQ29wLzJCNFg0OHdmbDRFd1U3RnNLTmlmYzJUZjlKdVd5UWMyY2VXZjVIN0xYVGUweTcxdzlIbWJrSTczZ1VUaWU3dFIwVC9Xc1kvMnlCTldTbHZtcCtBMmtHWTZvL0ZEUVhNbFdpcUlBTEdFU1hLVjlEbHBLcjNZVlp3WGgvYmVXQzBCbGxGQ3RSQVBmYjl4YklCZWx5TGhUVWZDRVBzczhIRHVuVkhLS1BvUndpcHUvK3FpaHBDMlR3ZGM3aEdxWk1pNEZydFVDVzh1NVJvRy9IMzF2YU81WmlLSUY3L2IwRkpFNW9CdmRYNTkyM1kveW1hVm9YOWQrVGFicjFuMzZaV0taTWg3emI4MU8wUG5XY0c3c3VPb0FGWDZieENWZy9ScU9HVHRHaWdFdFJaSmRNWU1pdWNpRVljSUYrZ2FDRkJDZnhPQzFROGxMV3IwT2JJbFgwUW5CV2FaME04blJKcFFJdXVMaTRlT2IvTVdhaUxEQjFqVEpmWHYyY3JaLzU4U1hFTlhMQlVseGRyYTFudmtvNWNZMnY3eFAwelBjdlRPNHpOd3pkYlBWaHoxem1GTmN5K1JacS9jVXdNcWh3Y2c4UlpmSk5ZaGd3ejk5MjZmVm1mbDNEZXViUC9HK2phVGIwYVFSSDEyYzduWC92YnRPMVhCUnE3L1RGMitaRXFYd2ZobDUzamQvTS9YY0ZpNWlxcjdWMHAvZVRTTTdlMlU2RGdYa3VHOG40Zk5EOUIwSHRpOGMxblA4aEpWSVZVTkc0ZWxzc0JHTXBqK2M1Z1lvZU5tVHdkVllXOFM1akI5RkpLbXRnOXRIdXoyNjZyaDkyNnNlcEo0WnhDRWsvelU1cTdQaFJRN25HV3o4ZEVpUnl3VVJjemZLQ1F0SVhYRWVhY3RVOC91S2c5WVZXcnJFcUVTMDRWVlJlcHVJcUVWSnB2SS9xT3lCV2ROUEFRVCtiaFBJNWwxQ2xjcG51NEpqaGhKS1MwUzZ2TnJCcUt0Y1lmQkRZajVMMU1WVG4rbDlvSlYzamoxeVFpMzBTTGhJb2t6LzM2bGh3QlZOT2k5UDRHd1YxTkZzVG0yczhueE8vYXoyRHBsNnpaODVOTm50bi94eDgrUHJXVE1kMnFtdVBRcEp5S3VYWFFpQjZabGZiODZoNkIwc09WZUlhVjNwdjlXNnQwWjBuY2xxa2dzd29GcHpJczF3YWhwNEVvbFNINWJadTdlYVBSRmFydm5qSUhHSTlNckFvNk80SEhWYjlsVkdWQ0UzZVVrTHcvYjhCQUFELy8rWE5MRk1vRXdBQQ==
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798539748"
      name: upf
      owner: helm
      status: superseded
      upgrade.terraform.local/chart: 6a0d502c3ea8aeaa51773d5e9cec67fe04898d15
      upgrade.terraform.local/format: "1"
      upgrade.terraform.local/revision: "1"
      upgrade.terraform.local/values: 23342996a933c37cfa6bfe8035100e154a0a0396
      upgrade.terraform.local/values-wo-version: 2f7e32305e7cef2f755db96cbb8818b2ec221bf7
      version: "1"
    name: sh.helm.release.v1.upf.v1
    namespace: core
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZ4WS8zT2l5QkwvVnlqZXI1b2dCSE5TZFQrb0c5RnNZbGFNZ0Z5dXJ1YWJRQnhtS0JnMHVKWC8vZFdnSXByczdkM2JSeVZWMnRQVDAvM3A3azhQZmxjWlNJaHFxVVc2VWx0cXpGWmN0YjZycXpqTHhWK1lwSlNYQkt1V3FtdDZ0OTNSMjNydnVhTlp1bTdwdDFjM3ZaNmgzeGlCMmxJcCtJbTYwYnU2dWRWTnJXZWFOM0lESmpuSzRsVEVuS21XdWtqRERHQ2lJSjZrbEFpaXR0UmNBRkhrcXFYV1Z0OWJLb3BBSnFSL0NSRUFBd0hrNTdNQU5pVEw5elk3VjlxVjl1R2t2cElMd0hBN1pzcUtad3BRR0JGYm5xMlZWY0dRMUdrcDJ5aEdrUUpZdmlWWnJ0aDN6OHIxd2VxVjJsSkJHcnYxR1J1OWtxUW5TVWU2U1RsYXF4WXJLRzJwZ2lRcEJZTGtxdlZIN1dzdHZONUhseEFtcmtxUVVPbHZGWmE2OUFlcG03Z2wwdWtHdnZKdzZRKzJxT3pwajdNMEE1NjVmb29IZDRFL3lLRkJSZUNaMmpEcFVHeVAxa3ZmaVo1Q0hrNXNNNExlb2pzWmk5dkowSndIM2h0ZCtsUDZzSzdrNGNyWHZpSmpRSmM3L25VeUhKVFNGdkNtRWRyeGtCaDUrRUNEQ0k1ZGlrcnp0RllPZXFzWkR5ZmpLWVcyKzRydFhsbWROZXlIMEJ0cFN6MTZYSHIzRkk0ZnU4TzRYOGtuOW1pTHZoeHQzc3Q5RWRJWHhYTXlFc0c4dHFlaFpLUUZIamFQOWxEU3k2Rk5pNkRqYmdON3BBWFAwcy8rOGF5YmhlR1dnYjdvVHI3Y25jbGR6NHh3TWtxaFBZcWhMZGY3TWo0dDhEcGIyTFJqWCtCVjJSamtIL3dmOWl2c24rTEJMU243eFNKeDg4QWI3WUs1K2JUME9uUXk3dlJxM2JHNGZaZ1BET0E3ZkRJMHZhWDMxZ244eHdMWnZmWE1Nd3RvT0JHMjZRYXl4d3IvMnY3NVd2ZGdSNE1kR2tGdkd6N0VnOThtdHBuQ3hLR1F6Y0tuNFFHM3ZjKzNwTlRDd0RQWEoxOEdPMlM3cjQyNEtoMnNVdzBNKzRXYmpITHN1YnVIeE53RXR2dGMxWWJoYkZCOFpyZUF1a01YdW94M3FrRmo4bi93UzJMa2JKRGR5NkdPellVeEtBTnZ0SjdwdlFJWlRybjBhSUV2c0svT013WWJhUGNZV1FoS25ua0lERGNPL1BzaThCMVpueWtzZXh3YVV3M0ttcXJQYjlTS0xpamU4ZkR4WWczckVZWFVMWkErMG9BL1RZQjNxSm5SOUJYWTdocDdiM1RtbVNiV1IyYlRwN3BPUmgvN29LRWpscjd6Q3U3ZW9tWGk1bWgzcXQrR1RvVEcvYi90MFROOXV4TmhlOHFmN1ZFY2VHOFBnVTkzVC9FQXl2cDY4QjBLL1VHKzlCMzY0RVVSMGlOODZzSHBCakluQXA1SkVmdUFieUhyK0NrZWRKQzl2RGlQaXFXSDZWUGNqeTg0SVlYZWlBWHppaHMyU0tjYU5PNU5tZWNuVnNWUzF6N3dPbEdnTHdwc2o1aGNuMXpnaE94ZWVabnovYjhXVnZtVStSNDdHdXBmNG5zUkZ4MXNFSnQxSjEvQzdWUFY4dzI5OFQxZGVrNEtFM2VIT29NUzZ2ZjBrM3h4UEhhMmp1NXFIOWVralVHRTdiQTdHZmFxbWlXelQzWDJQdGlSaHNmOUQvbEd0bHNDcjdkZTZPNHIxTTAxK3FRbUpWY0JyME9oNFdwTnZlbU0vNjYyMUlSakVWY3o1T05FTnE2NjNkNXZYZU9tMXduVTk5WW4weWJsR01kNVZsVFRFQlk0Skpkamh4aTVtTmcwdWFRdng2WTd4Tnh0UlZIciswNWdZNHFISm9XSmJCbDMzK0xKYUF2Y2dDSTJUYUYrMDVWd1FKdStrdm5aMkpwQjNia0QvclRFdmd5MVY4eVl1dzUwOTFkSDJLNm1zZGVhNHB2dHNtdlE0VDlvdXoxOUFXOFpBcDBXd1IzZFRZYjNLV1JCQkcyNm5zUU5HbVdEVFhEbnBNaTQ3NkN4azBMZEhHTFBZWUUvSzZCSGk1a2ZSTUNUTlBCV2o0dFBSOVg0dkhYK0JuZXg5Q01YSmlOOTZWRkpSZmxwbEZZVVRlRjQyampyM0lmaktQc1YvL2QxNGhaQlJmbnBPZFdIdi85NnFlWWsyOFNJL09SV2hGL3Z2bGJwK2NMRGhlNldPS0d2d1N3VmdlOUU4dGF3cktaOXpYQS9udUJzdWcyOFBRdWh4c1E3VE5OL1VpNWJhTnhySjViL0VYdnQ5WjdpL3MzalNhWXQvWHNXK001c3Y3Wm5vbjhONDU4dGRRTm9JYSthMzlVNEFTR1JIektTOGp3V1BDdFZTNlVBWHNWc0EyaU1yL2NYWmdIQzQ3V1ZjVXptaEJJa2VLWmEzOTliYXNweG56RXVnT1NMdkpaOXFUbGtVSEdJUElZd0FLbTgrNHVzSUMwMUFXOExCallncGxLc1dwMldtc1NzZnhMSTIvRjdTM3BIWXdSeTFicDViNms1aWtnQ2psZm4vYmRUL0pxbWRkclYzN09tV2RXZmZKVll4VlNHdk4velU3UnVlMFpYcjRwT1JaeXQ0dkFNckQwYStpZG9WTkFKa21WZ3hiUGtpbklFNkhYS09WVXRWYjVBa0N4WHorSXhXbXJCaXJ4NkhkcG1zU0J0em1ncGRSTEE0aFhKaFdxcDdYYjdoZjFIbWZNaVE4UlNpblIxL1hPMmZtR25seEJMU1RtTlVYbTk2Ynl3ZGN5d3BYejdtS0FYZG54aHNsNllvc2htcXc1N1lYbEtVQ1hMRDZGV1h4UWxBUUpGRHdBU21oOGtpZ0xTOUxCTHJqZnpheW1kRi9iQy9qYWFaa09mUjNCeWZiN1grZmZ1TmwxTGVTYU9UcmNQbXlNaDBtTVljdDFTZnRPTzN3WElRaUsrVmRLOTNrOGl1WGhuT3c4R3BHbmVTTWFYV3ZjZkJIVXNIa3N4L29lVTVDSURnb1RsWVRIamxNWXNYS1FZQ0ZKdlNNRGJ2TWpDZmNacTBWa3FLMkNPMFI3UGJyb3VIM3J1eDdrbmlsS0hKSjltSnpWMi9LaWhMT1hRVDNXQ2VNb3BEOHQ1bWhHQWg1ekpTR01tbXNlM2E2MnZwTFNVZFFGSnhvZ2crVlhNcnlPZUM0bjNTWDBQeEpwc0d6aklaeHNSdG1BNUVIRytpdmR3ekZGRWNFRkpuNVZiVURhVkt3dytDZXhIeWZvY3FrdjlyNlRNTGVXUGxPUDJNUW50Q09UUm4wZDF4SmtBTVNQWmVmeU5nanFacllqTlVsNHVpZC9TWDlTbVhyTm5MazAyZStmNDFENThPelRUcVoycTJpTUF4NHprK2JlTVEzSmhWOXF6aWZnQVN3cEVaQ25YY20vNVlhM1JuV2R5a3NVY3p3bmlET2NYdVZRVU9RbDRJZXBsVTdaMjgwY2l2VlZkUFBJVUlEa3lFTS9JL2djZFd2NlZFQkZ4U2Q1NUR0VDMvd1lBQVAvL1NSRHBPU2dUQUFBPQ==
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798539748"
      name: upf
      owner: helm
      status: deployed
      upgrade.terraform.local/chart: 6a0d502c3ea8aeaa51773d5e9cec67fe04898d15
      upgrade.terraform.local/format: "1"
      upgrade.terraform.local/revision: "2"
      upgrade.terraform.local/values: bc1721eb0190a814b47c07d6dcc5b05d369f870a
      upgrade.terraform.local/values-wo-version: 2f7e32305e7cef2f755db96cbb8818b2ec221bf7
      version: "2"
    name: sh.helm.release.v1.upf.v2
    namespace: core
  type: helm.sh/release.v1
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      meta.helm.sh/release-name: upf
      meta.helm.sh/release-namespace: core
    labels:
      app.kubernetes.io/managed-by: Helm
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
        f:spec:
          f:ports:
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:targetPort: {}
          f:selector: {}
      manager: helm
      operation: Apply
      time: "2026-12-29T10:22:27Z"
    name: upf
    namespace: core
  spec:
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: http
      port: 80
      protocol: TCP
      targetPort: http
    selector:
      app: upf
    sessionAffinity: None
    type: ClusterIP
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      meta.helm.sh/release-name: upf
      meta.helm.sh/release-namespace: core
    labels:
      app.kubernetes.io/managed-by: Helm
    managedFields:
    - apiVersion: policy/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
      manager: helm
      operation: Apply
      time: "2026-12-29T10:22:27Z"
    name: upf
    namespace: core
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app: upf
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "2"
      meta.helm.sh/release-name: upf
      meta.helm.sh/release-namespace: core
    labels:
      app.kubernetes.io/managed-by: Helm
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
        f:spec:
          f:replicas: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              f:maxSurge: {}
              f:maxUnavailable: {}
          f:template:
            f:metadata:
              f:labels:
                f:app: {}
            f:spec:
              f:containers:
                k:{"name":"upf"}:
                  .: {}
                  f:image: {}
                  f:name: {}
                  f:ports:
                    k:{"containerPort":8080,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                  f:readinessProbe:
                    f:httpGet:
                      f:path: {}
                      f:port: {}
                    f:periodSeconds: {}
                    f:timeoutSeconds: {}
              f:nodeSelector: {}
              f:topologySpreadConstraints:
                k:{"topologyKey":"kubernetes.io/hostname","whenUnsatisfiable":"ScheduleAnyway"}:
                  .: {}
                  f:labelSelector: {}
                  f:matchLabelKeys: {}
                  f:maxSkew: {}
                  f:topologyKey: {}
                  f:whenUnsatisfiable: {}
      manager: helm
      operation: Apply
      time: "2026-12-29T10:22:39Z"
    name: upf
    namespace: core
  spec:
    progressDeadlineSeconds: 600
    replicas: 3
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: upf
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: upf
      spec:
        containers:
        - image: lab.invalid/upf:2
          imagePullPolicy: IfNotPresent
          name: upf
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /ready
              port: http
              scheme: HTTP
            periodSeconds: 1
            successThreshold: 1
            timeoutSeconds: 5
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector:
          lab.terraform.local/pool: workers
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app: upf
          matchLabelKeys:
          - pod-template-hash
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
