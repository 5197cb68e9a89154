about: A Kustomization's prefix, images, patch, component, metadata and variables are played.
setup: |
  deployment web | put app/web.yaml
  configmap settings 'https://${HOST}/${PART:=home}' | put app/deep/settings.yaml
  printf 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [extra.yaml]\n' | put parts/kustomization.yaml
  configmap extra >parts/extra.yaml
  kubectl create configmap vars --from-literal HOST=shop.example
  flux_deploy app app 'namePrefix: eu-' 'images: [{name: web, newTag: "2"}]' 'components: [../parts]' \
    'commonMetadata: {labels: {team: shop}}' 'postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}' \
    "patches: [{target: {kind: Deployment}, patch: '- {op: add, path: /spec/minReadySeconds, value: 5}'}]"
check: . -n default
apply: flux_sync app
actions: {}
expect: []
