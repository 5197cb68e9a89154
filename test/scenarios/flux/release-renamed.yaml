about: A new release name uninstalls first, so a claim that keeps its name is lost all the same.
setup: |
  installed_release 'values: {persistence: true}'
edit: "echo '  releaseName: shop' >>web.yaml"
actions: { Deployment/web: recreate, PersistentVolumeClaim/data: recreate }
expect:
  - { code: applier-warning, object: Deployment/web, says: uninstalls the release first }
  - { code: data-loss, object: PersistentVolumeClaim/data, says: uninstalls the release first }
