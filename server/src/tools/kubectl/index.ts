import type { Access, ToolReader } from '../reader';
import { readApplySet } from './inventory';

export function kubectlReader({ cluster }: Access): ToolReader {
  return { inventoryOf: (mark, rendered) => readApplySet(cluster, mark, rendered) };
}
