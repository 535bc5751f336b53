# Sync keeps running, so that Prometheus can see each repo's age, and so that it can answer for history.
apiVersion: apps/v1
kind: Deployment
metadata: {name: sync}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: &labels {app.kubernetes.io/component: sync}
  template:
    metadata: {labels: *labels}
    spec:
      containers:
        - name: tine
          image: tine
          args:
            - sync
            - --config=/etc/tine/repos/tine.yaml
            - --interval=5m
            - --metrics-listen=:7702
            - --history-listen=:7701
            - --name=$(POD_NAME)
            - --gossip=:7946
            - --advertise=$(POD_IP)
            - --join=gossip:7946
            - --secret-file=/etc/tine/cluster/secret
          ports: [{name: metrics, containerPort: 7702}]
          livenessProbe: {httpGet: {path: /healthz, port: metrics}, timeoutSeconds: 5, failureThreshold: 6}
          resources: {requests: {cpu: "2", memory: 3Gi}}
          volumeMounts:
            - {name: home, mountPath: /var/lib/tine}
            - {name: repos, mountPath: /etc/tine/repos, readOnly: true}
            - {name: cluster, mountPath: /etc/tine/cluster, readOnly: true}
      volumes:
        - {name: home, persistentVolumeClaim: {claimName: sync}}
        - {name: repos, configMap: {name: tine-repos}}
        - {name: cluster, secret: {secretName: tine-cluster}}
---
# The git mirror, the kept blames and the cache of the store. Losing it costs only time.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: sync}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
---
apiVersion: v1
kind: Service
metadata: {name: sync}
spec:
  selector: {app.kubernetes.io/component: sync}
  ports: [{name: metrics, port: 7702}]
