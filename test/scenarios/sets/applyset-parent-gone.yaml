about: Without its parent, kubectl does not find an object that has left.
setup: |
  deployment web >web.yaml; configmap settings >settings.yaml
  applyset shop -f .
  kubectl delete secret shop
edit: rm web.yaml
apply: applyset shop -f .
actions: { Deployment/web: leave }
expect:
  - { code: object-left-behind, object: Deployment/web }
