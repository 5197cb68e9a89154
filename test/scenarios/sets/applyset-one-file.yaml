about: Checking one file of a folder announces no prune, and does not say that the set's label goes.
setup: |
  configmap a >a.yaml; configmap b >b.yaml
  applyset shop -f .
edit: configmap a slow >a.yaml
check: a.yaml
apply: applyset shop -f .
actions: { ConfigMap/a: update }
expect: []
note: only some of the set's files
