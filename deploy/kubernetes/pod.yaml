# What the pods of shards, routers and sync have in common. The kind and the name are placeholders.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      serviceAccountName: tine
      automountServiceAccountToken: false
      # A service's name must not turn into a TINE_ variable.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 150
      securityContext: {runAsNonRoot: true, fsGroup: 7700, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: tine
          envFrom:
            - configMapRef: {name: tine-settings}
            - secretRef: {name: tine-s3, optional: true}
          env:
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
