about: A Kustomization of another repository has no claim on a path of this one.
setup: |
  configmap settings | put app/settings.yaml; configmap more >app/more.yaml
  flux_deploy app app
  git_source origin file:///elsewhere
edit: rm app/more.yaml
check: cluster/app.yaml
actions: {}
expect: []
note: deploys from another repository
