about: A folder holds one object of a large set whose files are elsewhere.
setup: |
  configmap a >a.yaml
  all() { for name in a b c d; do configmap $name; echo ---; done; }
  all | applyset shop -f -
apply: for name in a b c d; do configmap $name; echo ---; done | applyset shop -f -
actions: {}
expect: []
note: other files may be applied with these
