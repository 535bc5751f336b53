apiVersion: apps/v1
kind: Deployment
metadata: {name: router}
spec:
  replicas: 2
  selector:
    matchLabels: &labels {app.kubernetes.io/component: router}
  template:
    metadata: {labels: *labels}
    spec:
      containers:
        - name: tine
          image: tine
          args:
            - router
            - --name=$(POD_NAME)
            - --listen=:7700
            - --metrics-listen=:7702
            - --gossip=:7946
            - --advertise=$(POD_IP)
            - --join=gossip:7946
            - --secret-file=/etc/tine/cluster/secret
            - --tokens=/etc/tine/tokens/tokens.yaml
          ports:
            - {name: http, containerPort: 7700}
            - {name: metrics, containerPort: 7702}
          # A new router waits until every slice is served. Later it stays in service even if slices are missing,
          # so that it can give partial answers and report metrics.
          startupProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 2, failureThreshold: 900}
          readinessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5, failureThreshold: 6}
          # The service needs a moment to stop sending requests here.
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          resources: {requests: {cpu: 500m, memory: 4Gi}}
          volumeMounts:
            - {name: cluster, mountPath: /etc/tine/cluster, readOnly: true}
            - {name: tokens, mountPath: /etc/tine/tokens, readOnly: true}
      volumes:
        - {name: cluster, secret: {secretName: tine-cluster}}
        - {name: tokens, secret: {secretName: tine-tokens}}
---
apiVersion: v1
kind: Service
metadata: {name: router}
spec:
  selector: {app.kubernetes.io/component: router}
  ports:
    - {name: http, port: 7700}
    - {name: metrics, port: 7702}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: router}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app.kubernetes.io/component: router}}
