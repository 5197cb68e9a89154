about: A value switches on an object whose CRD the cluster lacks.
setup: |
  chart web
  echo 'monitor: false' >web/values.yaml
  configmap settings >web/templates/settings.yaml
  printf 'apiVersion: absent.example.com/v1\nkind: Monitor\nmetadata: {name: web}\n' | when .Values.monitor >web/templates/monitor.yaml
  helm install shop web
edit: |
  echo 'monitor: true' >web/values.yaml
apply: helm upgrade shop web
refused: true
expect:
  - { code: rejected, file: web/values.yaml, at: 'monitor: true', says: no kind Monitor }
