about: A file moves to the folder of another set, and the old set is applied first.
setup: |
  configmap a | put app/a.yaml; claim data >app/data.yaml; configmap b | put db/b.yaml
  applyset app -f app; applyset db -f db
edit: mv app/data.yaml db
apply: applyset app -f app --wait=false
actions: { PersistentVolumeClaim/data: delete }
expect:
  - { code: data-loss, object: PersistentVolumeClaim/data, file: app/a.yaml, set: app }
  - { code: claimed-twice, object: PersistentVolumeClaim/data, file: db/data.yaml, set: db }
