about: A path that is gone fails the build, and prunes nothing.
setup: |
  claim data | put app/claim.yaml
  flux_deploy app app
edit: rm -r app
actions: {}
expect:
  - { code: rejected, file: cluster/app.yaml, at: 'path:' }
