about: A child that is pruned takes its members along, which a check of one of them says.
setup: |
  git_source; claim data | put db/claim.yaml; configmap settings >db/settings.yaml
  kustomization db db | put root/db.yaml; configmap other >root/other.yaml
  flux_deploy root root; flux_sync db
edit: rm root/db.yaml
check: db/claim.yaml
actions: { Kustomization/db: delete, PersistentVolumeClaim/data: delete, ConfigMap/settings: delete }
expect:
  - { code: data-loss, object: PersistentVolumeClaim/data, says: 'It goes with the Kustomization' }
  - { code: object-deleted, object: Kustomization/db, says: 'goes too: PersistentVolumeClaim (1) and ConfigMap (1)' }
