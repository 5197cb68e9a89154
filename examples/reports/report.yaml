# claim.yaml has been deleted from this folder, which is applied with `kubectl apply --prune --applyset`.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: report
  namespace: shop
spec:
  schedule: '0 3 1 * *'
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: report
              image: report:1.2.0
          volumes:
            - name: archive
              persistentVolumeClaim:
                claimName: report-archive
