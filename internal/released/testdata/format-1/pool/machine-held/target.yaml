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
  workers-1/kernel:
    mode: "644"
    text: |
      2
  workers-2/kernel:
    mode: "644"
    text: |
      1
  workers-2/kernel.next:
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
    workers-2:
      cluster.x-k8s.io/skip-remediation: ""
      upgrade.terraform.local/hold: '{"format":1,"pool":"core/workers"}'
    workers-3: null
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
      upgrade.terraform.local/hold: '{"format":1,"cordon":true,"pinned":true}'
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers"}'
    cordoned: true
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
    record.json: '{"format":1,"target":"0795f086e1ef7fc279fd670085163dd09b9cabb93112d756ccfbc6a14dc4c100","selector":{"lab.terraform.local/pool":"workers"},"deployment":{"namespace":"edge-machines","machine_deployment":"workers"},"roll":{"members":{"workers-1":"@@workers-1.uid@@","workers-2":"@@workers-2.uid@@"},"scaler":"cluster_api","surge":{"workers-3":{"uid":"@@workers-3.uid@@","state":"serving","address":"@@workers-3.ip@@","provider_id":"lab://workers-3"}}},"units":{"workers-2":{"uid":"@@workers-2.uid@@","goal":["3839be3de4dd645f","a86ffae026bd6d87"],"attempt":"2v2zjhqveo","left":true,"started":{"3839be3de4dd645f":"@@workers-2.boot@@","a86ffae026bd6d87":"@@workers-2.boot@@"},"touched":true,"customised":true}},"unverified":{"the
      nodes":"f2m3dcgcpq"}}'
  kind: ConfigMap
  metadata:
    labels:
      app.kubernetes.io/managed-by: terraform-provider-upgrade
    name: upgrade-nodepool-workers
    namespace: core
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZ4WWJYT2l5QmIrS3hUM3F5YThoTXhLMVg1UUo2S1p4SXdZQWRsc2JYVTNMUkNiYm9wdU5EZzEvLzFXb3lLYXpNN3VuVXRwbFp3K2ZkN1BjN3I5cGxLUVlkVld5M3lsZHRTVXJwaHFmMU5YYWNIRlh4SE9DYXR3cE5xcW9SbTNYZDNvR3IxblhiT04zMnp0MDlXTnJtdVdaZDZZb2RwUkNmaVhHeUxNVVpIbUltVlV0ZFVKNVFJUW9pQ1c1UVFMckhaVUxvQW91V3FyamRUdkhSVWxvQkRTd2d3TEVBRUI1Tzh6RnphNDRIdVorcFYycGIzVDFGZTRBRFRxcGxSWnNVSUJDc1ZpeTRxMXNpb3BrandkWlp1a0tGRUE1VnRjY01XNWUxYXVEMUt2MUk0Szh0UnJkR3lNbXBLZktMbzBrekMwVm0xYUV0SlJCYzV5QWdUbXF2MUhZMnREdk41N2wyRXFyaXFRRVdsdjdaYTZEQWE1bDNrVk1zZ0d2cko0R1F5MnFPb1pqN084QUw2MWZrb0hkMkV3NE5Ba0l2UXRiWmpwSkhKRzYyWGdKazh4aXllT2xVQi9jVHNaaTArVG9UVVAvVGV5REtia1lWM1Q0MVdnZlVIbWdDeDM3TXRrT0tpa0xPQlBFN1JqTVRaNS9FRENCSTQ5Z2lycnRGWU5lcXNaaXlmaktZR085eG81dmFyV05lekgwQjlwU3lONVhQcjNCSTRmYjRkcHY2WlBuTkVXZlQ3S3ZKZjdFbVFzeXVkc0pNSjVJMDlEMlVnTC9jZzZ5a05aajBPSGxLSHViVU5ucElYUDBzNytVZGZOd3ZTcTBGamNUajdmbmRFOTMwcWliSlJEWjVSQ1I2NzNwWDlhNk90YjJKYmpYTVNybGpIZzcrd2Y5dXZZUDZXRFQ3anFsNHZNNDZFLzJvVno2Mm5wNjJReTFuc043MWg4ZXBnUFRCQzRiREswL0tYL3BvZkJZNG1jM25ybVd5VTAzU1J5eUFiU3h6citqZnp6dGR1REhBM3FKSUgrTm41SUI3OU5IQ3VIbVVzZ25jVlB3MFBjOWpaL3dwVVdoNzYxUHRreTJDSEhlMjM1VmZORUJ0SEFzRjk2MlloSHZyZDd5S3hONkhqUGRXMlk3Z2FsWjNKTGFMaGtZVWgvcHhvMEovOEh1MlNNM0ExeWVod2FrYlV3QjFYb2o5WXpvMWNpMDYyV1BpbWppOWpYK3N6QkJqbzlpaGVDNEdjV0E5Tkx3K0MrREFOWDFtY09xeDZENWxTRHNxWWEvYTFhTVFTSmRpeCt2RmlMaklSQTRwWElHR2tnbUdiQVA5VE1hUG9LSEc4ZCtXOWs1bHRXWkl5c3RrMU5uWXplOTBHTFJ5d0Q5eFhjdlNYTHpPTm9kNnJmRmsrQ3h2Mi83ZEV6ZmtkUEltZktucDFSR3ZwdkQyRkFkay9wQU1yNmVnaGNBb01CWHdZdWVmQ1RCQmxKZE9yQjZRWlNOd0crUlJCOUY5OVMxdkZUT3RDUnM3elFSOFRTajhoVDJrOHZNQ0dIL29pRzh4b2JOc2dnR2pUdkxabm5KMXI3MHRRKzhQVWtOQlpsNUl5b1hKOWN4QWs1dmVveTUvdXZGdGY1bFBrZXV4cnFYOGIzd2k4eTJDQTZ1NTE4anJkUGRjKzMrTWIzWk9tN09jeThIZElIRlRUdXlRZjVZdEhZM2JxR3A3MWZreklHU2VURXQ1TmhyNjVaUFB1UVoyK0RrMmpSdVA4dTM4anhLdUQzMWd2RGU0V0d0VVlmMUtURUt1RHJCSnFlMXVhYnp0anZha2ZOV0NUU2VvYThIN0UzVjZaK2EybzN4azJvZnU5OE1HeHlGa1VwTDhwNkdNSXlpdkhsMU1FbUZ4T0haSmZvNVRwa2g2aTNyUkZxZmErSFRrU2lvVVZnSmp2RzIzZDROdG9DTHlTSVRuTm8zTnpLYUVDSHZPTDUyZFNhUWNPOUE4RzBpZ0xwYWErY1VXOGRHdDZ2VHJCZGcyS3ZEY0szdTJYWFFzTi8wSFY3OUFMK01nWUdLY003c3BzTTczTkl3d1E2WkQxSld5aEtCNXZ3enMyUmVhK2pzWnREd3hwR3ZrdkRZRlpDbjVTeklFeUFMMUhnclprV0gwNnE4WG5uL0UzY3hUSklQSmlOaktWUEpCTHgweVN0RVpyQThiU2w2OXlHNHlUN0ZmdjNkZUtWWVkzNCtUblN4Ny8vY3FWeVhHeFNoSDl5Sm9wZTc3N1UyZm5NNG9YaFZWRkdYc05aTHNMQVRlU1pZVm5QK2diZmZqeS82WFFiK25zTVFxMTVkNWlsLzZSYXR0QzgxMDRZL3lQczJ2TTlwZjJieHhOTld3YjNOQXpjMlg1dGowUC9Ob3AvZHRRTklLVThaMzVUMHd6RVdQNG9jTTU0S2xoUnFiWktBTHhLNlFhUU5McmVuNVlGaUk5blZzb2lQTWNFSThFSzFmNzJ2YVBtTE9wVHlnU1FhTUViMnVjR1FRWTFna2cxbUFKSTVNRmZGQ1h1cUJsNFcxQ3dBU21SWk5YV08ycVcwdjZKSUkvRzN6dlNPcElpd0ZYNzVudEg1U2pCR1RpZW0vZHZKL2MxVGRPNzllZFowK3o2SSs4UnE1UklsL2Q3ZmhvczQ1UFYwOFA2SnNIb0tvM1BZdlhqWU5TUkU3Z293SW9WMlJWaENKRHJuREdpMnFxOFBPQ0NxMmZ1bUIyMXBDV3ZyMExiSWhXNHl5aXBKRThHYUxyQ1hLaTIydTEyWCtoL2xEa3JDNFJ0cGN4WDF6K0g2aGQ2dW9EWVNzNUlpcXJyamY1QzF5bU5iT1hyKy95ODBPTmx5WDZoaWlKYnJWYjJRbm1PVVUzakIxZnJGMFhKZ0VESkE0Q1k4QU5GVVVDZUgzYko5WFo2YlVWL29TLzBiNzFwdC9PNUJ5ZlQ1M3VlZjI5dTI3U2NGZUpvZFBld09SRWlQN29oMTIzbE4rMzRMa0FSWS9HMXB1NzVmdUxKeFgzdDNCbVE1N3lWak04Tjd6OXc2bGc4dG1MK0R5bmhvZ0FDeDlWaHNXQ0VwRFJlNUJFUXVObVFnYmQ1V2NUN2pEV2tzMVRXZ1RsNmU5VGRObDArNU55T2Mwc1VwWEZKUHUxT2F1MzRVVVBaeXFHZm1nU3huQkVXVi9POHdDQWFNaW85VGFsb3ErODJYRjl3WlN2ckV1S0NZb0g1VmNxdUU4YUZqUGVKZlIrSU5kNjI0aUNmYllMcGduSWdVcjVLOStHWW93UkhKY0Y5V20xQjFXYXVZL0NCWXo5SzFzZWh1dVQvZ2l0dUszL2tMT29lazlCTkFFLytQTElqUmdWSUtTN08vVzhWMUVsc0RXeTI4bktKKzdiK29yYjUyajF6S2JMZE84ZW5zZUhyb1psTzdWVFhIZ1pSU2pIblh3c0c4WVZjS2MvQjRsMVljaUFTVzdtV2U2dDNhNjN1UEtQakltWFJIQ05HSTM2UlMwV1JnNENWb2xtMlpHdTMveURTTy9XeGcrY0F5WW1CV0lIM2YrYVE2cThNaTRSSjhPWWNxTi8vR3dBQS8vOXhNUC9lSmhNQUFBPT0=
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798540088"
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
      time: "2026-12-29T10:28:07Z"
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
      time: "2026-12-29T10:28:07Z"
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
      time: "2026-12-29T10:28:07Z"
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
