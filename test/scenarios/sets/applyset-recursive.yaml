about: In a set of several folders, one file moves and one is deleted. Only the second has left, and that is said once.
setup: |
  configmap a | put app/a.yaml; configmap moved >app/moved.yaml
  configmap b | put app/more/b.yaml; configmap gone >app/more/gone.yaml
  applyset shop -R -f app
edit: mv app/moved.yaml app/more; rm app/more/gone.yaml
apply: applyset shop -R -f app
actions: { ConfigMap/gone: delete }
expect:
  - { code: object-deleted, object: ConfigMap/gone, file: app/more/b.yaml }
