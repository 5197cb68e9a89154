about: A HelmRelease that has not changed leaves drift alone.
setup: |
  installed_release 'values: {persistence: true}'
  kubectl scale deployment/web --replicas 3
actions: {}
expect: []
