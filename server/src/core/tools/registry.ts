import type { KubeObject } from '../object';
import { argocd } from './argocd';
import { flux } from './flux';
import type { HeadKind, HeadKindName } from './heads';
import { helm } from './helm';
import { kubectl } from './kubectl';
import type { ApplierName, SetId, ToolName } from './plan';
import type { Tool } from './tool';

/** Where an object has the marks of several, the first counts: Flux and Argo CD apply what Helm or kubectl has marked. */
export const tools: readonly Tool[] = [flux, argocd, helm, kubectl];

export function toolOf(applier: ApplierName): Tool {
  const tool = tools.find(({ appliers }) => appliers.includes(applier));
  if (!tool) throw new Error(`No tool has the applier ${applier}.`);
  return tool;
}

export function toolNamed(name: ToolName): Tool {
  const tool = tools.find((each) => each.name === name);
  if (!tool) throw new Error(`No tool is named ${name}.`);
  return tool;
}

export const headKinds: readonly HeadKind[] = tools.flatMap(({ heads }) => heads);

export function headKindNamed(name: HeadKindName): HeadKind {
  const kind = headKinds.find((each) => each.name === name);
  if (!kind) throw new Error(`No tool has a head of the kind ${name}.`);
  return kind;
}

/** The set that a live object's marks name. */
export function markedSetOf(live: KubeObject): SetId | undefined {
  return tools.map((tool) => tool.setOf(live)).find(Boolean);
}

/** The applier that one of the tools' well-known field managers stands for. */
export function applierOfManager(name: string): ApplierName | undefined {
  return tools.map(({ managers }) => managers.get(name)).find(Boolean);
}

/** The tool of plain files that no other claims. */
export const fallbackTool: ToolName = kubectl.name;
