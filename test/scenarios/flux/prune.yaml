about: What a kustomization no longer lists is pruned unless it is exempt, even where its file stays.
setup: |
  claim data | put app/claim.yaml; configmap stays >app/stays.yaml
  configmap spared | annotated 'kustomize.toolkit.fluxcd.io/prune: disabled' >app/spared.yaml
  printf 'resources:\n- claim.yaml\n- spared.yaml\n- stays.yaml\n' >app/kustomization.yaml
  flux_deploy app app
edit: sed -i '/claim\|spared/d' app/kustomization.yaml; rm app/spared.yaml
apply: flux_sync app
actions: { PersistentVolumeClaim/data: delete, ConfigMap/spared: leave }
expect:
  - { code: object-left-behind, object: ConfigMap/spared, says: 'prune: disabled' }
  - { code: data-loss, object: PersistentVolumeClaim/data, at: resources, says: 'On merge, Flux will delete' }
