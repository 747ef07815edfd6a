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
management:
  deployment:
    metadata:
      annotations:
        upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","limits_before":{"max_surge":1,"max_unavailable":0}}'
      labels:
        cluster.x-k8s.io/cluster-name: edge
        telco.vmware.com/dip-update-strategy: pre-scale-rolling
    spec:
      replicas: 2
      rollout:
        strategy:
          rollingUpdate:
            maxSurge: 50%
            maxUnavailable: 0
          type: RollingUpdate
  machines:
    workers-1: null
    workers-2: null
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
    record.json: '{"format":1,"target":"0795f086e1ef7fc279fd670085163dd09b9cabb93112d756ccfbc6a14dc4c100","selector":{"lab.terraform.local/pool":"workers"},"deployment":{"namespace":"edge-machines","machine_deployment":"workers"}}'
  kind: ConfigMap
  metadata:
    labels:
      app.kubernetes.io/managed-by: terraform-provider-upgrade
    name: upgrade-nodepool-workers
    namespace: core
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZ4WWJYUGlPQkwrS3k3ZFY1TDRaVWdXViswSFlJSWhrNUFCZ20yODJkclNHN2FETExrc0dXS201cjlmeVFRd0pMT3plM091cEFwYXJWYjMwOTFQeTN3REhHWVV1S0RNbDZBRlVyNFV3UDBHbG1raDFWK0U1a3hVbEFBWDJLWjlmV0haRjNibnlUSmQrOGExelV2THVUYnQ5clVUZ1JaZzhOL3BFeXB4a2VZcUZSeTRZTVNsZ293WldHUTVvNHFDRnBBS3FsSUNGOGd5cDRXa2hCTHd2UVZ3QWd1bFBjeW9nZ1FxcUQrZmhMQ21oZHhadFM3TlMvUGRXVjFES3NqSlJjcU5wU2dNYUhDcU5xSllHY3VTWTYzVE1qWkppaE1EY3JtaGhUUzgyeWZqNnMzcUpXZ0JtS2YrNFl5MVhVdnlvOFRTYmpLQlY4RGxKV010b0dpV002aW9CTzRmQjE4UHdxc2RhQm5sNnJLQ0dkUCsxbUdCUmRqTC9jeXZzTTNXNkVYRWk3QzN3VlhIZnBqa0JRemFxOGUwZHh1RlBZa2NwcUtnYmZZeml4RnZzRnFFMCtReEZ2SElheWNvbUYrUGh1cG0xRy9Qb3VDVkxjSXh1MS9WOG5nWm1sK3cwMk9McmZneTZ2Y3FiUXNHNHdSdlJVd2RHZCt6S0VGRG4rR3FmVnlyZXAzbFJNU2o0WmdoejM4aFhxZXF6K3AzWXhRTXpJV2RQQ3lDTzRhR0Q5Zjl0RnZMUjk1Z2d6L3ZiZDdwZlFtMjUrVlRObERSN0dEUHhObkFqQUxTM3R2RFdVY2lqNVdSNVc4aWIyQkdUOXJQN3Y2c1QzUEhyeUo3ZmozNmZIc2k5NE4yUXJKQmpyeEJpank5M3RYeG1WRmdiVkRUam5lR1YyMmpKOS81MysvVzJEK212UnRhZGN0NTVzc29HR3lqV2Z0eEVWaHNOTFE2QjkyaHVybWY5UndZVHNXbzN3NFd3YXNWaFE4bDlqcXJTZEF1a1ROTmlNZldpRC9VK0Ivc242NWR2OWt4a2NVU0ZHemkrN1QzMjhocjV5aWJNc1FuOFdQL0RiZWR6emUwTXVNb2FLK092dlMyMlBOZkduSFZPc1JtSnV4M1N6OGJTQkw0Mi91c3ZZNDgvNm11RFdlNnh1bUozUkxaVXphM2RieGpFem1qLzROZkdxUHBHbnNkaVd6U25qdTlLZ29HcTRuZEtiRXpyUllCSzhrWjl2VjVUbStOdkE2bmM4WG9rNGloNDZkUmVGZEc0VlRYWjQ2cWprRE8yRVM2cGc3bk4yckZWb3hzUmZ4d3RrYnNoQ0htbDlnZW1EQWNaekI0cTVuQitBVjYvb29FcjJ3U3ROdkVIclNiUGgzcVpQQytEeG82YWhGT1grRHRhN0xJZkltM3gvcHQ2Q1I0MlAzYkhqM1I5NnlFZUdQeDVBM1NLSGk5ajBLMmZVeDdTTmZYZlRobEtPekpSVGhsOTBHU1lEc2h4eDRjcnhHZkpqQm9NOHpmNFZ2cU9uNU1leGIyRm1mbk1iVUlDSHRNdStrWkorUW9HUEJvVm5QREd0dk1STTVkVytmNWtkZXhIR29mQmxZUzJmT1NlQU91MTBkbk9HR3ZVNTNuZlBkdnhuVStkYjZIVXhOM3ovRTlpNHYxMXBoUHJrZWY0ODFqM2ZNTnZlRWRXd1RUSEdYK0ZsdTlDdGwzN0lOOENUS2NicWEyYjc1ZjB6WjZDZkhpNjFHL1U5Y3NuWHlvcy9QQlMwd3k3TDdMTi9iOENnYWQxZHoyWDVEZFh1RVBhbEp6RlF3c2hoemZiT3FOSitKMzBBS1pJQ3F0WjhpN0dXdmRYRG8zOW04MzE5Y2RKd0xmV3g5TW0xd1Frc3FpcktjaEtrbE16OGNPZGFRYWVTdzdwNitweDdhWSs1dWFvbFozVnVRUlJ2cHRoakxkTXY2dXhiUEJCdm9SdzN5Y0kvdlR0WVlEZWV5RnprN0cxZ1RaMDFzWWppc1M2bEE3NVlUN3E4ajJmM1dFYlE4MDluS2crR2E3YkJ0MCtBL2Fia2RmTUZqRTBHWmxkTXUyby81ZGpuaVVJSSt0Um1tRFJubHZIZDFPYyt6Y1dYZzR6WkhkN3BOZ3lxTndVcUtBbFpNd1NtQ2dhZUQxTUM0K0hGWEQwOWI1Rzl6VklreDhsQTNzUmNBMEZjbmpLSzBwbXFIaHVISFdxUS83VWZZci91L3F4QytqbXZMelU2cVBmLy8xVXBXMFdLZVkvdVJXUkY1dXY5VHArU3ppdWUxWEpHTXYwU1JYVVRoTjlLMWhVVS83QThQOWVJTHo4U1lLZGl5RUd4UHZiWnIrazNMWklPZk9QTEw4ajlocnAvZVlkajg5SEdYbUlyempVVGlkN05aMlRQU3ZZZnl6QmRhUWxmcXErUTJrR1l5cC9sRFFYTWhVaWFJQ0xtQVFYYVo4RFZsS3JuWVhaZ1hqL2JXVkMwSm5sRkdzUkFIY2I5OWJJQmVreTdsUVVQT0ZQTWcrSHppa1YzT0lQb1p5aUppKy9LdWlwQzJRd2RjNWgydVlNaTBHcnRVQ1djcTdSNEcrSFg5dmFlOVlpcUVFN3FmdkxTQnhRak80dnpydnZoM2pOMDNUdXFqL25relRyZi8weThReVpUcmszWjZmbytWODZqaDEwUUVzK0RLTlQ4RDZNUm8xZElvV0JWeUtJcnRrQWtOMmxRdkJnQXYwQ3dRdEpEaUp4Mm1Ca3BleWZoL2FGS21pRjRLelN1dGtrS2RMS2hWd3djWEZ4VFAvanpFVFpZR3BhNVQ1OHVybmJQM01qeThocnBFTGx1THFhbTA5ODFYS2lXdDhmWitnWjc1L1lYS2Z1V0hvWnFzUGUrWXlwN2lXeWJkUTZ5K0drVUdGazN1SUtKTnZFc09BZWY2MlM2ODM4K3NhMWpOLzVuOGJUYk9oVHlNNHVqN2I2Zng3ZDV1dTVhSlFlNmN2M2pZblN1WDdNUFM2YS94bTdyOHJXTVJVZmEybE83MmZSSEwyem5ZYURNeHoyVWpHNTRQdVB3aHFYenl1NGZ3UEtaR3FnSXJHMWR0aUlSaExlVHpQQ1ZUMHNDR0RyN095aUhjWk80aE9VbGtEczQ5MmYzYlRkZjJ3VXo5T1BUR01RMGo2YVhaU1k4ZVBHc28xM3ZycGtDQ1JDeWJpYXBZWEZKSys0RHJTbEt2bThSY0hyUyswY28xVmlXakJxYUx5TWhWWGlaQks0MzFVM3dHeG9wc0dEdnJaSkpUUHVZUXFsY3QwQjhjTUo1U1VqSFo1dFlGVlU3bkc0SVBBZnBTc2o2RTYxLzlDSytrYWYrU0NYT3lUY0pGQW1meTVWOGVDSzVoeVdwekczeWlvbzltYTJGemorWno0WGVzWk5QV2FQWE51c3RrNysrZmd3OWUzWmpxMlUxMTdGSktVVXltL0ZnTFJNN3ZhbmtmVk8xaHlxQkxYdU5KN3EzZHJqZTQ4a2RNaUZXUkdzZUJFbnVYU01QUWtFS1U2TExkMWF6ZC9KTEphOWNWRDVoRHJrWUZGUVhjLzZMRHFyNHlxUkdqeWxoS0M3LzhOQUFELy80RklwV01xRXdBQQ==
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798540040"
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
    release: SDRzSUFBQUFBQUFDLzZ4WWJYT3F5QkwrS3hUM3EwbDRDY2xLMVg1UVQwUnpFblBFQ01obWEydmVCT0l3UThHZ3dWUDU3N2NHRmRIazdObTk1MUpKbGZiMDlIUS8zZjMwNEhlVmdaU290bHBtUzdXakptekpWZnU3dWt6eVF2eUZTVVo1UmJCcXE0Wm0zRnpveG9YUmZkWTEyN2kxRGUxU04yODB3N294UTdXalV2QVRmZE80dk5iTTYxdE5NNjdsQmt3S2xDZVpTRGhUYlhXZVJUbkFSRUU4elNnUlJPMm9oUUNpTEZSYmJheStkMVFVZzF4SUIxTWlBQVlDeU04bkVheEpYdXhzNnBmYXBmYmhwSjVTQ01Ed1JjS1VKYzhWb0RBaU5qeGZLY3VTSWFuVFVUWnhnbUlGc0dKRDhrSng3cDZWcTczVlM3V2pnaXp4bWpQV1JpM0pqaEpkdWtrNVdxazJLeW50cUlLa0dRV0NGS3I5UitOckk3emFSWmNTSmk0cmtGTHBieDJXdWdqNm1aZDZGVExvR3I3eWFCSDBONmpxR28vVExBZSt0WHBLK25kaDBDK2dTVVhvVzlvZzFTbDJocXRGNE1aUEVZL0dqaFZEZjM0ekhvbmI4Y0NhaGY0YlhRUVQrckNxNWRFeTBMNGlzMDhYVy81MVBPaFgwaGJ3SnpIYThvaVlSZlJBd3hpT1BJb3E2N2hXOWJ2TEtZL0dvd21GanZlS25XNVZuelhvUmRBZmFnc2pmbHo0OXhTT0htOEdTYStXajUzaEJuMDUyTHlYKzJKa3pNdm5kQ2pDV1dOUFErbFFDMzFzSGV5aHRGdEFoNWFoN20xQ1o2aUZ6OUxQM3VHczY3bnBWYUV4dnhsL3VUdVJlNzRWNDNTWVFXZVlRRWV1OTJSOFd1anJHOWkyNDV6aFZkdm9GeC84SC9ScTdKK1MvaTJwZXVVODlZclFIMjdEbWZXMDhIVTZIdW5kUm5ja2JoOW1mUk1FTGg4UExIL2h2K2xoOEZnaXA3dWErbFlKVFRmR0RsMUQ5bGpqMzlnL1hidloyOUdnVG1Qb2I2S0hwUC9iMkxFeW1Mb1VzbW4wTk5qanR2UDVsbFJhRlByVzZ1aExmNHNjNzdVVlY2MkREYXFCUWEvMDBtR0JmVy83a0ZycjBQR2U2OW93M1RWS1R1eVcwSERwM0pEeFRqUm9qdjhQZmttTTNEVnl1Z1Uwc0RVMysxWG9EMWRUbzFzaTA2MFdQaTN4R2ZiMWVXWi9EWjB1STNOQnlUT1BnT2tsWVhCZmhvRXI2ek9EVlpkRGM2SkJXVlBOK2ExYU1RVEZXeDQ5bnExaEk2YVFlaVV5aGhvSUppbnc5elV6bkx3Q3gxdGgvNDFPZmN2Q3h0QnErOVRVeWZCakg3UjB4Q0p3WDhIZFc3eEl2UUp0ai9YYjBvblJxUGUzUFhxaTcrZ3hkaWI4MlJrbW9mLzJFQVowKzVUMG9heXZoOENsTU9nWGk4Q2xEMzRjSXlQR3h4NmNyQ0Z6WStCYkZMRVArSmF5anArU3ZvNmN4ZGw1VkN4OFRKK1NYbkxHQ1JuMGh5eWMxZHl3UmdiVm9IbHZ5VHcvc1RxV3B2YUJyOGVoTVMreE0yUnlmWHlHRTNLNjFYbk9kLzlhVk9kVDVudmthcWgzanU5WlhMUy9SbXg2TS80U2JaN3FubS9wamU3cHduY3ptSHBicFBjcmFOelRUL0xGOGNqZHVJYW5mVnlUTnZveGRxS2I4YUJiMXl5WmZxcXo4OEdKTlR6cWZjZzNjcndLK04zVjNQQmVvV0d0MENjMUtia0srRHFGcHFlMTlTWlQvcnZhVVZPT1JWTFBrQThqVnIrOU5HK04zMjV2YnJwbXFMNTNQcGsyR2NjNEtmS3lub2F3eEJFNUh6dkVMTVRZb2VrNWZia08zU0xtYldxS1d0M3JvWU1wSGxnVXBySmx2RjJMcDhNTjhFS0syQ1NEeHZXTmhBTTY5SlhNVHNiV0ZCcnVIUWdtRlE1a3FOMXl5cnhWYUhpL09zSzJEWTI5TmhUZmJwZHRpdzcvUWR2dDZBdjRpd2dZdEF6djZIWTh1TThnQzJQbzBOVTRhZEVvNjYvRE96ZEQ1cjJPUm00R0RXdUFmWmVGd2JTRVBpMm5RUmdEWDlMQVd6TXVQaDFWbzlQVytSdmN4U0tJUFpnT2pZVlBKUlVWeDFGYVV6U0ZvMG5yckZNZkRxUHNWL3pmMVlsWGhqWGxaNmRVSC8zKzY2VmFrSHlkSVBLVFd4Rit2ZnRhcCtjTGorYUdWK0dVdm9iVFRJU0JHOHRidzZLZTlnM0QvWGlDczhrbTlIY3NoRm9UYno5Ti8wbTViS0I1cngxWi9rZnN0ZE43U25yWGowZVp0Z2p1V1JpNDA5M2Fqb24rTll4L2R0UTFvS1c4YW41WGt4UkVSSDdJU2NhTFJQQzhVbTJWQW5pWnNEV2dDYjdhWFpnRmlBN1hWc1l4bVJGS2tPQzVhbjkvNzZnWnh6M0d1QUNTTDRwRzlxWGhrSDdOSWZJWXdnQ2s4dTR2OHBKMDFCUzh6UmxZZzRSS3NXcnJIVFZOV084b2tMZmo5NDcwamlZSUZLcDkvZDVSQ3hTVEZCeXV6cnR2eC9nMVRkTXY2cjluVGJQclAva3FzVXlvREhtMzUrZG9tZGRkc3k0NkZYRzJUS0lUc0hab0dKK2dVVU1uU0o2REpjL1RTOG9Sb0ZjWjUxUzFWZmtDUWZKQ1BZbkg3S2dsSzR2NmRXaVRKNEpjY0VZcnFaTUNsaXhKSVZSYnZiaTRlR0gvVVdhOHpCR3hsVEpiWHYyY3JWL1k4U1hFVmpKT0UxUmRyZlVYdGtvWXRwVnZIeFAwd2c0dlRQWUxVeFRaYlBWaEw2eklDS3BseFQ3VStvdWlwRUNnK0FGQVFvdTlSRkZBbHUxM3lmVjJmbTFGZjJFdjdHK2phVGYwYVFSSDEyYzduWC92YnR1MWpPZmk0UFRGZm5Nc1JIWUlRNjdieW0vYTRic0FlVVRFdDFxNjAvdEpKR2Z2YktmQmdDd3JXc240MHVqK2c2QU94V01yNXYrUWtrTGtRSkNvMmkvbW5OS0VSZk1NQTBHYURTbDRtNVY1dE10WUl6cEpaUTNNSWRyRDJXM1g1VU5QL1RqMVJGR2FrT1RUN3FUV2poODFsSzNzKzZsSkVNODQ1VkUxeTNJQzhJQXpHV25DUlB2NGkwYnJLNmxzWlZWQ2tqTWlTSEdaOEt1WUYwTGlmVlRmQWJFaW14WU84dG5FaE0xWkFVUlNMSk1kSERNVUUxeFMwbVBWQmxSdDVScURUd0w3VWJJK2grcGMveXVwQ2x2NUkrUDQ0cENFaXhnVThaOEhkY1NaQUFraitXbjhyWUk2bXEySnpWWmV6b25mTmw3VXRsNjdaODVOdG52bjhEUStmTnMzMDdHZDZ0b2pBQ2VNRk1XM25FTnlabGZhYzRqNEFFc0dSR3dyVjNKdjlXR3QxWjBuY3BJbkhNOEk0Z3dYWjdsVUZEa0plQ21hWlV1MmR2dEhJcU5UWHp5S0RDQTVNaERQeWU0SEhWcjlsUklSYzBuZVJRSFU5LzhHQUFELy8zSEZKc3dwRXdBQQ==
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798540040"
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
      time: "2026-12-29T10:27:20Z"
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
      time: "2026-12-29T10:27:20Z"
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
      time: "2026-12-29T10:27:32Z"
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
