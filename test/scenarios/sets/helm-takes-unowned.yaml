about: An object that is new to the release needs all three of Helm's marks, and this one lacks the label.
setup: |
  chart web
  deployment web >web/templates/web.yaml
  helm install shop web
  configmap extra | annotated "meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: $NS" | kubectl create -f -
edit: configmap extra >web/templates/extra.yaml
apply: helm upgrade shop web
refused: true
expect:
  - { code: rejected, object: ConfigMap/extra, says: lacks the label, set: shop }
