import type { Writer } from '../fields/managers';

const byName = new Map(
  Object.entries({
    'kubectl-client-side-apply': 'Someone ran kubectl apply, client-side.',
    'kubectl-last-applied': "A placeholder that keeps kubectl's last-applied annotation. It is not a program.",
    'before-first-apply': 'A placeholder for whatever was there before ownership was recorded. It is not a program.',
    'ancient-changes': 'A placeholder for the oldest Update entries, merged into one. It is not a program.',
    helm: 'Helm, installing or upgrading a release.',
    'argocd-controller': 'Argo CD, syncing an Application.',
    'argocd-application-controller': 'An older Argo CD, syncing an Application.',
    'argocd-server': "Someone acting through Argo CD's UI or command line.",
    'kustomize-controller': 'Flux, reconciling a Kustomization. It always forces.',
    'helm-controller': 'Flux, reconciling a HelmRelease.',
    'flux-client-side-apply': 'A manual edit that Flux has been told to leave alone.',
    'kube-controller-manager': "One of Kubernetes' own controllers.",
    'kube-scheduler': "Kubernetes' scheduler.",
    'kube-apiserver': 'The API server itself.',
    kubelet: "The node's kubelet.",
    Terraform: "Terraform's Kubernetes provider.",
    'cert-manager-cainjector': 'cert-manager, injecting a CA bundle.',
    'clusterrole-aggregation-controller': 'Kubernetes, gathering the rules of an aggregated ClusterRole.',
    'Go-http-client': 'A Go program that did not name itself.',
  }),
);

const kubectlCommands = /^kubectl-(edit|patch|create|replace|label|annotate|set|rollout|run|expose|autoscale|taint)$/;

/** A plain line on what a manager is. */
export function explainManager({ name, operation, subresource }: Writer): string {
  if (subresource === 'scale') {
    if (name === 'kubectl') return 'Someone ran kubectl scale.';
    return name === 'kube-controller-manager'
      ? 'A HorizontalPodAutoscaler.'
      : 'Something that scales it, such as an autoscaler.';
  }
  if (name === 'kubectl')
    return operation === 'Apply' ? 'Someone ran kubectl apply --server-side.' : 'Someone ran a kubectl command.';
  if (kubectlCommands.test(name)) return `Someone ran ${name.replace('-', ' ')}.`;
  if (name.startsWith('pulumi-kubernetes')) return "Pulumi's Kubernetes provider.";
  const known = byName.get(name);
  if (known) return known;
  if (subresource === 'status') return 'A controller, reporting status.';
  return operation === 'Apply'
    ? 'A tool or person that applies server-side under this name.'
    : 'A program that creates, updates or patches directly, and is never refused for a conflict.';
}
