about: A file is deleted from a folder that kubectl prunes, and a workload still mounts what it declared.
setup: |
  deployment web data | put app/web.yaml
  claim data >app/data.yaml
  configmap settings >app/settings.yaml
  applyset shop -f app
edit: rm app/data.yaml
apply: applyset shop -f app --wait=false
actions: { PersistentVolumeClaim/data: delete }
expect:
  - { code: data-loss, object: PersistentVolumeClaim/data, file: app/web.yaml, says: Deployment web, set: shop }
