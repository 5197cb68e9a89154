# Sourced before each step of a case in sets/. $NS is a fresh namespace.

put() {
  mkdir -p "$(dirname "$1")"
  cat >"$1"
}

commit() {
  git add -A
  git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m change
}

# configmap NAME [MODE]
configmap() {
  printf 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\ndata:\n  mode: %s\n' "$1" "${2:-fast}"
}

claim() {
  printf 'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: %s\n' "$1"
  printf 'spec:\n  accessModes: [ReadWriteOnce]\n  resources: {requests: {storage: 1Gi}}\n'
}

# deployment NAME [CLAIM]
deployment() {
  printf 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: %s\nspec:\n  replicas: 1\n' "$1"
  printf '  selector:\n    matchLabels: {app: web}\n  template:\n    metadata:\n      labels: {app: web}\n'
  printf '    spec:\n      containers:\n        - name: main\n          image: web:1\n'
  [ -z "${2:-}" ] || printf '      volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]\n' "$2"
}

# crd GROUP KIND PLURAL
crd() {
  printf 'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: %s.%s\n' "$3" "$1"
  printf 'spec:\n  group: %s\n  scope: Namespaced\n  names: {kind: %s, plural: %s}\n' "$1" "$2" "$3"
  printf '  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]\n'
}

# applyset NAME ARGUMENTS…
applyset() {
  KUBECTL_APPLYSET=true kubectl apply --server-side --prune -n "$NS" --applyset="$1" "${@:2}"
}

chart() {
  mkdir -p "$1/templates"
  printf 'apiVersion: v2\nname: %s\nversion: 1.0.0\n' "$(basename "$1")" >"$1/Chart.yaml"
}

# Wraps standard input in a template's condition.
when() {
  printf '{{- if %s }}\n%s\n{{- end }}\n' "$1" "$(cat)"
}

# Adds an annotation to the manifest on standard input.
annotated() {
  sed "s|^metadata:|metadata:\n  annotations: {$1}|"
}

# A Deployment whose count and image tag are values.
templated_deployment() {
  deployment "$@" | sed 's/replicas: 1/replicas: {{ .Values.replicas }}/; s/web:1/web:{{ .Values.tag | default 1 }}/'
}
