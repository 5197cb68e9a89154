import { type Destination, destinationFlags } from '../destination';
import type { Json } from '../json';
import { groupKindOf } from '../object';
import { shellCommand } from '../text/escape';
import type { Situation } from './situation';

/** A kubectl command aimed at the object's cluster and namespace. */
export function kubectl({ invocation, manifest }: Situation, ...args: string[]): string {
  return kubectlIn(invocation, manifest.metadata.namespace, ...args);
}

export function kubectlIn(destination: Destination, namespace: string | undefined, ...args: string[]): string {
  return `kubectl ${destinationFlags(destination)} ${shellCommand(...(namespace ? [`--namespace=${namespace}`] : []), ...args)}`;
}

/** Like `kubectl`, reading one object from standard input. */
export function kubectlWithInput(situation: Situation, input: Json, ...args: string[]): string {
  return `${shellCommand('printf', '%s', JSON.stringify(input))} | ${kubectl(situation, ...args, '-f', '-')}`;
}

/** `deployment.apps/web`. */
export function targetOf({ manifest }: Situation): string {
  return `${groupKindOf(manifest).toLowerCase()}/${manifest.metadata.name ?? ''}`;
}
