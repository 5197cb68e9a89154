about: An overlay moves to another namespace. Its old objects are of a set that is no longer applied.
setup: |
  claim data >data.yaml
  printf 'namespace: %s\nresources: [data.yaml]\n' $NS >kustomization.yaml
  applyset shop -k .
  kubectl create namespace $NS-new
edit: sed -i "s/$NS/$NS-new/" kustomization.yaml
apply: NS=$NS-new applyset shop -k .
actions: { PersistentVolumeClaim/data: create }
expect: []
note: another namespace
