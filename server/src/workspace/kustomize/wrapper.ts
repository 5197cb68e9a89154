import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Kustomization } from './kustomization';

// Kustomize notes where each object comes from only if the outermost kustomization asks for it. So that the user's
// files can stay as and where they are, a kustomization of ours includes theirs, and asks.

export function asksForOrigins(top: Kustomization): boolean {
  return buildMetadataOf(top).includes('originAnnotations');
}

/** Annotations that the user has asked for hold paths, which must count from the user's own folder. */
export function canBeWrapped(top: Kustomization): boolean {
  return buildMetadataOf(top).every((option) => option === 'managedByLabel');
}

/** Writes a kustomization into `wrapper` that gives what `folder` does, which holds `top` or its copy. */
export async function wrap(top: Kustomization, folder: string, wrapper: string): Promise<void> {
  const kustomization = {
    [top.isComponent ? 'components' : 'resources']: [path.relative(wrapper, folder)],
    // These two count only in the outermost kustomization.
    buildMetadata: [...buildMetadataOf(top), 'originAnnotations'],
    sortOptions: top.root?.get('sortOptions')?.value,
  };
  await mkdir(wrapper);
  await writeFile(path.join(wrapper, 'kustomization.yaml'), JSON.stringify(kustomization));
}

/** What kustomize would have said without the wrapper. Undefined unless it failed inside `folder`. */
export function unwrapComplaint(complaint: string, folder: string): string | undefined {
  const lead = ['recursed accumulation of', 'make target for']
    .map((words) => `${words} path '${folder}': `)
    .find((one) => complaint.includes(one));
  return lead && complaint.slice(complaint.indexOf(lead) + lead.length);
}

function buildMetadataOf({ root }: Kustomization): (string | undefined)[] {
  return root?.items('buildMetadata').map(({ string }) => string) ?? [];
}
