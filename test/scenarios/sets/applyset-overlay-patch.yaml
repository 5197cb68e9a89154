about: An overlay deletes an object by a patch. The base, which still has it, is not taken for deployed.
setup: |
  deployment web | put base/web.yaml; configmap settings >base/settings.yaml
  echo 'resources: [web.yaml, settings.yaml]' >base/kustomization.yaml
  echo 'resources: [../base]' | put prod/kustomization.yaml
  applyset shop -k prod
edit: |
  printf '$patch: delete\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n' >prod/drop.yaml
  echo 'patches: [{path: drop.yaml}]' >>prod/kustomization.yaml
apply: applyset shop -k prod
actions: { ConfigMap/settings: delete }
expect:
  - { code: object-deleted, object: ConfigMap/settings, file: prod/drop.yaml, at: '$patch' }
