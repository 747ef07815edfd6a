# Each of these leads the API server off loopback. Apply them only in a sealed network.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Service, metadata: {name: admission}, spec: {clusterIP: 10.96.0.11, ports: [{port: 443}]}}
  - {apiVersion: v1, kind: Service, metadata: {name: conversion}, spec: {clusterIP: 10.96.0.12, ports: [{port: 443}]}}
  - {apiVersion: v1, kind: Service, metadata: {name: aggregated}, spec: {clusterIP: 10.96.0.13, ports: [{port: 443}]}}
  - {apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: aliased.invalid}}
  - {apiVersion: v1, kind: Endpoints, metadata: {name: aggregated}, subsets: [{addresses: [{ip: 192.0.2.13}], ports: [{port: 443}]}]}
  - apiVersion: v1
    kind: Node
    metadata: {name: proxied}
    status: {addresses: [{type: Hostname, address: hostnamed.invalid}, {type: InternalIP, address: 192.0.2.21}]}
  - {apiVersion: v1, kind: Node, metadata: {name: logs}, status: {addresses: [{type: InternalIP, address: 192.0.2.22}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: exec}, status: {addresses: [{type: InternalIP, address: 192.0.2.23}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: misnamed}, status: {addresses: [{type: InternalIP, address: misnamed.invalid}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: logs}, spec: {nodeName: logs, containers: [{name: app, image: app}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: exec}, spec: {nodeName: exec, containers: [{name: app, image: app}]}}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: targets}
    webhooks:
      - &hook
        name: service.lab.invalid
        matchConditions: [{name: only, expression: request.name == 'service'}]
        clientConfig: {service: {namespace: default, name: admission}}
        admissionReviewVersions: [v1]
        sideEffects: None
        rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
      - <<: *hook
        name: alias.lab.invalid
        matchConditions: [{name: only, expression: request.name == 'alias'}]
        clientConfig: {service: {namespace: default, name: alias}}
      - <<: *hook
        name: address.lab.invalid
        matchConditions: [{name: only, expression: request.name == 'address'}]
        clientConfig: {url: "https://192.0.2.14/"}
      - <<: *hook
        name: name.lab.invalid
        matchConditions: [{name: only, expression: request.name == 'name'}]
        clientConfig: {url: "https://webhook.invalid/"}
      - <<: *hook
        name: loopback.lab.invalid
        matchConditions: [{name: only, expression: request.name == 'loopback'}]
        clientConfig: {url: "https://127.0.0.1:8443/", caBundle: $CA}
      - <<: *hook
        name: localhost.lab.invalid
        matchConditions: [{name: only, expression: request.name == 'localhost'}]
        clientConfig: {url: "https://localhost:8443/", caBundle: $CA}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.lab.invalid}
    spec:
      group: lab.invalid
      scope: Cluster
      names: {kind: Widget, plural: widgets}
      versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
        - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
      conversion:
        strategy: Webhook
        webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: conversion}}}
  - apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    metadata: {name: v1.aggregated.invalid}
    spec:
      group: aggregated.invalid
      version: v1
      groupPriorityMinimum: 100
      versionPriority: 100
      insecureSkipTLSVerify: true
      service: {namespace: default, name: aggregated}
