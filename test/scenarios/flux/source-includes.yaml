about: What the source takes from another repository has not left.
setup: |
  configmap own | put app/own.yaml; claim data | put app/shared/claim.yaml
  flux_deploy app app; rm -r app/shared
  kubectl patch gitrepository origin --type merge -p '{"spec":{"include":[{"toPath":"app/shared"}]}}'
actions: {}
expect: []
note: its source includes another repository
