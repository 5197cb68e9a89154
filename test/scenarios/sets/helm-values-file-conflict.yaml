about: The release's values tell which of two files it was installed with, and a conflict lands in that file.
setup: |
  chart charts/web
  printf 'replicas: 1\ntag: "1"\n' >charts/web/values.yaml
  templated_deployment web >charts/web/templates/web.yaml
  printf 'tag: "2"\nreplicas: 3\n' | put envs/prod.yaml
  printf 'tag: "3"\nreplicas: 2\n' | put envs/staging.yaml
  helm install shop charts/web -f envs/prod.yaml
  kubectl scale deployment web --replicas 6
edit: |
  sed -i 's/"2"/"4"/' envs/prod.yaml
check: envs/prod.yaml
apply: helm upgrade shop charts/web -f envs/prod.yaml
refused: true
expect:
  - { code: conflict, object: Deployment/web, file: envs/prod.yaml, at: 'replicas: 3' }
