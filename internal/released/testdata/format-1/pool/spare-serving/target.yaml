disks:
  calls:
    mode: "644"
    text: |
      install workers-spare-1
      tune workers-spare-1
      reboot workers-spare-1
      rejoin workers-spare-1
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
  workers-spare-1/kernel:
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
  workers-spare-1:
    annotations:
      cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
      upgrade.terraform.local/hold: '{"format":1,"pinned":true}'
      upgrade.terraform.local/member: '{"format":1,"pool":"core/workers","proven":["3839be3de4dd645f","a86ffae026bd6d87"]}'
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: workers-spare-1
      kubernetes.io/os: linux
      lab.terraform.local/pool: workers
      lab.terraform.local/spare: "true"
      telco.vmware.com/dip-update-strategy: pre-scale-rolling
objects:
- apiVersion: v1
  data:
    record.json: '{"format":1,"target":"f6667c2a3b5f33e1023dc82acf471f5e41c1b00c0bb9bca0e1850cfd9deabf0e","selector":{"lab.terraform.local/pool":"workers"},"roll":{"members":{"workers-1":"@@workers-1.uid@@","workers-2":"@@workers-2.uid@@"},"scaler":"standby","surge":{"workers-spare-1":{"uid":"@@workers-spare-1.uid@@","state":"serving","address":"@@workers-spare-1.ip@@"}}},"units":{"workers-2":{"uid":"@@workers-2.uid@@","goal":["3839be3de4dd645f","a86ffae026bd6d87"],"attempt":"63chxz3pp4","left":true,"started":{"3839be3de4dd645f":"@@workers-2.boot@@","a86ffae026bd6d87":"@@workers-2.boot@@"},"touched":true,"customised":true}},"unverified":{"the
      nodes":"7zza4wppes"}}'
  kind: ConfigMap
  metadata:
    labels:
      app.kubernetes.io/managed-by: terraform-provider-upgrade
    name: upgrade-nodepool-workers
    namespace: core
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZ4WWNYT3F1aEwvS2d6dlgyMEJTMDlsNXY2aHRxSTlyVDFpQmVUMnpwMGtSS0NHaENGQmkyZjYzZDhFRmRIMjNIUFBPNDlwWjNTejJleitkdmUzd2U4cUJTbFdMYlhJbG1wTFRlaVNxZFozZFpua1hQd2Q0b3l3RW9lcXBScWFjZDNXamJiUmZkWTF5N2kyOU02RmVhUGZtTnBONXpwUVd5b0J2N2doeEJ6bFNTWVNSbFZMSFZNdUFDRUtZbWxHc01CcVMrVUNpSUtybGxwYmZXK3BLQWE1a0I2bVdJQVFDQ0EvbjRTd3hqbmYyZFF2dEF2dHcwazloUXRBdzNaQ2xTWExGYUJRTERZc1h5bkxnaUtwMDFJMmNZSmlCVkMrd1RsWDdMdG41WEp2OVVKdHFTQkwzUHFNdFZGSnNxTkVsMjRTaGxhcVJRdENXcXJBYVVhQXdGeTEvcXg5cllXWHUraFNUTVZGQ1ZJaS9hM0NVaGQrUDNOVHQwUUdXY05YRmkzOC9nYVZYZU54bXVYQU0xZFBTZjh1OFBzY2RvZ0lQRk1icERvSjdlRnE0VHZ4VThTaXNXM0cwSnRmajBmaXkzaGd6Z0x2alN6OENYbFlWZkpvNld0ZlVhZFBGbHYyZFR6b2w5SVc4Q1l4MnJJSWQzajBRSUlZamx5Q1N2TzRWdmE3eXltTHhxTUpnYmI3R3RyZHNqcHIwSXVnTjlRV1J2eTQ4TzRKSEQxZUQ1SmVKUi9id3cyNlBkaThsL3RpWk15TDUzUW9nbGx0VDBQcFVBdTgwRHpZUTJtWFE1c1VnZTV1QW51b0JjL1N6OTdockt0NXh5MERZMzQ5dnIwN2tidWVHWWZwTUlQMk1JRzJYTy9KK0xUQTB6ZXdhY2MrdzZ1eTBlY2YvQi8wS3V5Zmt2NFhYUGFLZWVyeXdCdHVnNW41dFBCME1oN3AzVnAzSkw0OHpQb2Q0RHRzUERDOWhmZW1CLzVqZ2V6dWF1cVpCZXc0Y1dpVE5hU1BGZjYxL2RPMTY3MGREZW9raHQ0bWVrajZOMlBiekdEcUVFaW4wZE5najl2TzV5KzQxS0xBTTFkSFgvcGJaTHV2amJncW5kQWdHaGowQ2pjZDh0Qnp0dytwdVE1czk3bXFqWTZ6UnNtSjNRSWFEcGtiTXQ2SkJqdmovNE5mRWlObmpld3VoMFpvemp2OU12Q0dxNm5STFZESEtSY2VLY0l6N0t2ek92MDF0THNVendYQnp5d0NIVGNKL1BzaThCMVpueGtzdXd4MkpocVVOVldmMzZnVlE1Qnd5NkxIczdYUWlBa2tib0dNb1FiOFNRcThmYzBNSjYvQWRsZWg5MGFtbm1tR3h0QnMrbFRYeWZCakh6UjB4TUozWHNIZFc3eElYWTYyeC9wdDZNUm8xUHZISGozUnQvVTR0Q2ZzMlI0bWdmZjJFUGhrKzVUMG9heXZCOThoME8vemhlK1FCeStPa1JHSHh4NmNyQ0YxWXVDWkJORVArQmF5anArU3ZvN3N4ZGw1UkN5OGtEd2x2ZVNNRXpMb0RXa3dxN2hoalF5aXdjNjlLZlA4Ukt0WTZ0b0huaDRIeHJ3STdTR1Y2K016bkpEZExjOXp2dnZYb2lxZk10OGpSME85YzN6UDRpTDlOYUxUNi9GdHRIbXFlcjZoTjdvbkM4L0pZT3B1a2Q0dm9YRlBQc2tYQzBmT3hqRmM3ZU9hdE5HUFF6dTZIZys2VmMzaTZhYzZPeC9zV0F0SHZRLzVSclpiQXErN21odnVLelRNRmZxa0ppVlhBVThuc09OcVRiM0psUDJodHRTVWhTS3Bac2pIRWF0ZmFIcTNlM1hkdWJrSzFQZldKOU1tWTJHWThMeW9waUVzd2dpZmp4M2M0V0pzay9TY3ZoeWJiQkYxTnhWRnJlNzF3QTVKT0RBSlRHWEx1THNXVDRjYjRBWUUwVWtHamF0ckNRZTB5U3Vlbll5dEtUU2NPK0JQeXRDWG9YYUxLWFZYZ2VIKzdnamIxalQyV2xOOHMxMjJEVHI4RjIyM295L2dMU0pna0NLNEk5dng0RDZETklpaFRWYmpwRUdqdEw4Tzdwd01kZTUxTkhJeWFKaUQwSE5vNEU4TDZKRmk2Z2N4OENRTnZOWGo0dE5STlRwdG5YL0FYU3o4MklYcDBGaDRSRklSUDQ3U2lxSUpIRTBhWjUzNmNCaGx2K1Avcms3Y0lxZ29QenVsK3VpUDN5OVZqdk4xZ3ZCUGJrWGg2OTNYS2oyM0xKb2JiaG1tNURXWVppTHduVmplR2hiVnRLOFo3c2NUbkU0MmdiZGpJZFNZZVB0cCttL0taUU03OTlxUjVYL0VYanU5cDZSMzlYaVVhUXYvbmdhK005MnQ3WmpvbDJIOHE2V3VBU25rVmZPN21xUWd3dkpEampQR0U4SHlVclZVQXVCRlF0ZUFKT0hsN3NJc1FIUzR0bElXNGhrbUdBbVdxOWIzOTVhYXNiQkhLUk5BOGdXdlpiYzFoL1FyRHBISFlBb2drWGQva1JlNHBhYmdiVTdCR2lSRWlsVkxiNmxwUW50SGdid2R2N2VrZHlSQmdLdlcxWHRMNVNqR0tUaGNuWGZmanZGcm1xYTNxNzluVGJPcVAva3FzVXlJREhtMzUrZG82VmZhVlZWMEttSjBtVVFuWVAwWWpRbzZnZk1jTEZtZVhoQ0dBTG5NR0NPcXBjb1hDSnh6OVNTZVRrc3RhTUdyMTZGTm5namNacFNVVWljRk5GbGlMbFJMYmJmYkwvUS95b3dWT2NLV1VtVEx5NSt6OVFzOXZvUllTc1pJZ3NyTHRmNUNWd2tOTGVYYnh3UzkwTU1May9WQ0ZVVTJXM1hZQytVWlJwV003ME90dmloS0NnU0tId0RFaE84bGlnS3liTDlMcmpmemF5bjZDMzJoL3hoTnM2RlBJemk2UHR2cC9McTdUZGN5bG91RDArMzk1bGlJN0JDR1hMZVVHKzN3WFlBOHd1SmJKZDNwL1NTU3MzZTIwMkJBbHZGR01tNXIzWDhSMUtGNExLWHpQNlNFaXh3SUhKWDd4WndSa3RCb25vVkE0SHBEQ3Q1bVJSN3RNbGFMVGxKWkFYT0k5bkIyMDNYNWtGTS9UajFSbERvaytUUTdxYkhqUncxbEtmdCtxaFBFTWtaWVZNNnlISU53d0tpTU5LR2llWHk3MXZxS1MwdFpGUkRuRkF2TUx4SjJHVE11Sk41SDlSMFFLN3hwNENDZlRZenBuSElnRXI1TWRuRE1VSXpEZ3VBZUxUZWdiQ3BYR0h3UzJJK1M5VGxVNS9wZmNja3Q1YytNaGUxREV0b3g0UEZmQjNYRXFBQUp4ZmxwL0kyQ09wcXRpTTFTWHM2SjM5SmYxS1plczJmT1RUWjc1L0RVUG56Yk45T3huYXJhd3lCTUtPYjhXODRnUHJNcjdkbFlmSUFsQXlLMmxFdTV0L3l3MXVqT0V6bk9FeGJPTUdJMDVHZTVWQlE1Q1ZnaDZtVlR0bmJ6UnlLOVZWMDhlQWFRSEJtSTVYajNndzRwLzA2eGlKa2tiODZCK3Y3ZkFBQUEvLytjc3NhcEtoTUFBQT09
  kind: Secret
  metadata:
    labels:
      modifiedAt: "1798539974"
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
      time: "2026-12-29T10:26:13Z"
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
      time: "2026-12-29T10:26:13Z"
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
      time: "2026-12-29T10:26:13Z"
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
