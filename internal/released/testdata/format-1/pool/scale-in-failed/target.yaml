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
    record.json: '{"format":1,"target":"530103e15abdb7a3131edf91e4ca8a7aa80b9762a372eba8b08613a12e3833c7","selector":{"lab.terraform.local/pool":"workers"},"roll":{"members":{"workers-1":"@@workers-1.uid@@","workers-2":"@@workers-2.uid@@"},"scaler":"command","surge":{"workers-3":{"uid":"@@workers-3.uid@@","state":"removing","address":"@@workers-3.ip@@"}}},"units":{"workers-3":{"uid":"@@workers-3.uid@@","attempt":"iqs5kr3h56","left":true,"tenants":{"d1c202a9-24bd-4807-8d92-5980b6204aac":3}}}}'
  kind: ConfigMap
  metadata:
    labels:
      app.kubernetes.io/managed-by: terraform-provider-upgrade
    name: upgrade-nodepool-workers
    namespace: core
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZ4WWJXL3F1QkwrSzVIdlY5b21vV2tQa2ZZRGNFcWdwNlVIS0Fsa3UxcjVqU1RGc2FQWWdZYWovdmNyaDdkQWUvYnMzcjFSSzhGNFBKNTVadVlaaHgrQXc1UUNGeFRaQWpSQXdoY0N1RC9BSXNtbCtwUFFqSW1TRXVBQzI3UnZMaXo3d200OVc2WnJPKzUxODlLMmI1dTMxL1lYSndRTndPQS8zRUNveEhtU3FVUnc0SUlCbHdveVptQ1Jab3dxQ2hwQUtxZ0tDVndnaTR6bWtoSkt3SHNENEJqbVN2dVlVZ1VKVkZCL1BnbGlSWE81dFdwZG1wZm1oN1BhaGxTUWs0dUVHd3VSRzlEZ1ZLMUZ2alFXQmNkYXAyR3M0d1RIQnVSeVRYTnBlSGZQeHRYTzZpVm9BSmdsL3VHTWxWMUpzcVBFMG00eWdaZkE1UVZqRGFCb21qR29xQVR1N3dkZkQ4S3JMV29wNWVxeWhDblQvbFpoZ2Ztc2svbXBYMkticmRDcmlPYXp6aHFYTGZ0eGxPVXdjSlpQU2VjdW5IVWthaklWQm83WlRTMUd2TjV5UGh2SFQ1R0lCcDRUbzJCNk0raXIyMEhYbVlUQkc1dlBodXhoV2NtanhjejhocHNkTnQrSWI0TnVwOVMyWURDTThVWkV0Q21qQnhiR3FPOHpYRHJIdGJMVFdveEVOT2dQR2ZMOFYrSzF5dXFzYmp0Q1FjK2MyL0hqUExobnFQOTQwMDNhbFh6ZzlkYjQ2OTdtdmQ0WFkzdGFQS2M5RlU0TzlreWM5c3d3SU03ZUhrNWJFbm1zQ0MxL0hYbzlNM3pXZnJiM1oxMVBtMzRaMnRPYndkZTdFN2tmT0RGSmV4bnllZ255OUhwYngyZUdnYlZHZFR2ZUdWNlZqWTc4NEgrM1hXSC9sSFJ1YWRrdXBxa3Z3NkMzQ1NmTzB6eXcyS0J2dFE2NmZYWDdNT2swNFd3c0JsMG5tQWR2VmpoN0xMRFhXbzRDcDBETmNVdzh0a0w4c2NML1lQOTA3V1pueDBRV2kxR3dqaDZTenBlQjUyUW9IVFBFUjlGVGQ0ZmIxdWRiV3BwUkdEakxveStkRGZiODExcGNsUTZ4bVFtNzdjSlBlNUlFL3VZaGRWYWg1ejlYdGRFY3IzQnlZcmRBOXBoTmJSM3YwRVROd2YvQkw0M1JlSVc5bGtRMmNhYk5UaGtHdmVYSWJoVzRPUzduQVN2SUdmYlZlYzNPQ25rdFRxZUswV2NSd2FhZmhMUDdJcHlOZFgxbXFHd0oxQnlhU05mVTRmeGFyZGlLa1kySUhzL1dpQjB6eFB3QzJ6MFR6b1lwREhZMTB4dStRczlma3VDTmpRTEhJWGJQcWZ0MHFKUGV4ejZvNmFqNWJQd0s3OTdpZWVwTHZEbldiMDBueHYzMlgvYm9pYjVueGNRYmltZXZsNFRCMjBNNFk1dW5wSU4wZlQzTXhnek5PbkkrRzdPSElJNnhIWk5qRHc1WGlJOWpHRGdNOHcvNEZycU9uNUtPaGIzNTJYbE16UVBDbnBKMmNzWUpHUXA2UEp4VTNMRENOak5SODk3UmVYN2lWU3lIMm9lQkZZZjJ0Q0Jlait2MXdSbE8yR3VWNXpuZi9wdFJsVStkNy83WXhPMXpmTS9pWXAwVjVxT2J3ZGRvL1ZUMWZFMnZmOC9td1RoRHFiL0JWcWRFOWozN0pGK0M5TWZyc2UyYkg5ZTBqVTVNdk9obTBHMVZOVXRIbitwc2ZmQmlrL1RiSC9LTlBiK0VRV3M1dGYxWFpEdEwvRWxOYXE2Q2djVlEwemZyZXNPUitBMDBRQ3FJU3FvWjhtSElObHVYMXpmbTlaZGJ4N1JDOE43NFpOcGtncEJFNWtVMURWRkJJbm8rZG1oVHFvSEgwblA2R250c2c3bS9yaWhxZVcrRkhtR2s2ekNVNnBieHR5MmU5dGJRRHhubXd3eloxemNhRHVTeFZ6bzVHVnNqWkkvdjRHeFlrcGtPdFZXTXVMOE1iZi9manJETmdjWmVEeFJmYjVkTmpRNy9SdHR0NlFzRzh3amFyQWp2MkdiUXZjOFFEMlBrc2VVZ3FkRW83NnpDdTNHR20vY1c3bzh6WkR0ZEVveDVPQnNWS0dERmFCYkdNTkEwOEhZWUY1K09xdjVwNi93RjdtbytpMzJVOXV4NXdEUVZ5ZU1vclNpYW9mNndkdGFwRC90UjltLzgzOWFKWDRRVjVXZW5WQi85OXU5TFZkSjhsV0Q2aTFzUmViMzdWcVhucTRpbXRsK1NsTDJHbzB5RnMzR3NidzN6YXRvZkdPN25FNXdQMTJHd1pTRmNtM2k3YWZwM3ltV05tdmZta2VWL3hsNWJ2YWVrZmYxNGxKbnoyVDBQWitQUmRtM0xSUDhZeGo4YVlBVlpvYSthUDBDU3dvanFEem5OaEV5VXlFdmdBZ2JSWmNKWGtDWGthbnRoVmpEYVgxdTVJSFJDR2NWSzVNRDk4ZDRBbVNCdHpvV0NtaS9rUWZiMXdDR2Rpa1AwTVpSRHhQVHRYK1VGYllBVXZrMDVYTUdFYVRGd3JRWklFOTQrQ3ZUdCtMMmh2V01KaGhLNDErOE5JSEZNVTdpL09tKy9IZU0zVGRPNnFQNmVUZE90L3ZUTHhDSmhPdVR0bmwrajVkeTJicXFpQTFqd1JSS2RnUFZ6TkNyb0ZNMXp1QkI1ZXNrRWh1d3FFNElCRitnWENKcExjQkpQc3dFS1hzanFoV2lkSjRwZUNNNUtyWk5Dbml5b1ZNQUZGeGNYTC93L3hrUVVPYWF1VVdTTHExK3o5UXMvdm9TNFJpWllnc3VybGZYQ2x3a25ydkg5WTRKZStQNkZ5WDNoaHFHYnJUcnNoY3VNNGtvbWQ2RldYd3dqaFFySER4QlJKbmNTdzRCWnR0dWwxK3Y1ZFEzcmhiL3d2NHltM3RDbkVSeGRuMngxL3JtN2RkY3lrYXU5MHhlN3piRlMyVDRNdmU0YVg4ejlkd1h6aUtydmxYU3I5NHRJenQ3WlRvT0JXU1pyeWZoNjBQMGJRZTJMeHpXYS8wTktwTXFob2xHNVc4d0ZZd21QcGhtQmloNDJwUEJ0VXVUUk5tTUgwVWtxSzJEMjBlN1BycnV1SDNicXg2a25obkVJU1QvMVRxcnQrRmxEdWNhdW53NEpFcGxnSWlvbldVNGg2UXF1STAyNHFoOS9jZEQ2Umt2WFdCYUk1cHdxS2k4VGNSVUxxVFRlUi9VdEVFdTZydUdnbjNWTStaUkxxQks1U0xad1RIQk1TY0ZvbTVkcldOYVZLd3crQ2V4bnlmb2NxblA5YjdTVXJ2RjdKc2pGUGdrWE1aVHhIM3QxTExpQ0NhZjVhZnkxZ2pxYXJZak5OVjdPaWQrMVhrQmRyOTR6NXlicnZiTi9EajU4M3pYVHNaMnEycU9RSkp4SytUMFhpSjdaMWZZOHFqN0Fra0VWdThhVjNsdCtXS3QxNTRtYzVva2dFNG9GSi9Jc2w0YWhKNEVvMUdIWjBhMWQvNUhJYWxRWEQ1bEJyRWNHRmpuZC9xRER5ajlUcW1LaHlWdEtDTjcvR3dBQS8vOGRBWXFYTEJNQUFBPT0=
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798539944"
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
    release: SDRzSUFBQUFBQUFDLzZ4WWJYT3F5QkwrS3hUM3EwbDRDY21ScXYyZ25vam1KT2FJRVpETjF0YThDY1JoaG9KQmc2ZnkzMjhOS3FMSjJiTjc5MUpKbGZiMDlIUS8zZjMwNEErVmdaU290bHBtUzdXakptekpWZnVIdWt6eVF2eUpTVVo1UmJCcXE0Wm0zRnpveG9YUmZkWTEyN0RzYS9QU01HN04yMnZqaXhXcUhaV0NYMnl3ck10cjNiclJieXpMbEJzd0tWQ2VaQ0xoVExYVmVSYmxBQk1GOFRTalJCQzFveFlDaUxKUWJiV3grdDVSVVF4eUlUMU1pUUFZQ0NBL240U3dKbm14czZsZmFwZmFoNU42U2lFQXd4Y0pVNVk4VjREQ2lOandmS1VzUzRha1RrZlp4QW1LRmNDS0Rja0x4Ymw3VnE3MlZpL1ZqZ3F5eEd2T1dCdTFKRHRLZE9rbTVXaWwycXlrdEtNS2ttWVVDRktvOXUrTnI0M3dhaGRkU3BpNHJFQktwYjkxV09vaTZHZGU2bFhJb0d2NHlxTkYwTitncW1zOFRyTWMrTmJxS2VuZmhVRy9nQ1lWb1c5cGcxU24yQm11Rm9FYlAwVThHanRXRFAzNXpYZ2tic2NEYXhiNmIzUVJUT2pEcXBaSHkwRDdoc3crWFd6NXQvR2dYMGxid0ovRWFNc2pZaGJSQXcxak9QSW9xcXpqV3RYdkxxYzhHbzhtRkRyZUszYTZWWDNXb0JkQmY2Z3RqUGh4NGQ5VE9IcThHU1M5V2o1MmhodjA5V0R6WHU2TGtURXZuOU9oQ0dlTlBRMmxReTMwc1hXd2g5SnVBUjFhaHJxM0NaMmhGajVMUDN1SHM2N25wbGVGeHZ4bS9QWHVSTzc1Vm96VFlRYWRZUUlkdWQ2VDhXbWhyMjlnMjQ1emhsZHRvMTk4OEgvUXE3Ri9TdnEzcE9xVjg5UXJRbis0RFdmVzA4TFg2WGlrZHh2ZGtiaDltUFZORUxoOFBMRDhoZittaDhGamlaenVhdXBiSlRUZEdEdDBEZGxqalg5ai8zVHRabTlIZ3pxTm9iK0pIcEwrbDdGalpUQjFLV1RUNkdtd3gyM244eTJwdENqMHJkWFJsLzRXT2Q1cks2NWFCeHRVQTROZTZhWERBdnZlOWlHMTFxSGpQZGUxWWJwcmxKellMYUhoMHJraDQ1MW8wQnovSC95U0dMbHI1SFFMYUdCcmJ2YXIwQit1cGthM1JLWmJMWHhhNGpQczYvUE0vaG82WFVibWdwSm5IZ0hUUzhMZ3Znd0RWOVpuQnFzdWgrWkVnN0ttbXZOYnRXSUlpcmM4ZWp4YncwWk1JZlZLWkF3MUVFeFM0TzlyWmpoNUJZNjN3djRibmZxV2hZMmgxZmFwcVpQaHh6NW82WWhGNEw2Q3U3ZDRrWG9GMmg3cnQ2VVRvMUh2TDN2MFJOL1JZK3hNK0xNelRFTC83U0VNNlBZcDZVTlpYdytCUzJIUUx4YUJTeC84T0VaR2pJODlPRmxENXNiQXR5aGlIL0F0WlIwL0pYMGRPWXV6ODZoWStKZytKYjNrakJNeTZBOVpPS3U1WVkwTXFrSHozcEo1Zm1KMUxFM3RBMStQUTJOZVltZkk1UHI0RENma2RLdnpuTy8rdGFqT3A4ejN5TlZRN3h6ZnM3aG9mNDNZOUdiOE5kbzgxVDNmMGh2ZDA0WHZaakQxdGtqdlY5QzRwNS9raStPUnUzRU5UL3U0Sm0zMFkreEVOK05CdDY1Wk12MVVaK2VERTJ0NDFQdVFiK1I0RmZDN3E3bmh2VUxEV3FGUGFsSnlGZkIxQ2sxUGErdE5wdnczdGFPbUhJdWtuaUVmUnF6WnZieSswYTYvM0ZxYUhxcnZuVSttVGNZeFRvcThyS2NoTEhGRXpzY09NUXN4ZG1oNlRsK3VRN2VJZVp1YW9sYjNldWhnaWdjV2hhbHNHVy9YNHVsd0E3eVFJamJKb0hGOUkrR0FEbjBsczVPeE5ZV0dld2VDU1lVREdXcTNuREp2RlJyZXZ4MWgyNGJHWGh1S2I3Zkx0a1dIZjZQdGR2UUYvRVVFREZxR2QzUTdIdHhua0lVeGRPaHFuTFJvbFBYWDRaMmJJZk5lUnlNM2c0WTF3TDdMd21CYVFwK1cweUNNZ1M5cDRLMFpGNStPcXRGcDYvd0Y3bUlSeEI1TWg4YkNwNUtLaXVNb3JTbWF3dEdrZGRhcEQ0ZFI5bS84MzlXSlY0WTE1V2VuVkIvOTl1OUx0U0Q1T2tIa0Y3Y2kvSHIzclU3UFZ4N05EYS9DS1gwTnA1a0lBemVXdDRaRlBlMGJodnY1QkdlVFRlanZXQWkxSnQ1K212NmRjdGxBODE0N3N2elAyR3VuOTVUMHJoK1BNbTBSM0xNd2NLZTd0UjBUL1dNWS8raW9hMEJMZWRYOG9TWXBpSWo4a0pPTUY0bmdlYVhhS2dYd01tRnJRQk44dGJzd0N4QWRycTJNWXpJamxDREJjOVgrOGQ1Uk00NTdqSEVCSkY4VWpleHJ3eUg5bWtQa01ZUUJTT1hkWCtRbDZhZ3BlSnN6c0FZSmxXTFYxanRxbXJEZVVTQnZ4KzhkNlIxTkVDaFUrL3E5b3hZb0ppazRYSjEzMzQ3eGE1cW1YOVIvejVwbTEzL3lWV0taVUJueWJzK3YwYkp1dXpkMTBhbUlzMlVTbllDMVE4UDRCSTBhT2tIeUhDeDVubDVTamdDOXlqaW5xcTNLRndpU0YrcEpQR1pITFZsWjFLOURtendSNUlJeldrbWRGTEJrU1FxaDJ1ckZ4Y1VMKzQ4eTQyV09pSzJVMmZMcTEyejl3bzR2SWJhU2NacWc2bXF0djdCVndyQ3RmUCtZb0JkMmVHR3lYNWlpeUdhckQzdGhSVVpRTFN2Mm9kWmZGQ1VGQXNVUEFCSmE3Q1dLQXJKc3YwdXV0L05ySy9vTGUyRi9HVTI3b1U4ak9MbysyK244YzNmYnJtVThGd2VuTC9hYll5R3lReGh5M1ZhK2FJZnZBdVFSRWQ5cjZVN3ZGNUdjdmJPZEJnT3lyR2dsNDJ1ait6ZUNPaFNQclpqL1Ewb0trUU5Cb21xL21ITktFeGJOTXd3RWFUYWs0RzFXNXRFdVk0M29KSlUxTUlkb0QyZTNYWmNQUGZYajFCTkZhVUtTVDd1VFdqdCsxbEMyc3UrbkprRTg0NVJIMVN6TENjQUR6bVNrQ1JQdDR5OGFyVytrc3BWVkNVbk9pQ0RGWmNLdllsNElpZmRSZlFmRWlteGFPTWhuRXhNMlp3VVFTYkZNZG5ETVVFeHdTVW1QVlJ0UXRaVnJERDRKN0dmSitoeXFjLzF2cENwczVmZU00NHRERWk1aVVNUi9ITlFSWndJa2pPU244YmNLNm1pMkpqWmJlVGtuZnR0NFVkdDY3WjQ1TjludW5jUFQrUEI5MzB6SGRxcHJqd0NjTUZJVTMzTU95WmxkYWM4aDRnTXNHUkN4clZ6SnZkV0h0VlozbnNoSm5uQThJNGd6WEp6bFVsSGtKT0NsYUpZdDJkcnRING1NVG4zeEtES0E1TWhBUENlN0gzUm85V2RLUk13bGVSY0ZVTi8vR3dBQS8vOWdlMFNHS2hNQUFBPT0=
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798539944"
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
      time: "2026-12-29T10:25:43Z"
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
      time: "2026-12-29T10:25:43Z"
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
      time: "2026-12-29T10:25:55Z"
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
