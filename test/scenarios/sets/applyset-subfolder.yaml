about: One folder of a set that is applied recursively is not taken for all of it.
setup: |
  configmap a | put app/a.yaml; configmap b | put app/more/b.yaml; configmap c >app/more/c.yaml
  applyset shop -R -f app
check: app/more
apply: applyset shop -R -f app
actions: {}
expect: []
note: other files may be applied with these
