#!/usr/bin/env bash
# What happened to the cluster before the files in shop/ were last edited. Run by `npm run playground` and `npm run record:examples`.
set -euo pipefail
: "${THROWAWAY_KUBECONFIG:?This script writes to a cluster. Run it through npm run playground.}"
cd "$(dirname "$0")/shop"

kubectl() { command kubectl --kubeconfig "$THROWAWAY_KUBECONFIG" --namespace shop "$@"; }
apply_as() { kubectl apply --server-side --field-manager "$@"; }

apply_as gitops -f checkout.yaml -f web.yaml -f api.yaml
awk '{ print } /^spec:/ { print "  replicas: 5" }' search.yaml | apply_as gitops -f -

apply_as hotfix --force-conflicts -f - <<'YAML'
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
spec:
  template:
    spec:
      containers:
        - name: checkout
          image: checkout:2.4.1-hotfix
YAML

kubectl scale deployment web --replicas 4

{ cat settings.yaml; echo '  free-shipping-from: "50"'; } | kubectl apply -f -

KUBECTL_APPLYSET=true apply_as gitops --prune --applyset configmaps/reports -f ../reports -f - <<'YAML'
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: report-archive
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 50Gi } }
YAML

until [ "$(kubectl get pods --no-headers | wc -l)" -ge 15 ]; do sleep 0.2; done
