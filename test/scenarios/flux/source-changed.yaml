about: An edit that takes a set away from this repository does not look clean.
setup: |
  claim data | put app/claim.yaml
  flux_deploy app app
edit: sed -i 's/origin/orign/' cluster/app.yaml
actions: {}
expect:
  - { code: unchecked, at: sourceRef }
