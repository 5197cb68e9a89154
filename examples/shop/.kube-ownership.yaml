# The other files need no rule: their history shows who applies them.
rules:
  - files: settings.yaml
    applier: kubectl-server-side
    fieldManager: gitops
