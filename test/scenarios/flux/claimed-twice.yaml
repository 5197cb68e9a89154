about: Two Kustomizations write one object in turns.
setup: |
  configmap one | put one/own.yaml; configmap two | put two/own.yaml; configmap shared >one/shared.yaml
  flux_deploy one one; flux_deploy two two
edit: configmap shared slow >two/shared.yaml
actions: { ConfigMap/shared: update }
expect:
  - { code: claimed-twice, file: one/shared.yaml }
  - { code: claimed-twice, file: two/shared.yaml }
