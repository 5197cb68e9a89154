about: Deleting an Application with the resources finalizer takes its members, except one marked Delete=false.
setup: |
  deployment web | put web/web.yaml; claim data >web/claim.yaml
  configmap spared | annotated 'argocd.argoproj.io/sync-options: Delete=false' >web/spared.yaml
  application web web; argo_sync web
delete: application/$NS-web -n argocd
actions: { Application/$NS-web: delete, Deployment/web: delete, PersistentVolumeClaim/data: delete }
