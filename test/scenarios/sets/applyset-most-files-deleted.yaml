about: Most of a folder is deleted, and that is committed. Git's history shows that the objects were here.
setup: |
  for name in a b c d; do configmap $name | put app/$name.yaml; done
  applyset shop -f app
edit: rm app/[bcd].yaml; commit
apply: applyset shop -f app
actions: { ConfigMap/b: delete, ConfigMap/c: delete, ConfigMap/d: delete }
expect:
  - { code: object-deleted, object: ConfigMap/b }
  - { code: object-deleted, object: ConfigMap/c }
  - { code: object-deleted, object: ConfigMap/d }
