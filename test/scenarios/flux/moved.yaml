about: A move between Kustomizations is a race, unless the old one depends on the new one.
setup: |
  for name in old new waiting; do configmap "$name" | put "$name/own.yaml"; done
  claim raced >old/raced.yaml; claim safe >waiting/safe.yaml
  flux_deploy new new; flux_deploy old old; flux_deploy waiting waiting 'dependsOn: [{name: new}]'
edit: mv old/raced.yaml waiting/safe.yaml new
apply: flux_sync old; flux_sync new
check: old waiting
actions: { PersistentVolumeClaim/raced: delete }
expect:
  - { code: data-loss, object: PersistentVolumeClaim/raced, says: 'unless it happens to be applied first' }
