# docs/operations.md says which secrets to create first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tine
labels:
  - pairs: {app.kubernetes.io/name: tine}
    includeSelectors: true
resources: [account.yaml, shards.yaml, routers.yaml, sync.yaml, network.yaml]
images:
  - {name: tine, newName: registry.example.com/tine, newTag: latest}
configMapGenerator:
  - name: tine-settings
    # Add AWS_ENDPOINT_URL for your own S3 server, and AWS_REGION if the bucket is not in the cluster's region.
    literals:
      - TINE_STORE=s3://tine/store
      - TINE_LOG_FORMAT=json
      # Without the secret tine-s3, use the service account's role, but never the node's.
      - TINE_S3_INSTANCE_ROLE=true
      - AWS_EC2_METADATA_DISABLED=true
  - name: tine-repos
    files: [tine.yaml]
patches:
  - {path: pod.yaml, target: {kind: Deployment|StatefulSet}}
