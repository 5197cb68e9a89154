about: A Kustomization that leaves its own folder takes everything along.
setup: |
  claim data | put cluster/claim.yaml
  flux_deploy root cluster
edit: rm cluster/root.yaml; configmap other >cluster/claim.yaml
actions: { Kustomization/root: delete, PersistentVolumeClaim/data: delete, ConfigMap/other: create }
expect:
  - { code: object-deleted, object: Kustomization/root }
  - { code: data-loss, object: PersistentVolumeClaim/data }
