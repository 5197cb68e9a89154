about: An object has not left the set because its file in a subfolder cannot be read.
setup: |
  configmap a | put app/a.yaml; configmap b >app/b.yaml; configmap c | put app/more/c.yaml
  applyset shop -R -f app
edit: "echo 'x: [' >>app/more/c.yaml"
apply: applyset shop -R -f app
refused: true
actions: {}
expect:
  - { code: unchecked, file: app/more/c.yaml }
note: ConfigMap c
