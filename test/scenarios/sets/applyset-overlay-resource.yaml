about: A file is dropped from a kustomization's resources, and stays on disk.
setup: |
  deployment web | put base/web.yaml; claim data >base/data.yaml
  echo 'resources: [web.yaml, data.yaml]' >base/kustomization.yaml
  printf 'namePrefix: prod-\nresources: [../base]\n' | put prod/kustomization.yaml
  applyset shop -k prod
edit: "echo 'resources: [web.yaml]' >base/kustomization.yaml"
apply: applyset shop -k prod --wait=false
actions: { PersistentVolumeClaim/prod-data: delete }
expect:
  - { code: data-loss, object: PersistentVolumeClaim/prod-data, file: base/kustomization.yaml, at: 'resources:' }
