about: An edit of a variable is checked in the Kustomizations that read it.
setup: |
  configmap vars | put config/vars.yaml; configmap settings '${mode}' | put app/settings.yaml
  flux_deploy config config; flux_deploy app app 'postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}'
edit: configmap vars slow >config/vars.yaml
check: config/vars.yaml
apply: flux_sync config; flux_sync app
actions: { ConfigMap/vars: update, ConfigMap/settings: update }
expect: []
