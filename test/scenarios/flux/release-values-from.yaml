about: Values from a ConfigMap are taken from the files, and a finding lands on their line.
setup: |
  printf 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: values}\ndata:\n  values.yaml: |\n    replicas: 1\n    persistence: true\n' >values.yaml
  kubectl apply --server-side -f values.yaml
  installed_release 'valuesFrom: [{kind: ConfigMap, name: values}]'
edit: "sed -i 's/persistence: true/persistence: false/' values.yaml"
apply: helm upgrade web "$(web_chart)" --set persistence=false
actions: { ConfigMap/values: update, PersistentVolumeClaim/data: delete }
expect:
  - { code: data-loss, file: values.yaml, at: 'persistence: false' }
