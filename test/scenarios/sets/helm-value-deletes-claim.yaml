about: Of two changed values, the one that switches a volume claim off gets the finding.
setup: |
  chart web
  printf 'replicas: 2\npersistence:\n  enabled: true\n' >web/values.yaml
  templated_deployment web >web/templates/web.yaml
  claim data | when .Values.persistence.enabled >web/templates/claim.yaml
  helm install shop web
edit: |
  sed -i 's/true/false/; s/2/3/' web/values.yaml
apply: helm upgrade shop web
actions: { Deployment/web: update, PersistentVolumeClaim/data: delete }
expect:
  - { code: data-loss, object: PersistentVolumeClaim/data, file: web/values.yaml, at: 'enabled: false' }
