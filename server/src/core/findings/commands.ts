import { type Destination, destinationFlags } from '../destination';
import { groupKindOf, idOf, type KubeObject } from '../object';
import { shellCommand } from '../text/escape';
import type { Fix } from './fix';

export function kubectlIn(destination: Destination, namespace: string | undefined, ...args: string[]): string {
  return `kubectl ${destinationFlags(destination)} ${shellCommand(...(namespace ? [`--namespace=${namespace}`] : []), ...args)}`;
}

/** The command that spares an object from a prune. `annotation` is `key=value`. */
export function annotateFix(live: KubeObject, annotation: string, destination: Destination, note: string): Fix {
  const { kind, namespace, name } = idOf(live);
  const reference = `${groupKindOf(live).toLowerCase()}/${name}`;
  const command = kubectlIn(destination, namespace, 'annotate', '--overwrite', reference, annotation);
  return { title: `Copy the command that keeps ${kind} ${name}`, command, note };
}
