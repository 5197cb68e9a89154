about: Overlays of the same objects for different clusters are no rivals.
setup: |
  deployment web | put base/web.yaml; configmap settings >base/settings.yaml
  echo 'resources: [web.yaml, settings.yaml]' >base/kustomization.yaml
  for name in dev prod; do echo 'resources: [../base]' | put $name/kustomization.yaml; done
  kubectl apply --server-side -k prod
apply: kubectl apply --server-side -k prod
actions: {}
expect: []
