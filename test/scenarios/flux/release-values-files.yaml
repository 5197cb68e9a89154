about: Values files take the place of the values.yaml of a chart in the checkout.
setup: |
  git_source; chart web; echo 'persistence: true' >web/values.yaml; echo 'other: true' >web/prod.yaml
  configmap own >web/templates/own.yaml; claim data | when .Values.persistence >web/templates/claim.yaml
  helm_release web | sed 's/kind: HelmRepository, name: charts/kind: GitRepository, name: origin/' >web.yaml
  kubectl apply --server-side -f web.yaml; helm install web web
edit: "echo '      valuesFiles: [web/prod.yaml]' >>web.yaml"
actions: { PersistentVolumeClaim/data: delete }
expect:
  - { code: data-loss, object: PersistentVolumeClaim/data }
