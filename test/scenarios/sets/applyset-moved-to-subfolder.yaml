about: A file moves to a new subfolder. Only the user knows whether the apply is recursive, so a note says it.
setup: |
  configmap a | put app/a.yaml; claim data >app/data.yaml
  applyset shop -f app
edit: mkdir app/more; mv app/data.yaml app/more
apply: applyset shop -R -f app
actions: {}
expect: []
note: PersistentVolumeClaim data
