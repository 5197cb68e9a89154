about: One file is checked in its Kustomization's namespace, where a hotfix is about to be undone.
setup: |
  deployment web | put app/web.yaml
  flux_deploy app app
  kubectl set image deployment/web main=web:hotfix
check: app/web.yaml -n default
apply: flux_sync app
actions: { Deployment/web: update }
expect:
  - { code: overwrite, object: Deployment/web, file: app/web.yaml, at: 'image:', set: app }
