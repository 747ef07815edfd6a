replicas: 4

image:
  repository: lab.invalid/upf
  tag: "1"

# How a pod starts and stops. With values-no-loss.yaml, a roll loses no request.
args: []
readinessProbe:
  enabled: true
preStopSeconds: null
terminationGracePeriodSeconds: null

nodeSelector: {}
podAnnotations: {}

podDisruptionBudget:
  enabled: true
  maxUnavailable: 1
  # When set, this takes the place of maxUnavailable.
  minAvailable: null
