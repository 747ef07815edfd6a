disks:
  workers-1/kernel:
    mode: "644"
    text: |
      1
  workers-2/kernel:
    mode: "644"
    text: |
      1
nodes:
  workers-1:
    annotations:
      cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
      upgrade.terraform.local/hold: '{"format":1,"pinned":true,"scale_down_before":"false"}'
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","label_before":"in-place","proven":["4b7a9dae55aab982"]}'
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
objects:
- apiVersion: v1
  data:
    record.json: '{"format":1,"target":"530103e15abdb7a3131edf91e4ca8a7aa80b9762a372eba8b08613a12e3833c7","selector":{"lab.terraform.local/pool":"workers"},"roll":{"members":{"workers-1":"@@workers-1.uid@@","workers-2":"@@workers-2.uid@@"},"scaler":"command","awaited":1},"unverified":{"the
      nodes":"wxoxmrg5so"}}'
  kind: ConfigMap
  metadata:
    labels:
      app.kubernetes.io/managed-by: terraform-provider-upgrade
    name: upgrade-nodepool-workers
    namespace: core
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZ4WWNYT2l5QkwvS2hUdlgwMEFGemRTZFgrb2lXZzJNU3RHUUM1WFZ6UERDTVJoaG1JR0RXN2x1NzhhVkVTVHZiMTc5NmlrU250NmVycC8zZjNyd1I4cUJTbFdMYlhJVm1wTFRlaUtxZFlQZFpYa1hQd1o0b3l3RW9lcXBScWEwVzNyUnR2b1BldWFaWmlXOGVYSzdIWjdYN3BhNXlaUVd5b0IvM0JEaURuS2swd2tqS3FXT3FGY0FFSVV4TktNWUlIVmxzb0ZFQVZYTGJXMit0NVNVUXh5SVQxTXNRQWhFRUIrUGd0aGczTyt0NmxmYVZmYWg1UDZDaGVBaHUyRUtpdVdLMENoV0d4WnZsWldCVVZTcDZWczR3VEZDcUI4aTNPdTJIZlB5dlhCNnBYYVVrR1d1UFVaRzZPU1pDZUpMdDBrREsxVml4YUV0RlNCMDR3QWdibHEvVjc3V2d1djk5R2xtSXFyRXFSRStsdUZwUzc5UWVhbWJva01zb0d2TEZyNmd5MHFlOGJqTE11Qlo2NmZrc0ZkNEE4NDdCQVJlS1kyVEhVUzJxUDEwbmZpcDRoRkU5dU1vYmZvVHNiaTYyUm96Z1B2alN6OUtYbFlWL0pvNVd2ZlVHZEFsanYyYlRJY2xOSVc4S1l4MnJFSWQzajBRSUlZamwyQ1N2TzBWZzU2cXhtTEp1TXBnYmI3R3RxOXNqcHIySStnTjlLV1J2eTQ5TzRKSEQ5MmgwbS9ray9zMFJiZEhtM2V5MzB4TWhiRmN6b1N3YnkycDZGMHBBVmVhQjd0b2JUSG9VMktRSGUzZ1QzU2dtZnBaLzk0MXBkRnh5MERZOUdkM042ZHlWM1BqTU4wbEVGN2xFQmJydmRsZkZyZzZWdll0R05mNEZYWkdQQVAvZy83RmZaUHllQXJMdnZGSW5WNTRJMTJ3ZHg4V25vNm1ZejFYcTA3Rmw4ZjVvTU84QjAyR1pyZTBudlRBLyt4UUhadlBmUE1BbmFjT0xUSkJ0TEhDdi9hL3ZsYTkyQkhnenFKb2JlTkhwTEJ6Y1EyTTVnNkJOSlo5RFE4NExiMytTc3V0U2p3elBYSmw4RU8yZTVySTY1S0p6U0lCb2I5d2sxSFBQVGMzVU5xYmdMYmZhNXFvK05zVUhKbXQ0Q0dReGFHakhlcXdjN2svK0NYeE1qWklMdkhvUkdhaTg2Z0RMelJlbWIwQ3RSeHlxVkhpdkFDKytxOHptQUQ3UjdGQzBId000dEF4MDBDLzc0SWZFZldad2JMSG9PZHFRWmxUZFhuTjJyRkVDVGNzZWp4WWkwMFlnS0pXeUJqcEFGL21nTHZVRE9qNlN1dzNYWG92WkdaWjVxaE1US2JQdFYxTXZyWUJ3MGRzZlNkVjNEM0ZpOVRsNlBkcVg0Yk9qRWE5Lyt5UjgvMGJUME83U2w3dGtkSjRMMDlCRDdaUFNVREtPdnJ3WGNJOUFkODZUdmt3WXRqWk1UaHFRZW5HMGlkR0hnbVFmUUR2b1dzNDZka29DTjdlWEVlRVVzdkpFOUpQN25naEF4Nkl4ck1LMjdZSUlOb3NITnZ5ancvMFNxV3V2YUJwOGVCc1NoQ2UwVGwrdVFDSjJUM3lzdWM3LysxcU1xbnpQZlkwVkQvRXQrTHVNaGdnK2lzTzdtTnRrOVZ6emYweHZkazZUa1pUTjBkMGdjbE5PN0pKL2xpNGRqWk9vYXJmVnlUTmdaeGFFZmR5YkJYMVN5ZWZhcXo5OEdPdFhEYy81QnZaTHNsOEhycmhlRytRc05jbzA5cVVuSVY4SFFDTzY3VzFKdk8yRzlxUzAxWktKSnFobndjc2ZxVnBuZDdOeDNqcGhlbzc2MVBwazNHd2pEaGVWRk5RMWlFRWI0Y083akR4Y1FtNlNWOU9UYlpJZXB1SzRwYTMrdUJIWkp3YUJLWXlwWng5eTJlanJiQURRaWkwd3dhWDdvU0RtaVRWencvRzFzemFEaDN3SitXb1M5RDdSVXo2cTREdy8yM0kyeFgwOWhyVGZITmR0azE2UEJ2dE4yZXZvQzNqSUJCaXVDTzdDYkQrd3pTSUlZMldVK1NCbzNTd1NhNGN6TFV1ZGZSMk1tZ1lRNUR6NkdCUHl1Z1I0cVpIOFRBa3pUd1ZvK0xUMGZWK0x4MS9nSjNzZlJqRjZZalkra1JTVVg4TkVvcmlpWndQRzJjZGU3RGNaVDlHLy8zZGVJV1FVWDUyVG5WUjcvOSsxTGxPTjhrQ1AvaVZoUyszbjJyMG5QTG9vWGhsbUZLWG9OWkpnTGZpZVd0WVZsTis1cmhmajdCNlhRYmVIc1dRbzJKZDVpbWY2ZGN0ckJ6cjUxWS9tZnN0ZGQ3U3ZwZkhrOHliZW5mMDhCM1p2dTFQUlA5WXhqL2FLa2JRQXA1MWZ5aEppbUlzUHlRNDR6eFJMQzhWQzJWQUhpVjBBMGdTWGk5dnpBTEVCMnZyWlNGZUk0SlJvTGxxdlhqdmFWbUxPeFR5Z1NRZk1GcjJXM05JWU9LUStReG1BSkk1TjFmNUFWdXFTbDRXMUN3QVFtUll0WFNXMnFhMFA1SklHL0g3eTNwSFVrUTRLcjE1YjJsY2hUakZCeXZ6dnR2cC9nMVRkUGIxZCt6cGxuVm4zeVZXQ1ZFaHJ6ZjgydTBUTzJtVXhXZGloaGRKZEVaV0Q5SG80Sk80RHdISzVhblY0UWhRSzR6eG9ocXFmSUZBdWRjUFl1bjAxSUxXdkRxZFdpYkp3SzNHU1dsMUVrQlRWYVlDOVZTMiszMkMvMlBNbWRGanJDbEZObnErdGRzL1VKUEx5R1drakdTb1BKNm83L1FkVUpEUy9uK01VRXY5UGpDWkwxUVJaSE5WaDMyUW5tR1VTWGpoMUNyTDRxU0FvSGlCd0F4NFFlSm9vQXNPK3lTNjgzOFdvcitRbC9vWDBiVGJPanpDRTZ1ei9jNi85emRwbXNaeThYUjZmWmhjeXhFZGd4RHJsdktqWGI4TGtBZVlmRzlrdTcxZmhISnhUdmJlVEFneTNnakdiZTE3dDhJNmxnOGx0TDVIMUxDUlE0RWpzckRZczRJU1dpMHlFSWdjTDBoQlcveklvLzJHYXRGWjZtc2dEbEdlenk3NmJwOHlMa2Y1NTRvU2gyU2ZKcWQxTmp4czRheWxFTS8xUWxpR1NNc0t1ZFpqa0U0WkZSR21sRFJQTDVkYTMzRHBhV3NDNGh6aWdYbVZ3bTdqaGtYRXUrVCtoNklOZDQyY0pEUE5zWjBRVGtRQ1Y4bGV6am1LTVpoUVhDZmxsdFFOcFVyREQ0SjdHZkoraHlxUy8xdnVPU1c4bnZHd3ZZeENlMFk4UGlQb3pwaVZJQ0U0dnc4L2taQm5jeFd4R1lwTDVmRWIra3ZhbE92MlRPWEpwdTljM3hxSDc0Zm11blVUbFh0WVJBbUZIUCtQV2NRWDlpVjltd3NQc0NTQVJGYnlyWGNXMzVZYTNUbm1Sem5DUXZuR0RFYThvdGNLb3FjQkt3UTliSXBXN3Y1STVIZXFpNGVQQU5Jamd6RWNyei9RWWVVZjZaWXhFeVNOK2RBZmY5dkFBQUEvLzkweVZDd0toTUFBQT09
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798539925"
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
      time: "2026-12-29T10:25:24Z"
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
      time: "2026-12-29T10:25:24Z"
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
      time: "2026-12-29T10:25:24Z"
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
