about: With preserveValues, a value that is taken out stays.
setup: |
  installed_release 'upgrade: {preserveValues: true}' 'values: {persistence: true}'
edit: "sed -i 's/persistence: true/replicas: 2/' web.yaml"
apply: helm upgrade web "$(web_chart)" --reuse-values --set replicas=2
actions: { Deployment/web: update }
expect:
  - { code: field-deleted, object: HelmRelease/web }
