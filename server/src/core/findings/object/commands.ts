import type { Json } from '../../json';
import { groupKindOf } from '../../object';
import { shellCommand } from '../../text/escape';
import { kubectlIn } from '../commands';
import type { ObjectFacts } from './facts';

/** A kubectl command aimed at the object's cluster and namespace. */
export function kubectlFor({ invocation, manifest }: ObjectFacts, ...args: string[]): string {
  return kubectlIn(invocation, manifest.metadata.namespace, ...args);
}

/** Like `kubectlFor`, reading one object from standard input. */
export function kubectlWithInput(facts: ObjectFacts, input: Json, ...args: string[]): string {
  return `${shellCommand('printf', '%s', JSON.stringify(input))} | ${kubectlFor(facts, ...args, '-f', '-')}`;
}

/** `deployment.apps/web`. */
export function kubectlName({ manifest }: ObjectFacts): string {
  return `${groupKindOf(manifest).toLowerCase()}/${manifest.metadata.name ?? ''}`;
}
