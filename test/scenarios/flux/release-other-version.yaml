about: A chart that is not at hand is not downloaded, and the line that asks for it is unchecked.
setup: |
  installed_release 'values: {persistence: true}'
edit: sed -i 's/1.0.0/2.0.0/' web.yaml
actions: {}
expect:
  - { code: unchecked, at: 'version: 2.0.0', says: --remote-bases }
