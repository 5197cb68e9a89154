about: Two deployed overlays hold one object. That is said in place of the overwrite.
setup: |
  for name in eu us; do
    { configmap $name; echo ---; configmap shared $name; } | put $name/prod/all.yaml
    echo 'resources: [all.yaml]' >$name/prod/kustomization.yaml
    kubectl apply --field-manager=$name -k $name/prod
  done
check: --applier=kubectl-server-side --force-conflicts --field-manager=eu eu/prod us/prod
apply: kubectl apply --field-manager=eu -k eu/prod
expect:
  - { code: claimed-twice, object: ConfigMap/shared, file: eu/prod/all.yaml, says: us/prod }
  - { code: claimed-twice, object: ConfigMap/shared, file: us/prod/all.yaml, says: eu/prod }
