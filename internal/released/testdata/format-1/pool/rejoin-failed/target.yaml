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
  workers-1/kernel:
    mode: "644"
    text: |
      2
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
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","label_before":"in-place"}'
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
    record.json: '{"format":1,"target":"530103e15abdb7a3131edf91e4ca8a7aa80b9762a372eba8b08613a12e3833c7","selector":{"lab.terraform.local/pool":"workers"},"roll":{"members":{"workers-1":"@@workers-1.uid@@","workers-2":"@@workers-2.uid@@"},"scaler":"command","surge":{"workers-3":{"uid":"@@workers-3.uid@@","state":"serving","address":"@@workers-3.ip@@"}}},"units":{"workers-1":{"uid":"@@workers-1.uid@@","goal":["3839be3de4dd645f","a86ffae026bd6d87"],"attempt":"nrgq4gl7zq","left":true,"started":{"3839be3de4dd645f":"06b4681d-b18b-44c9-99b7-a70235e5f415","a86ffae026bd6d87":"06b4681d-b18b-44c9-99b7-a70235e5f415"},"touched":true,"customised":true}},"unverified":{"the
      nodes":"ds4wfy5w55"}}'
  kind: ConfigMap
  metadata:
    labels:
      app.kubernetes.io/managed-by: terraform-provider-upgrade
    name: upgrade-nodepool-workers
    namespace: core
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZ4WS8zT2l5QkwvVnlqZXI1cndKV1JYcXU0SGRTT2FUY3lLRVpETDFkWE1NQUp4bUtHWVFZTmIrNysvR2xSRWs3MjllL2VvcEVwN2VucTZQOTM5NmNIdktnVVpWbTIxekZkcVIwM3BpcW4yZDNXVkZsejhHZUdjc0FwSHFxMGFtbkhiMVkydTBYdldOZHV3Yk11ODZsbldUYzgwUC9kQ3RhTVM4QTgzUkppaklzMUZ5cWhxcXhQS0JTQkVRU3pMQ1JaWTdhaGNBRkZ5MVZZYnF6ODZLa3BBSWFTSEdSWWdBZ0xJejJjaGJIREI5emIxSysxS2UzZFNYK0VDMEtpYlVtWEZDZ1VvRklzdEs5YktxcVJJNm5TVWJaS2lSQUdVYjNIQkZlZnVXYmsrV0wxU095cklVNjg1WTJQVWt2d2swYVdiaEtHMWF0T1NrSTRxY0pZVElEQlg3ZDhiWHh2aDlUNjZERk54VllHTVNIL3JzTlJsTU1pOXpLdVFRVGJ3bGNYTFlMQkZWYzk0bk9VRjhLMzFVenE0QzRNQmh5WVJvVzlwdzB3bmtUTmFMd00zZVlwWlBIR3NCUHFMMjhsWWZKb01yWG5vdjVGbE1DVVA2MW9lcndMdEt6SUhaTGxqWHlmRFFTVnRBWCthb0IyTHNjbmpCeEltY093UlZGbW50V3JRVzgxWVBCbFBDWFM4MThqcFZmVlp3MzRNL1pHMk5KTEhwWDlQNFBqeGRwajJhL25FR1czUmw2UE5lN2t2UWNhaWZNNUdJcHczOWpTVWpiVFFqNnlqUFpUMU9IUklHZXJlTm5SR1d2Z3MvZXdmejdwWm1GNFZHb3ZieVplN003bm5XMG1ValhMb2pGTG95UFcrakU4TGZYMEwyM2FjQzd4cUd3UCt6djlodjhiK0tSMTh3bFcvWEdRZUQvM1JMcHhiVDB0Zko1T3gzbXQweCtMVHczeGdnc0JsazZIbEwvMDNQUXdlUytUMDFqUGZLcUhwSnBGRE5wQSsxdmczOXMvWGJnOTJOS2lUQlByYitDRWRmSjQ0Vmc0emwwQTZpNStHQjl6MlBuL0NsUmFIdnJVKytUTFlJY2Q3YmNWVjYwUUcwY0N3WDNyWmlFZSt0M3ZJckUzb2VNOTFiWmp1QnFWbmRrdG91R1JoeUhpbkdqUW4vd2UvSkVidUJqazlEbzNJV3BpREt2Ukg2NW5SSzVIcFZrdWZsTkVGOXZWNTVtQURuUjdGQzBId000dUI2YVZoY0YrR2dTdnJNNGRWajBGenFrRlpVODM1clZveEJJbDJMSDY4V0l1TWhFRGlsY2dZYVNDWVpzQS8xTXhvK2dvY2J4MzViMlRtVzFaa2pLeTJUMDJkak43M1FVdEhMQVAzRmR5OUpjdk00MmgzcXQrV1RvTEcvYi9zMFROOVIwOGlaOHFlblZFYSttOFBZVUIyVCtrQXl2cDZDRndDZ3dGZkJpNTU4Sk1FR1VsMDZzSHBCbEkzQWI1RkVIMkhieW5yK0NrZDZNaFpYcHhIeE5LUHlGUGFUeTg0SVlmK2lJYnptaHMyeUNBYU5POHRtZWNuV3NmUzFEN3c5U1EwRm1Ya2pLaGNuMXpnaEp4ZWRabnovYjhXMS9tVStSNjdHdXBmNG5zUkZ4bHNFSjNkVHI3RTI2ZTY1MXQ2NDN1eTlOMGNadDRPNllNS0d2ZmtnM3l4YU94dVhjUFQzcTlKRzRNa2N1TGJ5YkJYMXl5ZWZhaXo5OEZKdEdqY2Y1ZHY1SGdWOEh2cmhlRzlRc05hb3c5cVVuSVY4SFVDVFU5cjYwMW43RGUxbzJZc0VtazlROTZQV1AzS05HNE00OWI4L0NsVWYzUSttRFk1aTZLVUYyVTlEV0VaeGZoeTdHQ1RpNGxEc2t2NmNoMnlROVRiMWhTMXZ0ZERKeUxSMENJd2t5M2o3VnM4RzIyQkZ4SkVwemswYm00bEhOQWhyM2grTnJabTBIRHZRREN0b2tDRzJpdG4xRnVIaHZkdlI5aXVvYkhYaHVMYjdiSnIwZUhmYUxzOWZRRi9HUU9EbE9FZDJVMkc5em1rWVFJZHNwNmtMUnFsZzAxNDUrYkl2TmZSMk0yaFlRMGozNlZoTUN1aFQ4cFpFQ2JBbHpUdzFveUxEMGZWK0x4MS9nSjNzUXdTRDJZalkra1RTVVg4TkVwcmlpWndQRzJkZGU3RGNaVDlHLy8zZGVLVllVMzUrVG5WeDcvOSsxTGx1TmlrQ1AvaVZoUzkzbjJ0MC9PRnhRdkRxNktNdklhelhJU0JtOGhidzdLZTlnM0QvWHlDMCtrMjlQY3NoRm9UN3pCTi8wNjViS0Y1cjUxWS9tZnN0ZGQ3U3ZzM2p5ZVp0Z3p1YVJpNHMvM2Fub24rTVl4L2ROUU5JS1c4YW41WDB3ekVXSDRvY001NEtsaFJxYlpLQUx4SzZRYVFOTHJlWDVnRmlJL1hWc29pUE1jRUk4RUsxZjcrbzZQbUxPcFR5Z1NRZk1FYjJaZUdRd1kxaDhoak1BV1F5THUvS0VyY1VUUHd0cUJnQTFJaXhhcXRkOVFzcGYyVFFONk9mM1NrZHlSRmdLdjJ6WStPeWxHQ00zQzhPdSsvbmVMWE5FM3Yxbi9QbW1iWGYvSlZZcFVTR2ZKK3p5L1IwbnZhN1UxZGRDcGlkSlhHWjJEOUhJMGFPb0dMQXF4WWtWMFJoZ0M1emhranFxM0tGd2hjY1BVc0hyT2psclRrOWV2UXRrZ0Y3akpLS3FtVEFacXVNQmVxclhhNzNSZjZIMlhPeWdKaFd5bnoxZld2MmZxRm5sNUNiQ1ZuSkVYVjlVWi9vZXVVUnJieTdYMkNYdWp4aGNsK29Zb2ltNjArN0lYeUhLTmF4ZytoMWw4VUpRTUNKUThBWXNJUEVrVUJlWDdZSmRmYitiVVYvWVcrMEwrTXB0M1E1eEdjWEovdmRmNjV1MjNYY2xhSW85UGR3K1pFaVB3WWhseTNsYy9hOGJzQVJZekZ0MXE2MS90RkpCZnZiT2ZCZ0R6bnJXUjhhWFQvUmxESDRyRVY4MzlJQ1JjRkVEaXVEb3NGSXlTbDhTS1BnTUROaGd5OHpjc2kzbWVzRVoybHNnYm1HTzN4N0xicjhpSG5mcHg3b2loTlNQSnBkMUpyeDg4YXlsWU8vZFFraU9XTXNMaWE1d1VHMFpCUkdXbEtSZnY0YnFQMUZWZTJzaTRoTGlnV21GK2w3RHBoWEVpOFQrcDdJTlo0MjhKQlB0c0Uwd1hsUUtSOGxlN2htS01FUnlYQmZWcHRRZFZXcmpINElMQ2ZKZXRqcUM3MXYrS0syOHJ2T1l1Nnh5UjBFOENUUDQ3cWlGRUJVb3FMOC9oYkJYVXlXeE9icmJ4Y0VyK3R2Nmh0dlhiUFhKcHM5ODd4YVh6NGRtaW1VenZWdFlkQmxGTE0rYmVDUVh4aFY5cHpzSGdIU3c1RVlpdlhjbS8xYnEzVm5XZHlYS1FzbW1QRWFNUXZjcWtvY2hLd1VqVExsbXp0OW85RWVxZStlUEFjSURreUVDdncvZ2NkVXYyWllaRXdTZDZjQS9YSGZ3TUFBUC8vcjhzWmtDb1RBQUE9
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798539955"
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
      time: "2026-12-29T10:25:54Z"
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
      time: "2026-12-29T10:25:54Z"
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
      time: "2026-12-29T10:25:54Z"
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
