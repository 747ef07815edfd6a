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
    record.json: '{"format":1,"target":"530103e15abdb7a3131edf91e4ca8a7aa80b9762a372eba8b08613a12e3833c7","selector":{"lab.terraform.local/pool":"workers"},"roll":{"members":{"workers-1":"@@workers-1.uid@@","workers-2":"@@workers-2.uid@@"},"scaler":"command","surge":{"workers-3":{"uid":"@@workers-3.uid@@","state":"serving","address":"@@workers-3.ip@@"}}},"units":{"workers-2":{"uid":"@@workers-2.uid@@","goal":["3839be3de4dd645f","a86ffae026bd6d87"],"attempt":"xu4jx6uq4f","left":true,"started":{"3839be3de4dd645f":"@@workers-2.boot@@","a86ffae026bd6d87":"@@workers-2.boot@@"},"touched":true,"customised":true}},"unverified":{"the
      nodes":"fyq5b3vgwj"}}'
  kind: ConfigMap
  metadata:
    labels:
      app.kubernetes.io/managed-by: terraform-provider-upgrade
    name: upgrade-nodepool-workers
    namespace: core
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZ4WS8zT2l1aGIvVnhqZXI5b0NsblpsNXY2Z3RxTGQxcTVZQWJtOWN5Y0pFYWdoWVVqUTRrNy85emRCUmJUZHUzZmZQa1puNU9Ua2ZEK2ZrL2hkcFNERnFxVVcyVkp0cVFsZE10WDZyaTZUbkl1L1E1d1JWdUpRdFZSRE02N2J1dEUydXMrNlpobUdaUm9YMnBkdTk4bzB0UytCMmxJSitNVU5JZVlvVHpLUk1LcGE2cGh5QVFoUkVFc3pnZ1ZXV3lvWFFCUmN0ZFJhNm50TFJUSEloYlF3eFFLRVFBRDUrOFNGTmM3NVRxWitvVjFvSHpUMUZDNEFEZHNKVlpZc1Y0QkNzZGl3ZktVc0M0b2tUMHZaeEFtS0ZVRDVCdWRjc2UrZWxjdTkxQXUxcFlJc2NXc2RhNk9pWkVlS0xzMGtESzFVaXhhRXRGU0IwNHdBZ2JscS9WbmJXaE12ZDk2bG1JcUxFcVJFMmx1NXBTNzhmdWFtYm9rTXNvYXZMRnI0L1EwcXU4YmpOTXVCWjY2ZWt2NWQ0UGM1N0JBUmVLWTJTSFVTMnNQVnduZmlwNGhGWTl1TW9UZS9Iby9FelhoZ3pnTHZqU3o4Q1hsWVZmUm82V3RmVWFkUEZsdjJkVHpvbDFJVzhDWXgycklJZDNqMFFJSVlqbHlDU3ZPNFZ2YTd5eW1MeHFNSmdiYjdHdHJkc3RJMTZFWFFHMm9MSTM1Y2VQY0VqaDZ2QjBtdm9vL3Q0UWJkSG1UZXkzMHhNdWJGY3pvVXdheVdwNkYwcUFWZWFCN2tvYlRMb1UyS1FIYzNnVDNVZ21kcForK2c2MnJlY2N2QW1GK1BiKzlPNks1bnhtRTZ6S0E5VEtBdDEzdlNQeTN3OUExc3lySFA0bFhKNlBNUDlnOTZWZXlma3Y0TkxudkZQSFY1NEEyM3djeDhXbmc2R1kvMGJzMDdFamNQczM0SCtBNGJEMHh2NGIzcGdmOVlJTHU3bW5wbUFUdE9ITnBrRGVsakZmOWEvdW5hOVY2T0JuVVNRMjhUUFNUOUwyUGJ6R0RxRUVpbjBkTmdIN2VkelRlNDFLTEFNMWRIVy9wYlpMdXZEYjhxbnRBZ0doajBDamNkOHRCenR3K3B1UTVzOTdtcWpZNnpSc21KM0FJYURwa2IwdCtKQmp2ai80TmRNa2JPR3RsZERvM1FuSGY2WmVBTlYxT2pXNkNPVXk0OFVvUm5zYS8wZGZwcmFIY3BuZ3VDbjFrRU9tNFMrUGRGNER1eVBqTllkaG5zVERRb2E2clczNmdWUTVCd3k2TEhzN1hRaUFra2JvR01vUWI4U1FxOGZjME1KNi9BZGxlaDkwYW1ubW1HeHRCczJsVFh5ZkJqSHpSNHhNSjNYc0hkVzd4SVhZNjJ4L3B0OE1SbzFQdkhIajNodC9VNHRDZnMyUjRtZ2ZmMkVQaGsrNVQwb2F5dkI5OGgwTy96aGUrUUJ5K09rUkdIeHg2Y3JDRjFZdUNaQk5FUDhTMWtIVDhsZlIzWml6TjlSQ3k4a0R3bHZlUU1FekxvRFdrd3E3QmhqUXlpd2M2OUtmUDhSQ3RmNnRvSG5oNEh4cndJN1NHVjYrT3pPQ0c3VzU3bmZQZlZvaXFmTXQ4alIwTzk4L2llK1VYNmEwU24xK1BiYVBOVTlYeURiM1JQRnA2VHdkVGRJcjFmUXVPZWZKSXZGbzZjaldPNDJzYzFLYU1maDNaMFBSNTBxNXJGMDA5NWRqYllzUmFPZWgveWpXeTNCRjUzTlRmY1YyaVlLL1JKVFVxc0FwNU9ZTWZWbW55VEtmdERiYWtwQzBWU3paQVBJL2FxZTNGMXJWK2JOMWR5eEw2M1BwazJHUXZEaE9kRk5RMWhFVWI0Zk96Z0RoZGptNlRuOE9YWVpJdW91NmtnYW5XdkIzWkl3b0ZKWUNwYnh0MjFlRHJjQURjZ2lFNHlhRnhkeTNCQW03emkyY25ZbWtMRHVRUCtwQXg5NldxM21GSjNGUmp1NzQ2d2JRMWpyelhFTjl0bDI0RERmOUYyTy9nQzNpSUNCaW1DTzdJZEQrNHpTSU1ZMm1RMVRob3dTdnZyNE03SlVPZGVSeU1uZzRZNUNEMkhCdjYwZ0I0cHBuNFFBMC9Dd0ZzOUxqNGRWYVBUMXZtSHVJdUZIN3N3SFJvTGowZ280c2RSV2tFMGdhTkpROWVwRFlkUjlqdjI3K3JFTFlJSzhyTlRxSS8rK1AxUzVUaGZKd2ovNUZRVXZ0NTlyZEp6eTZLNTRaWmhTbDZEYVNZQzM0bmxxV0ZSVGZzYTRYNDh3ZWxrRTNnN0ZFS05pYmVmcHYrbVhEYXdjNjhkVWY1SDZMWGplMHA2VjQ5SG1yYnc3Mm5nTzlQZDJnNkpmam1NZjdYVU5TQ0ZQR3ArVjVNVVJGait5SEhHZUNKWVhxcVdTZ0M4U09nYWtDUzgzQjJZQllnT3gxYktRanpEQkNQQmN0WDYvdDVTTXhiMktHVUNTTHpnTmUyMnhwQitoU0ZTRGFZQUVubjJGM21CVzJvSzN1WVVyRUZDSkZtMTlKYWFKclIzSk1qVDhYdExXa2NTQkxocVhiMjNWSTVpbklMRDBYbjNkdlJmMHpTOVhYMmVOYzJxUHZJcXNVeUlkSG0zNTJmUjBxNjBhK01tcUM0VGpDNlQ2Q1JXUHc1R0ZUbUI4eHdzV1o1ZUVJWUF1Y3dZSTZxbHl2c0R6cmw2NGs2bnBSYTA0TlZ0YUpNbkFyY1pKYVhrU1FGTmxwZ0wxVkxiN2ZZTC9ZOHlZMFdPc0tVVTJmTHk1MkQ5UW85M0VFdkpHRWxRZWJuV1grZ3FvYUdsZlB1WW54ZDZ1QzlaTDFSUlpLOVZ5bDRvenpDcWFIenZhdldpS0NrUUtINEFFQk8rcHlnS3lMTDlMcm5lVEsrbDZDLzBoZjZqTjgxK1B2WGdhUHBzeC9QcjVqWk55MWd1RGthMzk1dGpJYktERzNMZFVyNW9oM2NCOGdpTGJ4VjF4L2NUVDg2dWJLZk9nQ3pqaldUYzFyei93cWxEOFZoSzUzOUlDUmM1RURncTk0czVJeVNoMFR3TGdjRDFoaFM4ellvODJtV3NKcDJrc2dyTXdkdUQ3cWJwOGlHbmRweGFvaWkxUy9KcGRsSmp4NDhheWxMMi9WUW5pR1dNc0tpY1pUa0c0WUJSNldsQ1JWTjl1K2I2aWt0TFdSVVE1eFFMekM4U2Roa3pMbVM4ait5N1FLendwaEVIK1d4aVRPZVVBNUh3WmJJTHh3ekZPQ3dJN3RGeUE4b21jeFdEVHh6N1ViSStEOVU1LzFkY2NrdjVNMk5oKzVDRWRneDQvTmVCSFRFcVFFSnhmdXAvbzZDT1lpdGdzNVNYYzl5MzlCZTF5ZGZzbVhPUnpkNDVQTFVOMy9iTmRHeW5xdll3Q0JPS09mK1dNNGpQNUVwNU5oWWZ3cElCRVZ2S3BkeGJmbGhyZE9jSkhlY0pDMmNZTVJyeXMxd3FpaHdFckJEMXNpbGJ1L2tma2Q2cXpoMDhBMGhPRE1SeXZQcy9oNVIvcDFqRVRJSTM1MEI5LzI4QUFBRC8vd0JjWUlvcEV3QUE=
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798539773"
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
      time: "2026-12-29T10:22:52Z"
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
      time: "2026-12-29T10:22:52Z"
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
      time: "2026-12-29T10:22:52Z"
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
