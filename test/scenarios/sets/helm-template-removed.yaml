about: Two templates are deleted. The upgrade deletes one's object, and spares the one whose live annotation says keep.
setup: |
  chart web
  deployment web >web/templates/web.yaml
  configmap old >web/templates/old.yaml
  configmap kept >web/templates/kept.yaml
  helm install shop web
  kubectl annotate configmap kept helm.sh/resource-policy=keep
edit: rm web/templates/old.yaml web/templates/kept.yaml
apply: helm upgrade shop web
actions: { ConfigMap/old: delete, ConfigMap/kept: leave }
expect:
  - { code: object-left-behind, object: ConfigMap/kept, file: web/Chart.yaml }
  - { code: object-deleted, object: ConfigMap/old, file: web/Chart.yaml }
