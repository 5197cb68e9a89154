about: Nothing has changed in a chart that has a stored value, a lookup, a capability, a hook and a test.
setup: |
  chart web
  echo 'replicas: 1' >web/values.yaml
  templated_deployment web >web/templates/web.yaml
  configmap version '"{{ .Capabilities.KubeVersion.Minor }}"' >web/templates/version.yaml
  configmap hook | annotated 'helm.sh/hook: pre-upgrade' >web/templates/hook.yaml
  configmap test | annotated 'helm.sh/hook: test' >web/templates/test.yaml
  cat >web/templates/login.yaml <<'YAML'
  apiVersion: v1
  kind: Secret
  metadata: {name: login}
  immutable: true
  data:
    password: {{ dig "data" "password" (randAlphaNum 12 | b64enc) (lookup "v1" "Secret" .Release.Namespace "login") }}
  YAML
  helm install shop web --set replicas=4
apply: helm upgrade shop web
actions: {}
expect: []
