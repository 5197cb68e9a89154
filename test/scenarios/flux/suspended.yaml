about: A suspended Kustomization prunes once it is resumed.
setup: |
  configmap one | put app/one.yaml; configmap two >app/two.yaml
  flux_deploy app app; kustomization app app 'suspend: true' >cluster/app.yaml; kubectl apply --server-side -f cluster
edit: rm app/two.yaml
actions: { ConfigMap/two: delete }
expect:
  - { code: object-deleted, says: Once it is resumed }
note: is suspended
