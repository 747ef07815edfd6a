replicas: 4

image:
  repository: lab.invalid/upf
  tag: "1"

nodeSelector: {}
podAnnotations: {}

podDisruptionBudget:
  enabled: true
  maxUnavailable: 1
  # When set, this takes the place of maxUnavailable.
  minAvailable: null
