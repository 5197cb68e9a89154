about: Under force, a claim that the server refuses for any reason is deleted.
setup: |
  claim data | put app/claim.yaml
  flux_deploy app app 'force: true'
edit: sed -i 's/ReadWriteOnce/ReadWriteMany/' app/claim.yaml
actions: { PersistentVolumeClaim/data: recreate }
expect:
  - { code: data-loss, object: PersistentVolumeClaim/data }
