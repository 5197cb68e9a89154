about: An object in a file that cannot be read has not left the set.
setup: |
  configmap a >a.yaml; configmap b >b.yaml; configmap c >c.yaml
  applyset shop -f .
edit: "echo '  key: a: b' >>b.yaml"
apply: applyset shop -f .
refused: true
actions: {}
expect:
  - { code: unchecked, file: b.yaml }
note: not all of them could be read
