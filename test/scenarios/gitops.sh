# Sourced after sets.sh, before each step of a case in gitops/. The folder is a Git repository, and its own origin.

# application NAME PATH [MORE_OF_SOURCE [SYNC_POLICY]]
application() {
  put "apps/$1.yaml" <<YAML
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: $NS-$1
  namespace: argocd
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: default
  destination:
    name: in-cluster
    namespace: $NS
  syncPolicy: ${4:-"{automated: {prune: true}}"}
  source:
    repoURL: file://$PWD
    targetRevision: main
    path: $2
    ${3:-}
YAML
}

# argo_sync NAME: commits, and waits until the real controller has synced that commit. Fails if the sync does.
argo_sync() {
  local app="application/$NS-$1" head options
  commit
  head=$(git rev-parse HEAD)
  kubectl apply -f "apps/$1.yaml" >/dev/null 2>&1
  # The controller takes the options from the operation, and would resume from the last one's results.
  options=$(kubectl -n argocd get "$app" -o jsonpath='{.spec.syncPolicy.syncOptions}')
  kubectl -n argocd patch "$app" --type merge >/dev/null -p "{
    \"operation\": {\"sync\": {\"revision\": \"$head\", \"prune\": true, \"syncOptions\": ${options:-[]}}},
    \"status\": {\"operationState\": null}}"
  argo_wait "$1"
}

# argo_wait NAME: until the operation has ended, and the Application's report is newer than that.
argo_wait() {
  local app="application/$NS-$1" state
  for _ in $(seq 300); do
    state=$(kubectl -n argocd get "$app" -o jsonpath='{.operation.sync}{.status.operationState.phase}')
    case $state in
      Failed | Error) kubectl -n argocd get "$app" -o jsonpath='{.status.operationState.message}' >&2; return 1 ;;
      Succeeded) break ;;
    esac
    sleep 0.1
  done
  [ "$state" = Succeeded ] || { echo "The sync did not end: $state" >&2; return 2; }
  kubectl -n argocd annotate "$app" --overwrite argocd.argoproj.io/refresh=normal >/dev/null
  while kubectl -n argocd get "$app" -o jsonpath='{.metadata.annotations}' | grep -q 'io/refresh":"[hn]'; do sleep 0.1; done
}

git_source() {
  printf 'apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: %s}\nspec: {url: "%s", ref: %s}\n' \
    "${1:-origin}" "${2:-file://$PWD}" "${3:-"{branch: main}"}" | kubectl apply --server-side -f - >/dev/null
}

# kustomization NAME PATH [LINE_OF_SPEC…] prints one that prunes.
kustomization() {
  printf 'apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata:\n  name: %s\n  namespace: %s\n' "$1" "$NS"
  printf 'spec:\n  interval: 1h\n  sourceRef: {kind: GitRepository, name: origin}\n  path: ./%s\n' "$2"
  printf '  %s\n' 'prune: true' "targetNamespace: $NS" "${@:3}"
}

# flux_sync NAME: `flux build` gives the objects, and `flux diff` those to prune. kubectl writes in the controller's place.
flux_sync() {
  local flags stale object
  flags=(kustomization "$1" -n "$NS" --path "$(kubectl get kustomization "$1" -o jsonpath='{.spec.path}')")
  [ -z "$(kubectl get kustomization "$1" -o jsonpath='{.status.inventory}')" ] ||
    stale=$(flux diff "${flags[@]}" --progress-bar=false 2>/dev/null | sed -nE 's|^\S+ (\w+)/(.*/)?(\S+) deleted$|\1/\3|p')
  flux build "${flags[@]}" |
    kubectl apply --server-side --force-conflicts --field-manager kustomize-controller -f - -o json |
    node -e '
      const applied = JSON.parse(require("fs").readFileSync(0));
      const entries = (applied.items ?? [applied]).map(({ apiVersion, kind, metadata }) => {
        const [v, group = ""] = apiVersion.split("/").reverse();
        return { v, id: [metadata.namespace, metadata.name, group, kind].join("_") };
      });
      console.log(JSON.stringify({ status: { inventory: { entries } } }));' |
    kubectl patch kustomization "$1" --subresource status --type merge --patch-file /dev/stdin >/dev/null
  for object in ${stale:-}; do
    kubectl get "$object" -o jsonpath='{.metadata.annotations}' | grep -q 'prune":"disabled' || kubectl delete "$object" --wait=false >/dev/null
  done
}

# flux_deploy NAME PATH [LINE_OF_SPEC…]: a Kustomization in cluster/, applied by hand and synced.
flux_deploy() {
  git_source
  kustomization "$@" | put "cluster/$1.yaml"
  flux_apply "$1"
}

flux_apply() {
  kubectl apply --server-side -f "cluster/$1.yaml" >/dev/null
  flux_sync "$1"
}

# helm_release NAME [LINE_OF_SPEC…] prints one for the chart NAME 1.0.0 of a repository that does not exist.
helm_release() {
  printf 'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: %s\n  namespace: %s\nspec:\n' "$1" "$NS"
  printf '  %s\n' chart: '  spec:' "    chart: $1" '    version: 1.0.0' '    sourceRef: {kind: HelmRepository, name: charts}' "${@:2}"
}

# installed_release [LINE_OF_SPEC…]: the HelmRelease web.yaml, installed with a claim from a chart outside the checkout.
installed_release() {
  chart "$(web_chart)"
  printf 'persistence: false\nreplicas: 1\n' >"$(web_chart)/values.yaml"
  templated_deployment web >"$(web_chart)/templates/web.yaml"
  claim data | when .Values.persistence >"$(web_chart)/templates/claim.yaml"
  helm_release web "$@" >web.yaml
  kubectl apply --server-side -f web.yaml >/dev/null
  helm install web "$(web_chart)" --set persistence=true
}

web_chart() {
  echo "../$NS/web"
}
