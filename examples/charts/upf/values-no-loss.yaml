# One replica serves while another moves, and a new pod counts only once it answers.
replicas: 2
podDisruptionBudget:
  maxUnavailable: 1
readinessProbe:
  enabled: true

# For new connections: SIGTERM waits until the Service has stopped sending any.
preStopSeconds: 5

# For kept-alive connections: after SIGTERM, the server keeps serving and
# answers "Connection: close". Then it finishes what is in flight, and exits.
image:
  repository: lab.invalid/server
args: [-linger=5s, -close-connections, -graceful]

# Longer than the pause, the lingering and the slowest request together.
terminationGracePeriodSeconds: 30
