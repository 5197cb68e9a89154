import type { Address, Cluster } from './cluster';
import { type Kubeconfig, targetOf } from './kubeconfig';
import { AccessReviews } from './live/access';
import { Discovery } from './live/discovery';
import { dryRun } from './live/dry-run';
import { Reader } from './live/reader';
import { Schemas } from './live/schemas';
import { defaultTiming, type Timing } from './live/timing';
import { Transport } from './live/transport';
import { Watch } from './live/watch';

/** The cluster of a context, or of the current one. Nothing is sent and no plugin runs until it is first asked. */
export function connect(
  kubeconfig: Kubeconfig,
  context: string | undefined,
  env: NodeJS.ProcessEnv,
  timingOverrides: Partial<Timing> = {},
): Cluster {
  const target = targetOf(kubeconfig, context);
  const timing = { ...defaultTiming, ...timingOverrides };
  const defaultNamespace = target.namespace ?? 'default';
  const transport = new Transport(target, env, timing);
  const discovery = new Discovery(transport, timing);
  const schemas = new Schemas(transport, timing, () => discovery.forget());
  const access = new AccessReviews(transport, timing);
  const reader = new Reader(transport, () => discovery.forget());
  const placed = (address: Address): Address => ({
    ...address,
    namespace: address.resource.namespaced ? address.namespace || defaultNamespace : undefined,
  });

  return {
    kind: 'live',
    name: target.name,
    destination: { context: target.name, kubeconfig: kubeconfig.namedFile },
    defaultNamespace,
    catalog: () => discovery.catalog(),
    capabilities: () => discovery.capabilities(),
    version: () => discovery.version(),
    resource: (apiVersion, kind) => discovery.resource(apiVersion, kind),
    shape: (resource) => schemas.shape(resource),
    watchSchemas: (listener, signal) => schemas.watch(listener, transport.until(signal)),
    get: (address, signal) => reader.get(placed(address), signal),
    list: (selection, signal) => reader.list(selection, signal),
    watch(selection, listener, signal) {
      void new Watch(transport, reader, timing, selection, listener, transport.until(signal)).run();
    },
    allows: (verb, address) => access.allows(verb, placed(address)),
    dryRun: (address, request, signal) => dryRun(transport, placed(address), request, signal),
    forget() {
      for (const part of [transport, discovery, schemas, access]) part.forget();
    },
    close: () => transport.close(),
  };
}
