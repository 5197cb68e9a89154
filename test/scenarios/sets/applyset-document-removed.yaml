about: A document is removed from a file, and the change is already committed.
setup: |
  { configmap settings; echo ---; deployment web; echo ---; configmap flags; } >all.yaml
  applyset shop -f .
edit: |
  { configmap settings; echo ---; configmap flags; } >all.yaml
  commit
apply: applyset shop -f .
actions: { Deployment/web: delete }
expect:
  - { code: object-deleted, object: Deployment/web, file: all.yaml, says: ReplicaSet, set: shop }
