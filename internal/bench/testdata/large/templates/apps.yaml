{{- range $i := until (int .Values.apps) }}
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: app{{ $i }} }
spec:
  replicas: 0
  selector: { matchLabels: { app: app{{ $i }} } }
  template:
    metadata: { labels: { app: app{{ $i }} } }
    spec:
      serviceAccountName: app{{ $i }}
      containers:
        - name: main
          image: lab.invalid/app{{ $i }}:{{ $.Values.image.tag }}
          ports: [{ name: http, containerPort: 8080 }]
          readinessProbe: { httpGet: { path: /ready, port: http } }
          resources: { requests: { cpu: 100m, memory: 128Mi } }
          env:
            {{- range until 20 }}
            - { name: SETTING_{{ . }}, value: a value of ordinary length }
            {{- end }}
---
apiVersion: v1
kind: Service
metadata: { name: app{{ $i }} }
spec: { clusterIP: None, selector: { app: app{{ $i }} }, ports: [{ port: 80, targetPort: http }] }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: app{{ $i }} }
data: { settings: {{ repeat 100 "a value of ordinary length, " | quote }} }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: app{{ $i }} }
{{- end }}
