apiVersion: apps/v1
kind: StatefulSet
metadata: {name: shard}
spec:
  serviceName: gossip
  replicas: 3
  podManagementPolicy: Parallel
  minReadySeconds: 10
  selector:
    matchLabels: &labels {app.kubernetes.io/component: shard}
  template:
    metadata: {labels: *labels}
    spec:
      topologySpreadConstraints:
        - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: *labels}}
      containers:
        - name: tine
          image: tine
          args:
            - shard
            - --name=$(POD_NAME)
            - --data=/var/lib/tine/slices
            - --listen=:7701
            - --metrics-listen=:7702
            - --gossip=:7946
            - --advertise=$(POD_IP)
            - --join=gossip:7946
            - --secret-file=/etc/tine/cluster/secret
            - --drain-timeout=2m
          ports:
            - {name: calls, containerPort: 7701}
            - {name: metrics, containerPort: 7702}
          readinessProbe: {httpGet: {path: /readyz, port: calls}, periodSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: calls}, timeoutSeconds: 5, failureThreshold: 6}
          # Most of this is page cache for the slices.
          resources: {requests: {cpu: "2", memory: 4Gi}}
          volumeMounts:
            - {name: data, mountPath: /var/lib/tine}
            - {name: cluster, mountPath: /etc/tine/cluster, readOnly: true}
      volumes:
        - {name: cluster, secret: {secretName: tine-cluster}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}
---
# The seeds: every shard's address, ready or not, since a shard must join before it can be ready.
apiVersion: v1
kind: Service
metadata: {name: gossip}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: shard}
  ports:
    - {name: gossip-tcp, port: 7946, protocol: TCP}
    - {name: gossip-udp, port: 7946, protocol: UDP}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: shard}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app.kubernetes.io/component: shard}}
