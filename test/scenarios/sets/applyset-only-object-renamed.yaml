about: The set's only object is renamed, so that nothing in the files leads to the set but Git.
setup: |
  configmap old >settings.yaml
  applyset shop -f .
edit: configmap new >settings.yaml
apply: applyset shop -f .
actions: { ConfigMap/new: create, ConfigMap/old: delete }
expect:
  - { code: object-deleted, object: ConfigMap/old, file: settings.yaml, set: shop }
