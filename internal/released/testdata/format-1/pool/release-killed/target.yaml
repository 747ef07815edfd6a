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
  workers-3/kernel:
    mode: "644"
    text: |
      2
nodes:
  workers-1:
    annotations:
      cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
      upgrade.terraform.local/hold: '{"format":1,"pinned":true,"scale_down_before":"false"}'
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","label_before":"in-place","proven":["3839be3de4dd645f","a86ffae026bd6d87"]}'
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: workers-1
      kubernetes.io/os: linux
      lab.terraform.local/pool: workers
      telco.vmware.com/dip-update-strategy: pre-scale-rolling
  workers-2:
    annotations:
      cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
      upgrade.terraform.local/hold: '{"format":1,"pinned":true}'
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","proven":["3839be3de4dd645f","a86ffae026bd6d87"]}'
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: workers-2
      kubernetes.io/os: linux
      lab.terraform.local/pool: workers
      telco.vmware.com/dip-update-strategy: pre-scale-rolling
  workers-3:
    annotations:
      cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
      upgrade.terraform.local/hold: '{"format":1,"pinned":true}'
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","proven":["3839be3de4dd645f","a86ffae026bd6d87"]}'
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: workers-3
      kubernetes.io/os: linux
      lab.terraform.local/pool: workers
      telco.vmware.com/dip-update-strategy: pre-scale-rolling
