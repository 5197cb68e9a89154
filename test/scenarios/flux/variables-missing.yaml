about: Without a ConfigMap that it needs, a Kustomization prunes nothing.
setup: |
  configmap own | put app/own.yaml; claim data >app/claim.yaml
  flux_deploy app app
edit: |
  rm app/claim.yaml
  kustomization app app 'postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}' >cluster/app.yaml
actions: {}
expect:
  - { code: unchecked, says: until the ConfigMap vars exists }
