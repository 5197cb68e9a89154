about: Values that do not parse are not taken for none.
setup: |
  printf 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: values}\ndata:\n  values.yaml: |\n    persistence: true\n' >values.yaml
  kubectl apply --server-side -f values.yaml
  installed_release 'valuesFrom: [{kind: ConfigMap, name: values}]'
edit: "echo '    list: [' >>values.yaml"
actions: { ConfigMap/values: update }
expect:
  - { code: unchecked, file: values.yaml, says: no valid YAML }
