import type { KubeObject } from '../../core/object';
import type { Declared } from '../../core/sets/declared';
import { argocd } from '../../core/tools/argocd';
import { isHolder, mayDeclareHolder } from '../../core/tools/argocd/holders';
import { argoEntries } from '../../core/tools/argocd/marks';
import type { ApplierChoice } from '../../core/tools/plan';
import type { ToolRecords } from '../../core/tools/records';
import type { PlanInput } from '../../core/tools/tool';
import type { RenderedObject } from '../../core/sets/rendered';
import type { Access, ToolFacts, ToolReader } from '../reader';
import type { IgnoreRules } from './ignore-rules';
import { readArgoRecord } from './record';

export class ArgoReader implements ToolReader {
  private loaded?: Promise<IgnoreRules>;

  constructor(private readonly access: Access) {}

  /** They bring jq along, so they are loaded when the first object calls for them. */
  ignoreRules(): Promise<IgnoreRules> {
    return (this.loaded ??= import('./ignore-rules').then(({ IgnoreRules }) => new IgnoreRules(this.access)));
  }

  async recordOf(manifest: KubeObject, live: KubeObject, { applier }: ApplierChoice): Promise<ToolRecords | undefined> {
    const isConcerned = applier === 'auto' ? argoEntries(live).length > 0 : argocd.appliers.includes(applier);
    return isConcerned ? readArgoRecord(this.access, manifest, live) : undefined;
  }

  async refine(input: PlanInput & { live: KubeObject }, declared: Declared): Promise<ToolRecords> {
    return (await this.ignoreRules()).withRules(input, await holdersIn(declared));
  }

  factsOn(
    manifest: KubeObject,
    live: KubeObject | undefined,
    { declared, isTyping }: { declared: Declared; isTyping: boolean },
  ): Promise<ToolFacts> | undefined {
    if (!isHolder(manifest)) return undefined;
    return this.ignoreRules().then(async ({ checker }) => ({
      ignoreRules: await checker.rulesWithEvidence(manifest, live, declared.objects, isTyping),
    }));
  }
}

/** The Applications and argocd-cm among the user's files. */
export function holdersIn(declared: Declared): Promise<readonly RenderedObject[]> {
  return declared.find({ name: 'Argo CD', mayMatch: mayDeclareHolder, matches: isHolder });
}
