# docs/operations.md says which secrets to create first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tine
labels:
  - pairs: {app.kubernetes.io/name: tine}
    includeSelectors: true
resources: [shards.yaml, routers.yaml, sync.yaml, gc.yaml, network.yaml]
images:
  - {name: tine, newName: registry.example.com/tine, newTag: latest}
configMapGenerator:
  - name: tine-settings
    literals: [TINE_STORE=s3://tine/store, TINE_LOG_FORMAT=json, AWS_REGION=us-east-1]
  - name: tine-repos
    files: [tine.yaml]
patches:
  - {path: pod.yaml, target: {kind: Deployment|StatefulSet}}
