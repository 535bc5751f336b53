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
          # These lead git to the files of the secret tine-git. The helper only reads, since the volume is read-only.
          env:
            - {name: GIT_SSH_COMMAND, value: ssh -o IdentityFile=/etc/tine/git/identity -o GlobalKnownHostsFile=/etc/tine/git/known_hosts}
            - {name: GIT_CONFIG_COUNT, value: "1"}
            - {name: GIT_CONFIG_KEY_0, value: credential.helper}
            - {name: GIT_CONFIG_VALUE_0, value: '!f() { test "$1" != get || git credential-store --file=/etc/tine/git/credentials get; }; f'}
          ports: [{name: metrics, containerPort: 7702}]
          livenessProbe: {httpGet: {path: /healthz, port: metrics}, timeoutSeconds: 5, failureThreshold: 6}
          resources: {requests: {cpu: "2", memory: 3Gi}}
          volumeMounts:
            - {name: home, mountPath: /var/lib/tine}
            - {name: repos, mountPath: /etc/tine/repos, readOnly: true}
            - {name: cluster, mountPath: /etc/tine/cluster, readOnly: true}
            - {name: git, mountPath: /etc/tine/git, readOnly: true}
      volumes:
        - {name: home, persistentVolumeClaim: {claimName: sync}}
        - {name: repos, configMap: {name: tine-repos}}
        - {name: cluster, secret: {secretName: tine-cluster}}
        - {name: git, secret: {secretName: tine-git, optional: true, defaultMode: 0440}}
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
