about: A claim that is made a hook leaves the manifest, so the upgrade deletes it.
setup: |
  chart web
  configmap settings >web/templates/settings.yaml
  claim data >web/templates/claim.yaml
  helm install shop web
edit: |
  claim data | annotated 'helm.sh/hook: pre-upgrade' >web/templates/claim.yaml
apply: helm upgrade shop web
actions: { PersistentVolumeClaim/data: delete }
expect:
  - { code: data-loss, object: PersistentVolumeClaim/data, file: web/templates/claim.yaml }
