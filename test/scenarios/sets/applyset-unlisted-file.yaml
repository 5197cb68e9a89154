about: A file that a kustomization no longer lists is not taken for a set that keeps its object, nor for one that prunes the rest.
setup: |
  configmap a >a.yaml; configmap b >b.yaml
  printf 'resources: [a.yaml, b.yaml]\nconfigMapGenerator: [{name: generated, literals: [a=b]}]\n' >kustomization.yaml
  applyset shop -k .
edit: "sed -i 's/, b.yaml//' kustomization.yaml; commit"
apply: applyset shop -k .
actions: { ConfigMap/b: delete }
expect:
  - { code: object-deleted, object: ConfigMap/b, file: kustomization.yaml, at: 'resources:' }
