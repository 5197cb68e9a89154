apiVersion: v1
items:
- apiVersion: v1
  kind: ConfigMap
  metadata:
    annotations:
      applyset.kubernetes.io/additional-namespaces: ""
      applyset.kubernetes.io/contains-group-kinds: CronJob.batch,PersistentVolumeClaim
      applyset.kubernetes.io/tooling: kubectl/v1.34.3
    creationTimestamp: "2026-12-29T04:50:05Z"
    labels:
      applyset.kubernetes.io/id: applyset-ehhAU4Uxqbgv3GH8bBqiYjAXqgPWb-z8UP4p0SE2JSU-v1
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:applyset.kubernetes.io/additional-namespaces: {}
            f:applyset.kubernetes.io/contains-group-kinds: {}
            f:applyset.kubernetes.io/tooling: {}
          f:labels:
            f:applyset.kubernetes.io/id: {}
      manager: kubectl-applyset
      operation: Apply
      time: "2026-12-29T04:50:05Z"
    name: reports
    namespace: shop
    resourceVersion: "301"
    uid: d04f7517-fc9c-4d55-b71f-ec2557cd56ec
- apiVersion: batch/v1
  kind: CronJob
  metadata:
    creationTimestamp: "2026-12-29T04:50:05Z"
    generation: 1
    labels:
      applyset.kubernetes.io/part-of: applyset-ehhAU4Uxqbgv3GH8bBqiYjAXqgPWb-z8UP4p0SE2JSU-v1
    managedFields:
    - apiVersion: batch/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            f:applyset.kubernetes.io/part-of: {}
        f:spec:
          f:jobTemplate:
            f:spec:
              f:template:
                f:spec:
                  f:containers:
                    k:{"name":"report"}:
                      .: {}
                      f:image: {}
                      f:name: {}
                  f:restartPolicy: {}
                  f:volumes:
                    k:{"name":"archive"}:
                      .: {}
                      f:name: {}
                      f:persistentVolumeClaim:
                        f:claimName: {}
          f:schedule: {}
      manager: gitops
      operation: Apply
      time: "2026-12-29T04:50:05Z"
    name: report
    namespace: shop
    resourceVersion: "302"
    uid: 248b06b6-7e05-435a-810b-d27fe2a7fdf2
  spec:
    concurrencyPolicy: Allow
    failedJobsHistoryLimit: 1
    jobTemplate:
      metadata: {}
      spec:
        template:
          metadata: {}
          spec:
            containers:
            - image: report:1.2.0
              imagePullPolicy: IfNotPresent
              name: report
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Never
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
            volumes:
            - name: archive
              persistentVolumeClaim:
                claimName: report-archive
    schedule: 0 3 1 * *
    successfulJobsHistoryLimit: 3
    suspend: false
  status: {}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-29T04:50:05Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      applyset.kubernetes.io/part-of: applyset-ehhAU4Uxqbgv3GH8bBqiYjAXqgPWb-z8UP4p0SE2JSU-v1
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            f:applyset.kubernetes.io/part-of: {}
        f:spec:
          f:accessModes: {}
          f:resources:
            f:requests:
              f:storage: {}
      manager: gitops
      operation: Apply
      time: "2026-12-29T04:50:05Z"
    name: report-archive
    namespace: shop
    resourceVersion: "303"
    uid: 5728512c-b393-47d6-927c-d5a330170ad5
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 50Gi
    volumeMode: Filesystem
  status:
    phase: Pending
kind: List
metadata:
  resourceVersion: ""
