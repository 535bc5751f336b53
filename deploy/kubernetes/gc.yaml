apiVersion: batch/v1
kind: CronJob
metadata: {name: gc}
spec:
  schedule: "17 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext: {runAsNonRoot: true, fsGroup: 7700, seccompProfile: {type: RuntimeDefault}}
          containers:
            - name: tine
              image: tine
              args: [gc]
              envFrom:
                - configMapRef: {name: tine-settings}
                - secretRef: {name: tine-s3}
              securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
              resources: {requests: {cpu: 100m, memory: 256Mi}}
              volumeMounts: [{name: home, mountPath: /var/lib/tine}]
          volumes: [{name: home, emptyDir: {}}]
