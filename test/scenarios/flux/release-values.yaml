about: A HelmRelease's values go through the chart that the release's record holds.
setup: |
  installed_release values: '  persistence: true'
edit: "sed -i 's/persistence: true/persistence: false/' web.yaml"
apply: helm upgrade web "$(web_chart)" --set persistence=false
actions: { PersistentVolumeClaim/data: delete }
expect:
  - { code: data-loss, object: PersistentVolumeClaim/data, file: web.yaml, at: 'persistence: false', set: web }
