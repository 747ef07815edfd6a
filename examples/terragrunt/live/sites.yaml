edge-1:
  kubernetes: { config_path: ~/.kube/config, config_context: edge-1 }
  <<: &fleet
    node_selector: { example.com/pool: workers }
    node_access: { pod: { namespace: kube-system, image: "busybox:1.37" } }
    requirements: { system_updates: { revision: "2026-12" } }
    upf_version: "2"
  waves: [{ name: canary, size: 1 }]
  pause_after: canary
  # approved: the ID that the plan prints
edge-2:
  kubernetes: { config_path: ~/.kube/config, config_context: edge-2 }
  <<: *fleet
edge-3:
  kubernetes: { config_path: ~/.kube/config, config_context: edge-3 }
  <<: *fleet
