about: A new chart version in a Pod label replaces the Pods.
setup: |
  chart web
  deployment web | sed 's/^      labels: {app: web}/      labels:\n        app: web\n        chart: web-{{ .Chart.Version }}/' >web/templates/web.yaml
  helm install shop web
edit: sed -i s/1.0.0/1.0.1/ web/Chart.yaml
apply: |
  helm upgrade shop web
  kubectl wait deployment/web --for=jsonpath='{.metadata.annotations.deployment\.kubernetes\.io/revision}'=2
restarts: [Deployment/web]
expect:
  - { code: restarts-pods, object: Deployment/web, at: chart, says: label chart changes from web-1.0.0 to web-1.0.1 }
