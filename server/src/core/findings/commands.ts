import type { Json } from '../json';
import { groupKindOf } from '../object';
import { shellCommand } from '../text/escape';
import type { Situation } from './situation';

/** A kubectl command aimed at the situation's context and namespace. */
export function kubectl({ invocation, manifest }: Situation, ...args: string[]): string {
  const { namespace } = manifest.metadata;
  return shellCommand(
    'kubectl',
    ...(invocation.context ? [`--context=${invocation.context}`] : []),
    ...(namespace ? [`--namespace=${namespace}`] : []),
    ...args,
  );
}

/** The same, reading one object from standard input. */
export function kubectlWithInput(situation: Situation, input: Json, ...args: string[]): string {
  return `${shellCommand('printf', '%s', JSON.stringify(input))} | ${kubectl(situation, ...args, '-f', '-')}`;
}

/** `deployment.apps/web`. */
export function targetOf({ manifest }: Situation): string {
  return `${groupKindOf(manifest).toLowerCase()}/${manifest.metadata.name ?? ''}`;
}
