# The pods' identity. To use it for S3, bind a role to it: on EKS with Pod Identity, or with the annotation
# eks.amazonaws.com/role-arn. The platform adds its own token, so Kubernetes's is not mounted.
apiVersion: v1
kind: ServiceAccount
metadata: {name: tine}
automountServiceAccountToken: false
