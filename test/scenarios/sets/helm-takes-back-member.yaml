about: An object that is in the old manifest is taken back, whatever its marks say.
setup: |
  chart web
  configmap settings >web/templates/settings.yaml
  helm install shop web --server-side=false
  kubectl annotate configmap settings --overwrite meta.helm.sh/release-name=other
apply: helm upgrade shop web
actions: {}
expect: []
