about: What another cluster's declaration of the same name reads is not checked against this one.
setup: |
  git_source
  for stage in prod staging; do
    configmap settings "$stage" | put "apps/$stage/settings.yaml"
    kustomization apps "apps/$stage" | put "clusters/$stage/apps.yaml"
  done
  flux_deploy root clusters/prod; flux_sync apps
actions: {}
expect: []
note: which this cluster does not run
