import { listOf } from '../text/phrases';
import { tools } from '../tools/registry';
import { type Finalizer, hasFinalizer, type OwnerNode } from './node';

export const foregroundFinalizer = 'foregroundDeletion';
export const orphanFinalizer = 'orphan';

/** The finalizers that Kubernetes clears by itself, and what each waits for. */
const builtIn = new Map([
  [foregroundFinalizer, 'the garbage collector to delete its blocking dependents'],
  [orphanFinalizer, 'the garbage collector to release its dependents'],
  ['customresourcecleanup.apiextensions.k8s.io', 'the API server to delete its instances'],
  ['batch.kubernetes.io/job-tracking', 'the Job controller to count it'],
  ['kubernetes.io/pvc-protection', 'the last Pod that uses it to go'],
  ['kubernetes.io/pv-protection', 'its claim to go'],
  ['kubernetes.io/pv-controller', 'its storage to be deleted'],
  ['kubernetes.io/vac-protection', 'the last volume that uses it to go'],
  ['resource.kubernetes.io/delete-protection', 'its devices to be released'],
  ['networking.k8s.io/service-cidr-finalizer', 'its addresses to be released'],
  ['service.kubernetes.io/load-balancer-cleanup', 'the cloud controller to delete its load balancer'],
]);

/** A Namespace has a second list, in its spec. */
export function allFinalizers({ finalizers, status }: OwnerNode): readonly Finalizer[] {
  const inSpec = status?.specFinalizers?.map((name) => ({ name, managers: [], inSpec: true }));
  return inSpec ? [...finalizers, ...inSpec] : finalizers;
}

/** Those that neither Kubernetes nor one of the tools will clear. */
export function foreignFinalizers(node: OwnerNode): Finalizer[] {
  return allFinalizers(node).filter((finalizer) => !awaitedByFinalizer(finalizer, node));
}

export function awaitedByFinalizer({ name, inSpec }: Finalizer, node: OwnerNode): string | undefined {
  if (inSpec) return undefined;
  return builtIn.get(name) ?? tools.map((tool) => tool.awaitedBy?.(name, node)).find(Boolean);
}

/** "example.com/hold (set by operator)". */
export function describeFinalizer({ name, managers, inSpec }: Finalizer): string {
  if (inSpec) return `${name} (in spec.finalizers)`;
  return managers.length > 0 ? `${name} (set by ${listOf(managers)})` : name;
}

export function waitsForDependents(node: OwnerNode): boolean {
  return node.terminatingSince !== undefined && hasFinalizer(node, foregroundFinalizer);
}
