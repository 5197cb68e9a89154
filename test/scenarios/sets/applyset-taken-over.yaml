about: Another set, whose files are elsewhere, has taken an object over.
setup: |
  configmap a >a.yaml; configmap shared >shared.yaml
  applyset shop -f .
  { configmap shared; echo ---; configmap b; } | applyset other -f -
apply: applyset shop -f .
actions: {}
expect:
  - { code: claimed-twice, object: ConfigMap/shared, file: shared.yaml, at: 'name:', says: other, set: shop }