objects:
- apiVersion: v1
  data:
    record.json: '{"format":1,"target":"530103e15abdb7a3131edf91e4ca8a7aa80b9762a372eba8b08613a12e3833c7","selector":{"lab.terraform.local/pool":"workers"},"roll":{"members":{"workers-1":"@@workers-1.uid@@","workers-2":"@@workers-2.uid@@"},"scaler":"command","surge":{"workers-3":{"uid":"@@workers-3.uid@@","state":"serving","address":"@@workers-3.ip@@"}}},"unverified":{"release
      core/upf":"32zf7dsamf","the nodes":"ufkhfdqnds"}}'
  kind: ConfigMap
  metadata:
    labels:
      app.kubernetes.io/managed-by: terraform-provider-upgrade
    name: upgrade-nodepool-workers
    namespace: core
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    labels:
      app.kubernetes.io/managed-by: terraform-provider-upgrade
    name: upgrade-release-upf
    namespace: core
  spec:
    acquireTime: "2026-12-29T10:22:40.616114Z"
    holderIdentity: recorder (pid 11753, HDGX6EHT)
    leaseDurationSeconds: 10
    renewTime: "2026-12-29T10:22:40.616114Z"
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZ4WWNYT3F1aEwvS2d6dlgyMEJTM3RrNXY2aHRxSTlyVDFpQmVUMnpwMGtSS0NHaENGQmkyZjYzZDhFRmRIMjNIUFBPNDlwWjNTejJleitkdmUzd2U4cUJTbFdMYlhJbG1wTFRlaVNxZFozZFpua1hQd2Q0b3l3RW9lcXBScWFjZDNXamJiUmZkWTF5ekFzbzN0eGRXVmMzWHpSdmdScVN5WGcxL1JEekZHZVpDSmhWTFhVTWVVQ0VLSWdsbVlFQzZ5MlZDNkFLTGhxcWJYUjk1YUtZcEFMNlYrS0JRaUJBUEx6U1FCcm5QT2RUZjFDdTlBK25OUlR1QUEwYkNkVVdiSmNBUXJGWXNQeWxiSXNLSkk2TFdVVEp5aFdBT1VibkhQRnZudFdMdmRXTDlTV0NyTEVyYzlZRzVVa08wcDA2U1poYUtWYXRDQ2twUXFjWmdRSXpGWHJ6OXJYV25pNWl5N0ZWRnlVSUNYUzN5b3NkZUgzTXpkMVMyU1FOWHhsMGNMdmIxRFpOUjZuV1E0OGMvV1U5TzhDdjg5aGg0akFNN1ZCcXBQUUhxNFd2aE0vUlN3YTIyWU12Zm4xZUNSdXhnTnpGbmh2Wk9GUHlNT3Fra2RMWC91S09uMnkyTEt2NDBHL2xMYUFONG5SbGtXNHc2TUhFc1J3NUJKVW1zZTFzdDlkVGxrMEhrMEl0TjNYME82VzFWbURYZ1M5b2JZdzRzZUZkMC9nNlBGNmtQUXErZGdlYnREdHdlYTkzQmNqWTE0OHAwTVJ6R3A3R2txSFd1Q0Y1c0VlU3JzYzJxUUlkSGNUMkVNdGVKWis5ZzVuWGMwN2Joa1k4K3Z4N2QySjNQWE1PRXlIR2JTSENiVGxlay9HcHdXZXZvRk5PL1laWHBXTlB2L2cvNkJYWWYrVTlHOXcyU3ZtcWNzRGI3Z05adWJUd3RQSmVLUjNhOTJSdUhtWTlUdkFkOWg0WUhvTDcwMFAvTWNDMmQzVjFETUwySEhpMENaclNCOHIvR3Y3cDJ2WGV6c2ExRWtNdlUzMGtQUy9qRzB6ZzZsRElKMUdUNE05Ymp1ZmIzQ3BSWUZucm82KzlMZklkbDhiY1ZVNm9VRTBNT2dWYmpya29lZHVIMUp6SGRqdWMxVWJIV2VOa2hPN0JUUWNNamRrdkJNTmRzYi9CNzhrUnM0YTJWME9qZENjZC9wbDRBMVhVNk5ib0k1VExqeFNoR2ZZVitkMSttdG9keW1lQzRLZldRUTZiaEw0OTBYZ083SStNMWgyR2V4TU5DaHJxajYvVVN1R0lPR1dSWTluYTZFUkUwamNBaGxERGZpVEZIajdtaGxPWG9IdHJrTHZqVXc5MHd5Tm9kbjBxYTZUNGNjK2FPaUloZSs4Z3J1M2VKRzZIRzJQOWR2UWlkR285NDg5ZXFKdjYzRm9UOWl6UFV3QzcrMGg4TW4yS2VsRFdWOFB2a09nMytjTDN5RVBYaHdqSXc2UFBUaFpRK3JFd0RNSm9oL3dMV1FkUHlWOUhkbUxzL09JV0hnaGVVcDZ5UmtuWk5BYjBtQldjY01hR1VTRG5YdFQ1dm1KVnJIVXRRODhQUTZNZVJIYVF5clh4MmM0SWJ0Ym51ZDg5NjlGVlQ1bHZrZU9obnJuK0o3RlJmcHJSS2ZYNDl0bzgxVDFmRU52ZEU4V25wUEIxTjBpdlY5QzQ1NThraThXanB5Tlk3amF4elZwb3grSGRuUTlIblNybXNYVFQzVjJQdGl4Rm81NkgvS05iTGNFWG5jMU45eFhhSmdyOUVsTlNxNENuazVneDlXYWVwTXArME50cVNrTFJWTE5rSThUMXJ5NDBtNk1qbUZjZHdMMXZmWEp0TWxZR0NZOEw2cHBDSXN3d3VkakIzZTRHTnNrUGFjdnh5WmJSTjFOUlZHcmV6MndReElPVEFKVDJUTHVyc1hUNFFhNEFVRjBra0hqNmxyQ0FXM3lpbWNuWTJzS0RlY08rSk15OUdXbzNXSkszVlZndUw4N3dyWTFqYjNXRk45c2wyMkREdjlGMiszb0MzaUxDQmlrQ083SWRqeTR6eUFOWW1pVDFUaHAwQ2p0cjRNN0owT2RleDJObkF3YTVpRDBIQnI0MHdKNnBKajZRUXc4U1FOdjliajRkRlNOVGx2bkgzQVhDejkyWVRvMEZoNlJWTVNQbzdTaWFBSkhrOFpacHo0Y1J0bnYrTCtyRTdjSUtzclBUcWsrK3VQM1M1WGpmSjBnL0pOYlVmaDY5N1ZLenkyTDVvWmJoaWw1RGFhWkNId25scmVHUlRYdGE0Yjc4UVNuazAzZzdWZ0lOU2JlZnByK20zTFp3TTY5ZG1UNUg3SFhUdThwNlYwOUhtWGF3cituZ2U5TWQyczdKdnBsR1A5cXFXdEFDbm5WL0s0bUtZaXcvSkRqalBGRXNMeFVMWlVBZUpIUU5TQkplTG03TUFzUUhhNnRsSVY0aGdsR2d1V3E5ZjI5cFdZczdGSEtCSkI4d1d2WmJjMGgvWXBENURHWUFramsxVi9rQlc2cEtYaWJVN0FHQ1pGaTFkSmJhcHJRM2xFZ2I4ZnZMZWtkU1JEZ3FuWDEzbEk1aW5FS0RsZm4zYmRqL0pxbTZlM3E3MW5Uck9wUHZrb3NFeUpEM3UzNUtWcjY5VTNIcUlwT1JZd3VrK2dFckIralVVRW5jSjZESmN2VEM4SVFJSmNaWTBTMVZQa0NnWE91bnNUVGFha0ZMWGoxTnJUSkU0SGJqSkpTNnFTQUprdk1oV3FwN1hiN2hmNUhtYkVpUjloU2lteDUrWE8yZnFISGx4Qkx5UmhKVUhtNTFsL29LcUdocFh6N21LQVhlbmhoc2w2b29zaG1xdzU3b1R6RHFKTHhmYWpWRjBWSmdVRHhBNENZOEwxRVVVQ1c3WGZKOVdaK0xVVi9vUy8wSDZOcE52UnBCRWZYWnp1ZFgzZTM2VnJHY25Gd3VyM2ZIQXVSSGNLUTY1YnlSVHQ4RnlDUHNQaFdTWGQ2UDRuazdKM3ROQmlRWmJ5UmpOdGE5MThFZFNnZVMrbjhEeW5oSWdjQ1IrVitNV2VFSkRTYVp5RVF1TjZRZ3JkWmtVZTdqTldpazFSV3dCeWlQWnpkZEYwKzVOU1BVMDhVcFE1SlBzMU9hdXo0VVVOWnlyNmY2Z1N4akJFV2xiTXN4eUFjTUNvalRhaG9IdCt1dGI3aTBsSldCY1E1eFFMemk0UmR4b3dMaWZkUmZRZkVDbThhT01obkUyTTZweHlJaEMrVEhSd3pGT093SUxoSHl3MG9tOG9WQnA4RTlxTmtmUTdWdWY1WFhISkwrVE5qWWZ1UWhIWU1lUHpYUVIweEtrQkNjWDRhZjZPZ2ptWXJZck9VbDNQaXQvUVh0YW5YN0psems4M2VPVHkxRDkvMnpYUnNwNnIyTUFnVGlqbi9sak9Jeit4S2V6WVdIMkRKZ0lndDVWTHVMVCtzTmJyelJJN3poSVV6akJnTitWa3VGVVZPQWxhSWV0bVVyZDM4a1VodlZSY1BuZ0VrUndaaU9kNzlvRVBLdjFNc1lpYkptM09ndnY4M0FBRC8vNEg2ak44b0V3QUE=
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798539750"
      name: upf
      owner: helm
      status: deployed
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
    release: SDRzSUFBQUFBQUFDLzZ4WWJYT3F5QkwrS3hUM3F5YThCSE9rYWorb0o2STVpVGxpQkdTenRUVnZBbkdZb1dEUTRLbjg5MXVEYjJoeTl1emV2VlJTcFQwOVBkMVBkejg5K0VObElDV3FyWmJaVW0ycENWdHkxZjZoTHBPOEVIOWlrbEZlRWF6YXFxRVpuYlp1dEkzdXM2N1pobUViM2F1YkcrUG05b3YySlZSYktnVy8wTC9ScmpvZHJhTWJtbWJLRFpnVUtFOHlrWENtMnVyM25HUWdUMWlrbEZtVUEwelVsbG9JSU1wQ3RkV01NSnl3cUgxWWVtK3BLQWE1a0k2bVJBQU1CSkNmenlKWms3elkyZGF2dEN2dHc0azlwUkNBNFhiQ2xDWFBGYUF3SWpZOFh5bkxraUdwMDFJMmNZSmlCYkJpUS9KQ2NlNmVsZXU5MVN1MXBZSXM4WTVuckkxYWtwMGt1blNUY3JSU2JWWlMybElGU1RNS0JDbFUrL2VqcjBmaDlRNjdsREJ4VllHVVNuL3JzTlJGME0rODFLdVFRZGZ3bFVlTG9MOUJWZGQ0bkdZNThLM1ZVOUsvQzROK0FVMHFRdC9TQnFsT3NUTmNMUUkzZm9wNE5IYXNHUHJ6em5na2JzY0RheGI2YjNRUlRPakRxcFpIeTBEN2hzdytYV3o1dC9HZ1gwbGJ3Si9FYU1zalloYlJBdzFqT1BJb3FxelRXdFh2THFjOEdvOG1GRHJlSzNhNlZYM1dvQmRCZjZndGpQaHg0ZDlUT0hyc0RKSmVMUjg3d3czNmVyQjVML2ZGeUppWHorbFFoTE9qUFEybFF5MzBzWFd3aDlKdUFSMWFocnEzQ1oyaEZqNUxQM3VIczI3bXBsZUZ4cnd6L25wM0p2ZDhLOGJwTUlQT01JR09YTy9KK0xUUTF6ZXdhY2U1d0t1MjBTOCsrRC9vMWRnL0pmMWJVdlhLZWVvVm9UL2NoalByYWVIcmREelN1MGZka2JoOW1QVk5FTGg4UExEOGhmK21oOEZqaVp6dWF1cGJKVFRkR0R0MERkbGpqZi9SL3ZsYVoyOUhnenFOb2IrSkhwTCtsN0ZqWlRCMUtXVFQ2R213eDIzbjh5MnB0Q2owcmRYSmwvNFdPZDVySTY1YUJ4dFVBNE5lNmFYREF2dmU5aUcxMXFIalBkZTFZYnBybEp6WkxhSGgwcmtoNDUxbzBCei9IL3lTR0xscjVIUUxhR0JyYnZhcjBCK3Vwa2EzUktaYkxYeGE0Z3ZzNi9QTS9obzZYVWJtZ3BKbkhnSFRTOExndmd3RFY5Wm5CcXN1aCtaRWc3S21qdWMzYXNVUUZHOTU5SGl4aG8yWVF1cVZ5QmhxSUppa3dOL1h6SER5Q2h4dmhmMDNPdlV0Q3h0RHErblRzVTZHSC91Z29TTVdnZnNLN3Q3aVJlb1ZhSHVxMzRaT2pFYTl2K3pSTTMxSGo3RXo0Yy9PTUFuOXQ0Y3dvTnVucEE5bGZUMEVMb1ZCdjFnRUxuM3c0eGdaTVQ3MTRHUU5tUnNEMzZLSWZjQzNsSFg4bFBSMTVDd3V6cU5pNFdQNmxQU1NDMDdJb0Q5azRhem1oalV5cUFiTmUwdm0rWW5Wc1J4ckgvaDZIQnJ6RWp0REp0ZkhGemdocDF0ZDVuejNyMFYxUG1XK1I2NkdlcGY0WHNSRisydkVwcDN4MTJqelZQZDhRMjkwVHhlK204SFUyeUs5WDBIam5uNlNMNDVIN3NZMVBPM2ptclRSajdFVGRjYURibDJ6WlBxcHpzNEhKOWJ3cVBjaDM4anhLdUIzVjNQRGU0V0d0VUtmMUtUa0t1RHJGSnFlMXRTYlRQbHZha3ROT1JaSlBVTStqbWJyNmthN05VekQ2SmloK3Q3NlpOcGtIT09reU10NkdzSVNSK1J5N0JDekVHT0hwcGYwNVRwMGk1aTNxU2xxZGErSERxWjRZRkdZeXBieGRpMmVEamZBQ3lsaWt3d2FOeDBKQjNUb0s1bWRqYTBwTk53N0VFd3FITWhRdStXVWVhdlE4UDd0Q05zZWFlejFTUEhOZHRrMjZQQnZ0TjJPdm9DL2lJQkJ5L0NPYnNlRCt3eXlNSVlPWFkyVEJvMnkvanE4Y3pOazN1dG81R2JRc0FiWWQxa1lURXZvMDNJYWhESHdKUTI4SGNmRnA2TnFkTjQ2ZjRHN1dBU3hCOU9oc2ZDcHBLTGlORXByaXFad05HbWNkZTdEWVpUOUcvOTNkZUtWWVUzNTJUblZSNy85KzFJdFNMNU9FUG5GclFpLzNuMnIwL09WUjNQRHEzQktYOE5wSnNMQWplV3RZVkZQK3lQRC9YeUNzOGttOUhjc2hCb1RiejlOLzA2NWJLQjVyNTFZL21mc3RkTjdTbm8zanllWnRnanVXUmk0MDkzYWpvbitNWXgvdE5RMW9LVzhhdjVRa3hSRVJIN0lTY2FMUlBDOFVtMlZBbmlWc0RXZ0NiN2VYWmdGaUE3WFZzWXhtUkZLa09DNWF2OTRiNmtaeHozR3VBQ1NMNHFqN091UlEvbzFoOGhqQ0FPUXluY0FrWmVrcGFiZ2JjN0FHaVJVaWxWYmI2bHB3bm9uZ2J3ZHY3ZWtkelJCb0ZEdG0vZVdXcUNZcE9Cd2RkNTlPOFd2YVpyZXJ2K2VOYzJ1LytRcnhUS2hNdVRkbmwraXBYZHVUYU11T2hWeHRreWlNN0IyYUJpZm9GRkRKMGllZ3lYUDB5dktFYURYR2VkVXRWWDVBa0h5UWoyTHgyeXBKU3VMK3JWb2t5ZUN0RG1qbGRSSkFVdVdwQkNxcmJiYjdSZjJIMlhHeXh3Uld5bXo1Zld2MmZxRm5WNUNiQ1hqTkVIVjlWcC9ZYXVFWVZ2NS9qRkJMK3p3d21TL01FV1J6VllmOXNLS2pLQmFWdXhEcmI4b1Nnb0VpaDhBSkxUWVN4UUZaTmwrbDF4djV0ZFc5QmYyd3Y0eW1tWkRuMGR3Y24yMjAvbm43alpkeTNndURrNjM5NXRqSWJKREdITGRWcjVvaCs4QzVCRVIzMnZwVHU4WGtWeThzNTBIQTdLc2FDVGo2MUgzYndSMUtCNWJNZitIbEJRaUI0SkUxWDR4NTVRbUxKcG5HQWh5M0pDQ3QxbVpSN3VNSFVWbnFheUJPVVI3T0x2cHVuem91Ui9ubmlqS01TVDVORHVwc2VObkRXVXIrMzQ2Sm9obm5QS29tbVU1QVhqQW1ZdzBZYUo1ZlB1bzlZMVV0cklxSWNrWkVhUzRTdmgxekFzaDhUNnA3NEJZa1UwREIvbHNZc0xtckFBaUtaYkpEbzRaaWdrdUtlbXhhZ09xcG5LTndTZUIvU3habjBOMXFmK05WSVd0L0o1eDNENGtvUjJESXY3am9JNDRFeUJoSkQrUHYxRlFKN00xc2RuS3l5WHgyOGFMMnRScjlzeWx5V2J2SEo2akQ5LzN6WFJxcDdyMkNNQUpJMFh4UGVlUVhOaVY5aHdpUHNDU0FSSGJ5clhjVzMxWWEzVG5tWnprQ2NjemdqakR4VVV1RlVWT0FsNks0N0lsVzd2NUk1SFJxaThlUlFhUUhCbUk1MlQzZ3c2dC9reUppTGtrNzZJQTZ2dC9Bd0FBLy8veW82MVZNUk1BQUE9PQ==
  kind: Secret
  metadata:
    labels:
      createdAt: "1798539761"
      modifiedAt: "1798539750"
      name: upf
      owner: helm
      status: pending-upgrade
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
      time: "2026-12-29T10:22:29Z"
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
      time: "2026-12-29T10:22:29Z"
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
      time: "2026-12-29T10:22:41Z"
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
