about: A new prefix in a child's declaration, as its parent patches it, replaces every member.
setup: |
  git_source; configmap settings | put app/settings.yaml
  kustomization app app | put root/app.yaml
  flux_deploy root root; flux_sync app
edit: |
  kustomization root root "patches: [{target: {name: app}, patch: '- {op: add, path: /spec/namePrefix, value: eu-}'}]" >cluster/root.yaml
check: cluster/root.yaml
apply: flux_apply root; flux_sync app
actions: { ConfigMap/settings: delete, ConfigMap/eu-settings: create }
expect:
  - { code: object-deleted, object: ConfigMap/settings, set: app }
