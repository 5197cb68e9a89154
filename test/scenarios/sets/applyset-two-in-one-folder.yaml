about: The files of one folder are applied as two sets. Neither is a rival, and neither prunes the other's.
setup: |
  { configmap a; echo ---; configmap b; } >one.yaml; configmap c >two.yaml
  applyset one -f one.yaml; applyset two -f two.yaml
apply: applyset one -f one.yaml; applyset two -f two.yaml
actions: {}
expect: []
