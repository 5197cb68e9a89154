about: With drift detection, it does not.
setup: |
  installed_release 'values: {persistence: true}' 'driftDetection: {mode: enabled}'
  kubectl scale deployment/web --replicas 3
actions: { Deployment/web: update }
expect:
  - { code: overwrite, object: Deployment/web, file: web.yaml }
