about: A post-renderer and common metadata are played.
setup: |
  installed_release 'values: {persistence: true}'
edit: |
  helm_release web 'values: {persistence: true}' 'commonMetadata: {labels: {team: shop}}' \
    'postRenderers: [{kustomize: {patches: [{patch: "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, $patch: delete}"}]}}]' >web.yaml
actions: { Deployment/web: update, PersistentVolumeClaim/data: delete }
expect:
  - { code: data-loss, object: PersistentVolumeClaim/data }
