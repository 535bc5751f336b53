apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: tine}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: tine}
  policyTypes: [Ingress]
  ingress:
    # Anyone may connect to a router, which checks tokens.
    - ports: [{port: 7700}]
    # Calls to shards and to sync, and gossip, stay among Tine's own pods.
    - from:
        - podSelector: {matchLabels: {app.kubernetes.io/name: tine}}
      ports: [{port: 7701}, {port: 7946}, {port: 7946, protocol: UDP}]
    # Metrics and profiles are for Prometheus's namespace.
    - from:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
      ports: [{port: 7702}]
