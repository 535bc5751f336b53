# Sync keeps running, so that Prometheus can see each repo's age.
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
          args: [sync, --config=/etc/tine/repos/tine.yaml, --interval=5m, "--metrics-listen=:7702"]
          ports: [{name: metrics, containerPort: 7702}]
          livenessProbe: {httpGet: {path: /healthz, port: metrics}, timeoutSeconds: 5, failureThreshold: 6}
          resources: {requests: {cpu: "2", memory: 3Gi}}
          volumeMounts:
            - {name: home, mountPath: /var/lib/tine}
            - {name: repos, mountPath: /etc/tine/repos, readOnly: true}
      volumes:
        - {name: home, persistentVolumeClaim: {claimName: sync}}
        - {name: repos, configMap: {name: tine-repos}}
---
# The git mirror and the cache of the store. Losing it costs only time.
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
