about: A new prefix renames all of an overlay's objects. It is not taken for an overlay that was never deployed.
setup: |
  claim data | put base/data.yaml
  echo 'resources: [data.yaml]' >base/kustomization.yaml
  printf 'namePrefix: prod-\nresources: [../base]\n' | put prod/kustomization.yaml
  applyset shop -k prod
  configmap other | put other/other.yaml
  kubectl apply --server-side -f other
edit: sed -i s/prod-/live-/ prod/kustomization.yaml
apply: applyset shop -k prod --wait=false
actions: { PersistentVolumeClaim/live-data: create, PersistentVolumeClaim/prod-data: delete }
expect:
  - { code: data-loss, object: PersistentVolumeClaim/prod-data }
