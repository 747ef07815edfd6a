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
management:
  deployment:
    metadata:
      annotations:
        upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","limits_before":{"max_surge":1,"max_unavailable":0}}'
      labels:
        cluster.x-k8s.io/cluster-name: edge
        telco.vmware.com/dip-update-strategy: pre-scale-rolling
    spec:
      replicas: 3
      rollout:
        strategy:
          rollingUpdate:
            maxSurge: 50%
            maxUnavailable: 0
          type: RollingUpdate
  machines:
    workers-1: null
    workers-2: null
    workers-3:
      cluster.x-k8s.io/delete-machine: upgrade.terraform.local/v1 core/workers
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
      upgrade.terraform.local/hold: '{"format":1,"cordon":true,"pinned":true}'
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","proven":["3839be3de4dd645f","a86ffae026bd6d87"]}'
    cordoned: true
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: workers-3
      kubernetes.io/os: linux
      lab.terraform.local/pool: workers
      telco.vmware.com/dip-update-strategy: pre-scale-rolling
objects:
- apiVersion: v1
  data:
    record.json: '{"format":1,"target":"0795f086e1ef7fc279fd670085163dd09b9cabb93112d756ccfbc6a14dc4c100","selector":{"lab.terraform.local/pool":"workers"},"deployment":{"namespace":"edge-machines","machine_deployment":"workers"},"roll":{"members":{"workers-1":"@@workers-1.uid@@","workers-2":"@@workers-2.uid@@"},"scaler":"cluster_api","surge":{"workers-3":{"uid":"@@workers-3.uid@@","state":"removing","address":"@@workers-3.ip@@","provider_id":"lab://workers-3"}}},"units":{"workers-3":{"uid":"@@workers-3.uid@@","attempt":"kfymgw56bv","left":true,"tenants":{"2f3904ca-50f4-40b7-8e68-a89d8dfc8831":3}}}}'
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
    name: upgrade-nodepool-workers
    namespace: core
  spec:
    acquireTime: "2026-12-29T10:27:56.128801Z"
    holderIdentity: recorder (pid 17291, A7MJQY3M)
    leaseDurationSeconds: 10
    renewTime: "2026-12-29T10:27:56.128801Z"
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZ4WWJXL3F1QkwrSzVIdlY5b21vV21YU1BzQk9DWFEwOUlEbEFTeVhhMzhScExpMkZIc1FNTlIvL3VWdzF1Z1BYdDI3N2xSSzhGNFBKNTVadVlaaCsrQXc1UUNGeFRaQWpSQXdoY0N1Ti9CSXNtbCtvdlFqSW1TRXVBQzI3UnZMaXo3d200OVc2WnIzN3JYNXVXMVk5c3R4M0tzRURRQWcvOXlBNkVTNTBtbUVzR0JDd1pjS3NpWWdVV2FNYW9vYUFDcG9Db2tjSUVzTXBwTFNpZ0I3dzJBWTVncjdXTktGU1JRUWYzNUpJZ1Z6ZVhXcW5WcFhwb2Z6bW9iVWtGT0xoSnVMRVJ1UUlOVHRSYjUwbGdVSEd1ZGhyR09FeHdia01zMXphWGgzVDBiVnp1cmw2QUJZSmI0aHpOV2RpWEpqaEpMdThrRVhnS1hGNHcxZ0tKcHhxQ2lFcmgvSEh3OUNLKzJxS1dVcThzU3BrejdXNFVGNXJOTzVxZCtpVzIyUXE4aW1zODZhMXkyN01kUmxzUEFXVDRsbmJ0dzFwR295VlFZT0dZM3RSanhlc3Y1YkJ3L1JTSWFlRTZNZ3VuTm9LOXVCMTFuRWdadmJENGJzb2RsSlk4V00vTXJibmJZZkNPK0RycWRVdHVDd1RER0d4SFJwb3dlV0JpanZzOXc2UnpYeWs1ck1STFJvRDlreVBOZmlkY3FxN082N1FnRlBYTnV4NC96NEo2aC91Tk5OMmxYOG9IWFcrTXZlNXYzZWwrTTdXbnhuUFpVT0RuWU0zSGFNOE9BT0h0N09HMUo1TEVpdFB4MTZQWE04Rm43MmQ2ZmRUMXQrbVZvVDI4R1grNU81SDdneENUdFpjanJKY2pUNjIwZG54a0cxaHJWN1hobmVGVTJPdktELzkxMmhmMVQwcm1sWmJ1WXByNE1nOTRtbkRoUDg4QmlnNzdWT3VqMjFlM0RwTk9FczdFWWRKMWdIcnhaNGV5eHdGNXJPUXFjQWpYSE1mSFlDdkhIQ3YrRC9kTzFtNTBkRTFrc1JzRTZla2c2dncwOEowUHBtQ0UraXA2Nk85eTJQdC9TMG96Q3dGa2VmZWxzc09lLzF1S3FkSWpOVE5odEYzN2FreVR3TncrcHN3bzkvN21xamVaNGhaTVR1d1d5eDJ4cTYzaUhKbW9PL2c5K2FZekdLK3kxSkxLSk0yMTJ5akRvTFVkMnE4RE5jVGtQV0VIT3NLL09hM1pXeUd0eE9sV01Qb3NJTnYwa25OMFg0V3lzNnpORFpVdWc1dEJFdXFZTzU5ZHF4VmFNYkVUMGVMWkc3SmdoNWhmWTdwbHdOa3hoc0t1WjN2QVZldjZTQkc5c0ZEZ09zWHRPM2FkRG5mUSs5a0ZOUjgxbjQxZDQ5eGJQVTEvaXpiRithem94N3JmL3RrZFA5RDBySnQ1UVBIdTlKQXplSHNJWjJ6d2xIYVRyNjJFMlptaldrZlBabUQwRWNZenRtQng3Y0xoQ2ZCekR3R0dZZjhDMzBIWDhsSFFzN00zUHptTnFIaEQybExTVE0wN0lVTkRqNGFUaWhoVzJtWW1hOTQ3Tzh4T3ZZam5VUGd5c09MU25CZkY2WEs4UHpuRENYcXM4ei9uMjM0eXFmT3A4OThjbWJwL2pleFlYNjZ3d0g5ME12a1RycDZybmEzcjllellQeGhsSy9RMjJPaVd5NzlrbitSS2tQMTZQYmQvOHVLWnRkR0xpUlRlRGJxdXFXVHI2Vkdmcmd4ZWJwTi8ra0cvcytTVU1Xc3VwN2I4aTIxbmlUMnBTY3hVTUxJYWF2bG5YRzQ3RTc2QUJVa0ZVVXMyUUQwTzJlWE41ZTJ1M21rM0hiSVhndmZISnRNa0VJWW5NaTJvYW9vSkU5SHpzMEtaVUE0K2w1L1ExOXRnR2MzOWRVZFR5M2dvOXdralhZU2pWTGVOdld6enRyYUVmTXN5SEdiS3ZielFjeUdPdmRISXl0a2JJSHQvQjJiQWtNeDFxcXhoeGZ4bmEvcStPc00yQnhsNFBGRjl2bDAyTkR2OUIyMjNwQ3diekNOcXNDTy9ZWnRDOXp4QVBZK1N4NVNDcDBTanZyTUs3Y1lhYjl4YnVqek5rTzEwU2pIazRHeFVvWU1Wb0ZzWXcwRFR3ZGhnWG40NnEvbW5yL0EzdWFqNkxmWlQyN0huQU5CWEo0eWl0S0pxaC9yQjIxcWtQKzFIMksvNXY2OFF2d29yeXMxT3FqMzcvOVZLVk5GOGxtUDdrVmtSZTc3NVc2Zmtpb3FudGx5UmxyK0VvVStGc0hPdGJ3N3lhOWdlRysvRUU1OE4xR0d4WkNOY20zbTZhL3BOeVdhUG12WGxrK1IreDExYnZLV2xmUHg1bDVueDJ6OFBaZUxSZDJ6TFJ2NGJ4endaWVFWYm9xK1oza0tRd292cERUak1oRXlYeUVyaUFRWFNaOEJWa0NibmFYcGdWalBiWFZpNEluVkJHc1JJNWNMKy9OMEFtU0p0em9hRG1DM21RZlRsd1NLZmlFSDBNNVJBeGZmdFhlVUViSUlWdlV3NVhNR0ZhREZ5ckFkS0V0NDhDZlR0K2IyanZXSUtoQk83MWV3TklITk1VN3EvTzIyL0grRTNUdEM2cXYyZlRkS3MvL1RLeFNKZ09lYnZucDJqOWRtMDYxMVhSQVN6NElvbE93UG94R2hWMGl1WTVYSWc4dldRQ1EzYVZDY0dBQy9RTEJNMGxPSW1uMlFBRkwyVDFRclRPRTBVdkJHZWwxa2toVHhaVUt1Q0NpNHVMRi80Zll5S0tIRlBYS0xMRjFjL1orb1VmWDBKY0l4TXN3ZVhWeW5yaHk0UVQxL2oyTVVFdmZQL0M1TDV3dzlETlZoMzJ3bVZHY1NXVHUxQ3JMNGFSUW9YakI0Z29renVKWWNBczIrM1M2L1g4dW9iMXdsLzQzMFpUYitqVENJNnVUN1k2Lzk3ZHVtdVp5TlhlNll2ZDVsaXBiQitHWG5lTjM4ejlkd1h6aUtwdmxYU3I5NU5JenQ3WlRvT0JXU1pyeWZoeTBQMEhRZTJMeHpXYS8wTktwTXFob2xHNVc4d0ZZd21QcGhtQmloNDJwUEJ0VXVUUk5tTUgwVWtxSzJEMjBlN1BycnV1SDNicXg2a25obkVJU1QvMVRxcnQrRkZEdWNhdW53NEpFcGxnSWlvbldVNGg2UXF1STAyNHFoOS9jZEQ2U2t2WFdCYUk1cHdxS2k4VGNSVUxxVFRlUi9VdEVFdTZydUdnbjNWTStaUkxxQks1U0xad1RIQk1TY0ZvbTVkcldOYVZLd3crQ2V4SHlmb2NxblA5cjdTVXJ2RkhKc2pGUGdrWE1aVHhuM3QxTExpQ0NhZjVhZnkxZ2pxYXJZak5OVjdPaWQrMVhrQmRyOTR6NXlicnZiTi9EajU4MnpYVHNaMnEycU9RSkp4SytTMFhpSjdaMWZZOHFqN0Fra0VWdThhVjNsdCtXS3QxNTRtYzVva2dFNG9GSi9Jc2w0YWhKNEVvMUdIWjBhMWQvNUhJYWxRWEQ1bEJyRWNHRmpuZC9xRER5cjlTcW1LaHlWdEtDTjcvR3dBQS8vK05ydS9hTEJNQUFBPT0=
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798540061"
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
    release: SDRzSUFBQUFBQUFDLzZ4WWUzT2l5QmIvS2hUM1g1UHdDTWxJMWY2aFRrUXppUmt4QXJMWjJ1cVhRR3k2S1dnME9KWHZmcXRSRVUxbVovZnVwYlJLVHA4KzcvTTczZjVRR1VpSmFxdGx0bFE3YXNLV1hMVi9xTXNrTDhTZm1HU1VWd1NydG1wb3hzMkZibHdZM1dkZHM0MWIrMXE3dkxZTW8ydnBsaDZxSFpXQ1gyeXdyaStONnk5ZnpCdnJ1aXMzWUZLZ1BNbEV3cGxxcS9Nc3lnRW1DdUpwUm9rZ2FrY3RCQkJsb2RwcUkvVzlvNklZNUVKYW1CSUJNQkJBL2o1eFlVM3lZaWRUdjlRdXRRK2Fla29oQU1NWENWT1dQRmVBd29qWThIeWxMRXVHSkU5SDJjUUppaFhBaWczSkM4VzVlMWF1OWxJdjFZNEtzc1JyZEt5Tm1wSWRLYm8wazNLMFVtMVdVdHBSQlVrekNnUXBWUHYzeHRhR2VMWHpMaVZNWEZZZ3BkTGUyaTExRWZRekwvVXFaTkExZk9YUkl1aHZVTlUxSHFkWkRueHI5WlQwNzhLZ1gwQ1RpdEMzdEVHcVUrd01WNHZBalo4aUhvMGRLNGIrL0dZOEVyZmpnVFVML1RlNkNDYjBZVlhUbzJXZ2ZVTm1ueTYyL050NDBLK2tMT0JQWXJUbEVUR0w2SUdHTVJ4NUZGWFdjYTNxZDVkVEhvMUhFd29kN3hVNzNhcldOZWhGMEI5cUN5TitYUGozRkk0ZWJ3WkpyNmFQbmVFR2ZUM0l2SmY3WW1UTXkrZDBLTUpaSTA5RDZWQUxmV3dkNUtHMFcwQ0hscUh1YlVKbnFJWFAwczdlUWRmMTNQU3EwSmpmakwvZW5kQTkzNHB4T3N5Z00weWdJOWQ3MGo4dDlQVU5iTXR4enVKVnkrZ1hIK3dmOU9yWVB5WDlXMUwxeW5ucUZhRS8zSVl6NjJuaDYzUTgwcnNONzBqY1BzejZKZ2hjUGg1WS9zSi8wOFBnc1VST2R6WDFyUkthYm93ZHVvYnNzWTUvSS85MDdXWXZSNE02amFHL2lSNlMvcGV4WTJVd2RTbGswK2hwc0kvYnp1WmJVbWxSNkZ1cm95MzlMWEs4MTVaZk5RODJxQVlHdmRKTGh3WDJ2ZTFEYXExRHgzdXVhOE4wMXlnNWtWdEN3NlZ6US9vNzBhQTUvai9ZSldQa3JwSFRMYUNCcmJuWnIwSi91Sm9hM1JLWmJyWHdhWW5QWWwvck0vdHI2SFFabVF0S25ua0VUQzhKZy9zeURGeFpueG1zdWh5YUV3M0ttbXIwdDJyRkVCUnZlZlI0dG9hTm1FTHFsY2dZYWlDWXBNRGYxOHh3OGdvY2I0WDlOenIxTFFzYlE2dHRVMU1udzQ5OTBPSVJpOEI5QlhkdjhTTDFDclE5MW0rTEowYWozbC8yNkFtL284ZlltZkJuWjVpRS90dERHTkR0VTlLSHNyNGVBcGZDb0Y4c0FwYysrSEdNakJnZmUzQ3loc3lOZ1c5UnhEN0V0NVIxL0pUMGRlUXN6dlJSc2ZBeGZVcDZ5UmttWk5BZnNuQldZOE1hR1ZTRDVyMGw4L3pFYWwrYTJnZStIb2ZHdk1UT2tNbjE4Vm1ja05PdHpuTysrMnBSblUrWjc1R3JvZDU1Zk0vOG92MDFZdE9iOGRkbzgxVDNmSXR2ZEU4WHZwdkIxTnNpdlY5QjQ1NStraStPUis3R05UenQ0NXFVMFkreEU5Mk1COTI2WnNuMFU1NmREVTZzNFZIdlE3NlI0MVhBNzY3bWh2Y0tEV3VGUHFsSmlWWEExeWswUGEzTk41bnkzOVNPbW5Jc2tucUdmQml4NXMzbDdhM1JOVTFMNjRicWUrZVRhWk54akpNaUwrdHBDRXNja2ZPeFE4eENqQjJhbnNPWDY5QXRZdDZtaHFqVnZSNDZtT0tCUldFcVc4YmJ0WGc2M0FBdnBJaE5NbWhjMzhod1FJZStrdG5KMkpwQ3c3MER3YVRDZ1hTMVcwNlp0d29ONzkrT3NHMERZNjhOeExmYlpkdUN3Ny9SZGp2NEF2NGlBZ1l0d3p1NkhRL3VNOGpDR0RwME5VNWFNTXI2Ni9ET3paQjVyNk9SbTBIREdtRGZaV0V3TGFGUHkya1F4c0NYTVBEV2pJdFBSOVhvdEhYK0l1NWlFY1FlVElmR3dxY1Npb3JqS0swaG1zTFJwS1hyMUliREtQczM5dS9xeEN2REd2S3pVNmlQZnZ2M3BWcVFmSjBnOG90VEVYNjkrMWFuNXl1UDVvWlg0WlMraHROTWhJRWJ5MVBEb3A3MkRjTDlmSUt6eVNiMGR5aUVXaE52UDAzL1RybHNvSG12SFZIK1oraTE0M3RLZXRlUFI1cTJDTzVaR0xqVDNkb09pZjV4R1Avb3FHdEFTM25VL0tFbUtZaUkvSkdUakJlSjRIbWwyaW9GOERKaGEwQVRmTFU3TUFzUUhZNnRqR015STVRZ3dYUFYvdkhlVVRPT2U0eHhBU1JlRkEzdGE0TWgvUnBEcEJyQ0FLVHk3Qy95a25UVUZMek5HVmlEaEVxeWF1c2ROVTFZNzBpUXArUDNqclNPSmdnVXFuMzkzbEVMRkpNVUhJN091N2VqLzVxbTZSZjE1MW5UN1BvanJ4TExoRXFYZDN0K0dhMHYxMXA5QlpHM0NjNldTWFFTckYwMGpFK2lVWWRPa0R3SFM1Nm5sNVFqUUs4eXpxbHFxL0lDUWZKQ1BmSEg3S2dsSzR2Nk9yVEpFMEV1T0tPVjVFa0JTNWFrRUtxdFhseGN2TEQvS0ROZTVvallTcGt0cjM2TjFpL3NlQW14bFl6VEJGVlhhLzJGclJLR2JlWDd4d1M5c01PRnlYNWhpaUticlZiMndvcU1vSnBXN0YydFh4UWxCUUxGRHdBU1d1d3BpZ0t5Ykw5THJyZnpheXY2QzN0aGYrbE51NkZQUFRpYVB0dngvSE56MjZabFBCY0hveS8ybTJNaHNvTWJjdDFXdm1pSGR3SHlpSWp2TlhYSDl3dFB6dTVzcDg2QUxDdGF5ZmphOFA0TnB3N0ZZeXZtLzVDU1F1UkFrS2phTCthYzBvUkY4d3dEUVpvTktYaWJsWG0weTFoRE9rbGxIWmlEdHdmZGJkUGxRMC90T0xWRVVScVg1TlB1cE5hT256V1VyZXo3cVVrUXp6amxVVFhMY2dMd2dEUHBhY0pFVy8xRncvV05WTGF5S2lISkdSR2t1RXo0VmN3TEllTjlaTjhGWWtVMnJUaklaeE1UTm1jRkVFbXhUSGJobUtHWTRKS1NIcXMyb0dvejF6SDR4TEdmSmV2elVKM3pmeU5WWVN1L1p4eGZISkp3RVlNaS91UEFqamdUSUdFa1AvVy9WVkJIc1RXdzJjckxPZkRieG92YTVtdjN6TG5JZHU4Y25zYUc3L3RtT3JaVFhYc0U0SVNSb3ZpZWMwak81RXA1RGhFZndwSUJFZHZLbGR4YmZWaHJkZWNKbmVRSnh6T0NPTVBGV1M0VlJVNENYb3BtMlpLdDNmNlR5T2pVQjQ4aUEwaU9ETVJ6c3Z0RGgxWi9wa1RFWElKM1VRRDEvYjhCQUFELy84TmdRUGtxRXdBQQ==
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798540061"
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
      time: "2026-12-29T10:27:40Z"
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
      time: "2026-12-29T10:27:40Z"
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
      time: "2026-12-29T10:27:54Z"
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
