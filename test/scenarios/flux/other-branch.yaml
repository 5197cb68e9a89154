about: A source that tracks a tag is noted, in whichever spelling it names the repository.
setup: |
  configmap settings | put app/settings.yaml
  flux_deploy app app
  git remote add upstream git@git.example:Shop/fleet.git
  git_source origin https://git.example/shop/fleet '{tag: v1}'
actions: {}
expect: []
note: tracks v1
