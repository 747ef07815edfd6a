disks:
  calls:
    mode: "644"
    text: |
      install workers-3
      tune workers-3
      reboot workers-3
      rejoin workers-3
  workers-1/kernel:
    mode: "644"
    text: |
      1
  workers-2/kernel:
    mode: "644"
    text: |
      1
  workers-3/kernel:
    mode: "644"
    text: |
      2
nodes:
  workers-1:
    annotations:
      cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
      upgrade.terraform.local/hold: '{"format":1,"cordon":true,"pinned":true,"scale_down_before":"false"}'
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","label_before":"in-place","proven":["4b7a9dae55aab982"]}'
    cordoned: true
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: workers-1
      kubernetes.io/os: linux
      lab.terraform.local/pool: workers
      telco.vmware.com/dip-update-strategy: pre-scale-rolling
    taints:
    - effect: PreferNoSchedule
      key: upgrade.terraform.local/outdated
  workers-2:
    annotations:
      cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
      upgrade.terraform.local/hold: '{"format":1,"pinned":true}'
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","proven":["4b7a9dae55aab982"]}'
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: workers-2
      kubernetes.io/os: linux
      lab.terraform.local/pool: workers
      telco.vmware.com/dip-update-strategy: pre-scale-rolling
    taints:
    - effect: PreferNoSchedule
      key: upgrade.terraform.local/outdated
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
    record.json: '{"format":1,"target":"530103e15abdb7a3131edf91e4ca8a7aa80b9762a372eba8b08613a12e3833c7","selector":{"lab.terraform.local/pool":"workers"},"roll":{"members":{"workers-1":"@@workers-1.uid@@","workers-2":"@@workers-2.uid@@"},"scaler":"command","surge":{"workers-3":{"uid":"@@workers-3.uid@@","state":"serving","address":"@@workers-3.ip@@"}}},"units":{"workers-1":{"uid":"@@workers-1.uid@@","goal":["3839be3de4dd645f","a86ffae026bd6d87"],"attempt":"fje4nm5ncd","left":true}},"unverified":{"the
      nodes":"5z5zwvgvcu"}}'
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
    acquireTime: "2026-12-29T10:26:13.852862Z"
    holderIdentity: recorder (pid 3195, ODHQNGJB)
    leaseDurationSeconds: 10
    renewTime: "2026-12-29T10:26:15.875736Z"
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZ4WWNYT3F1aEwvS2d6dlgyMEJTM3RrNXY2aHRxSTlyVDFpQmVUMnpwMGtSS0NHaENGQmkyZjYzZDhFRmRIMjNIUFBPNDlwWjNTejJleitkdmUzd2U4cUJTbFdMYlhJbG1wTFRlaVNxZFozZFpua1hQd2Q0b3l3RW9lcXBScWFjZDNXamJiUmZkWTF5N2kydEM4WFZ6ZGZOUE5HMDY4RHRhVVM4SXNiUXN4Um5tUWlZVlMxMURIbEFoQ2lJSlptQkF1c3RsUXVnQ2k0YXFtMTFmZVdpbUtRQytsaGlnVUlnUUR5ODBrSWE1enpuVTM5UXJ2UVBwelVVN2dBTkd3blZGbXlYQUVLeFdMRDhwV3lMQ2lTT2kxbEV5Y29WZ0RsRzV4enhiNTdWaTczVmkvVWxncXl4SzNQV0J1VkpEdEtkT2ttWVdpbFdyUWdwS1VLbkdZRUNNeFY2OC9hMTFwNHVZc3V4VlJjbENBbDB0OHFMSFhoOXpNM2RVdGtrRFY4WmRIQzcyOVEyVFVlcDFrT1BIUDFsUFR2QXIvUFlZZUl3RE8xUWFxVDBCNnVGcjRUUDBVc0d0dG1ETDM1OVhna2JzWURjeFo0YjJUaFQ4akRxcEpIUzEvN2lqcDlzdGl5citOQnY1UzJnRGVKMFpaRnVNT2pCeExFY09RU1ZKckh0YkxmWFU1Wk5CNU5DTFRkMTlEdWx0VlpnMTRFdmFHMk1PTEhoWGRQNE9qeGVwRDBLdm5ZSG03UTdjSG12ZHdYSTJOZVBLZERFY3hxZXhwS2gxcmdoZWJCSGtxN0hOcWtDSFIzRTloRExYaVdmdllPWjEzTk8yNFpHUFByOGUzZGlkejF6RGhNaHhtMGh3bTA1WHBQeHFjRm5yNkJUVHYyR1Y2VmpUNy80UCtnVjJIL2xQUnZjTmtyNXFuTEEyKzREV2JtMDhMVHlYaWtkMnZka2JoNW1QVTd3SGZZZUdCNkMrOU5EL3pIQXRuZDFkUXpDOWh4NHRBbWEwZ2ZLL3hyKzZkcjEzczdHdFJKREwxTjlKRDB2NHh0TTRPcFF5Q2RSaytEUFc0N24yOXdxVVdCWjY2T3Z2UzN5SFpmRzNGVk9xRkJORERvRlc0NjVLSG5iaDlTY3gzWTduTlZHeDFualpJVHV3VTBIREkzWkx3VERYYkcvd2UvSkViT0d0bGREbzNRbkhmNlplQU5WMU9qVzZDT1V5NDhVb1JuMkZmbmRmcHJhSGNwbmd1Q24xa0VPbTRTK1BkRjREdXlQak5ZZGhuc1REUW9hNm8rdjFFcmhpRGhsa1dQWjJ1aEVSTkkzQUlaUXczNGt4UjQrNW9aVGw2QjdhNUM3NDFNUGRNTWphSFo5S211aytISFBtam9pSVh2dklLN3QzaVJ1aHh0ai9YYjBJblJxUGVQUFhxaWIrdHhhRS9Zc3oxTUF1L3RJZkRKOWlucFExbGZENzVEb04vbkM5OGhEMTRjSXlNT2p6MDRXVVBxeE1BekNhSWY4QzFrSFQ4bGZSM1ppN1B6aUZoNElYbEtlc2taSjJUUUc5SmdWbkhER2hsRWc1MTdVK2I1aVZheDFMVVBQRDBPakhrUjJrTXExOGRuT0NHN1c1N25mUGV2UlZVK1piNUhqb1o2NS9pZXhVWDZhMFNuMStQYmFQTlU5WHhEYjNSUEZwNlR3ZFRkSXIxZlF1T2VmSkl2Rm82Y2pXTzQyc2MxYWFNZmgzWjBQUjUwcTVyRjAwOTFkajdZc1JhT2VoL3lqV3kzQkY1M05UZmNWMmlZSy9SSlRVcXVBcDVPWU1mVm1ucVRLZnREYmFrcEMwVlN6WkNQSTlhOE1HOXVyalhkN09pQit0NzZaTnBrTEF3VG5oZlZOSVJGR09IenNZTTdYSXh0a3A3VGwyT1RMYUx1cHFLbzFiMGUyQ0VKQnlhQnFXd1pkOWZpNlhBRDNJQWdPc21nY1hVdDRZQTJlY1d6azdFMWhZWnpCL3hKR2ZveTFHNHhwZTRxTU56ZkhXSGJtc1plYTRwdnRzdTJRWWYvb3UxMjlBVzhSUVFNVWdSM1pEc2UzR2VRQmpHMHlXcWNOR2lVOXRmQm5aT2h6cjJPUms0R0RYTVFlZzROL0drQlBWSk0vU0FHbnFTQnQzcGNmRHFxUnFldDh3KzRpNFVmdXpBZEdndVBTQ3JpeDFGYVVUU0JvMG5qckZNZkRxUHNkL3pmMVlsYkJCWGxaNmRVSC8zeCs2WEtjYjVPRVA3SnJTaDh2ZnRhcGVlV1JYUERMY09VdkFiVFRBUytFOHRidzZLYTlqWEQvWGlDMDhrbThIWXNoQm9UYno5Ti8wMjViR0RuWGp1eS9JL1lhNmYzbFBTdUhvOHliZUhmMDhCM3BydTFIUlA5TW94L3RkUTFJSVc4YW41WGt4UkVXSDdJY2NaNElsaGVxcFpLQUx4STZCcVFKTHpjWFpnRmlBN1hWc3BDUE1NRUk4RnkxZnIrM2xJekZ2WW9aUUpJdnVDMTdMYm1rSDdGSWZJWVRBRWs4dTR2OGdLMzFCUzh6U2xZZzRSSXNXcnBMVFZOYU84b2tMZmo5NWIwamlRSWNOVzZlbStwSE1VNEJZZXI4KzdiTVg1TjAvUjI5ZmVzYVZiMUoxOGxsZ21SSWUvMi9CUXQ4MGE3TXF1aVV4R2p5eVE2QWV2SGFGVFFDWnpuWU1ueTlJSXdCTWhseGhoUkxWVytRT0NjcXlmeGRGcHFRUXRldlE1dDhrVGdOcU9rbERvcG9Na1NjNkZhYXJ2ZGZxSC9VV2FzeUJHMmxDSmJYdjZjclYvbzhTWEVVakpHRWxSZXJ2VVh1a3BvYUNuZlBpYm9oUjVlbUt3WHFpaXkyYXJEWGlqUE1LcGtmQjlxOVVWUlVpQlEvQUFnSm53dlVSU1FaZnRkY3IyWlgwdlJYK2dML2Nkb21nMTlHc0hSOWRsTzU5ZmRiYnFXc1Z3Y25HN3ZOOGRDWkljdzVMcWxmTkVPM3dYSUl5eStWZEtkM2s4aU9YdG5PdzBHWkJsdkpPTzIxdjBYUVIyS3gxSTYvME5LdU1pQndGRzVYOHdaSVFtTjVsa0lCSzQzcE9CdFZ1VFJMbU8xNkNTVkZUQ0hhQTluTjEyWER6bjE0OVFUUmFsRGtrK3preG83ZnRSUWxyTHZwenBCTEdPRVJlVXN5ekVJQjR6S1NCTXFtc2UzYTYydnVMU1VWUUZ4VHJIQS9DSmhsekhqUXVKOVZOOEJzY0tiQmc3eTJjU1l6aWtISXVITFpBZkhETVU0TEFqdTBYSUR5cVp5aGNFbmdmMG9XWjlEZGE3L0ZaZmNVdjdNV05nK0pLRWRBeDcvZFZCSGpBcVFVSnlmeHQ4b3FLUFppdGdzNWVXYytDMzlSVzNxTlh2bTNHU3pkdzVQN2NPM2ZUTWQyNm1xUFF6Q2hHTE92K1VNNGpPNzBwNk54UWRZTWlCaVM3bVVlOHNQYTQzdVBKSGpQR0hoRENOR1EzNldTMFdSazRBVm9sNDJaV3MzZnlUU1c5WEZnMmNBeVpHQldJNTNQK2lROHU4VWk1aEo4dVljcU8vL0RRQUEvLy9UWWU5dktoTUFBQT09
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798539969"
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
      time: "2026-12-29T10:26:08Z"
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
      time: "2026-12-29T10:26:08Z"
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
      deployment.kubernetes.io/revision: "1"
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
      time: "2026-12-29T10:26:08Z"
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
        - image: lab.invalid/upf:1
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
