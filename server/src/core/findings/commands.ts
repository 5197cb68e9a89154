import { type Destination, destinationFlags } from '../destination';
import { shellCommand } from '../text/escape';

export function kubectlIn(destination: Destination, namespace: string | undefined, ...args: string[]): string {
  return `kubectl ${destinationFlags(destination)} ${shellCommand(...(namespace ? [`--namespace=${namespace}`] : []), ...args)}`;
}
