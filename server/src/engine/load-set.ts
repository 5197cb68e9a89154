import path from 'node:path';
import { Inputs } from '../core/revisions';
import { notRendered, type Problem, type Rendered, type RenderedObject } from '../core/sets/rendered';
import { type ApplySet, helmStepOf, isPlain, keyOf, overlayOf } from '../workspace/apply-set';
import { isKustomizationName } from '../workspace/kustomize/kustomization';
import type { Link } from './connections';
import type { SetRecord } from './helm/record';
import type { ApplySettings } from './policy';
import type { SetLabel } from './results';
import type { Scope } from './scope';
import type { Services } from './services';

/** A set that has been rendered, with how and where it is applied. Nothing has been read from a cluster for it. */
export interface LoadedSet extends Scope {
  label: SetLabel;
  settings: ApplySettings;
  rendered: Rendered;
  /** The objects and problems that the user has asked about. */
  inFocus: readonly RenderedObject[];
  problems: readonly Problem[];
  /** Set where the problems are those of the project's configuration. */
  hasMistakes: boolean;
  /** None where there is no object to check. */
  link?: Link;
  /** Set where the set is known by name, and so needs no marks to find what its tool keeps. */
  record?: SetRecord;
  /** Sentences on how it was rendered. */
  notes?: readonly string[];
  /** The files, settings and connections that it rests on. */
  inputs: Inputs;
}

export async function loadSet(
  scope: Scope & { obstacle?: Problem },
  services: Services,
  outer: Inputs,
): Promise<LoadedSet> {
  const { workspace, policy, connections } = services;
  const { set, ruledBy, focus, isNamed, context, obstacle } = scope;
  const inputs = new Inputs();
  outer.include(inputs);
  policy.settings(inputs);

  const rules = await workspace.rulesFor(ruledBy, inputs);
  const linkFor = (): Promise<Link> =>
    connections.linkFor(ruledBy, { ...rules, context: context ?? rules.context }, inputs);
  const obstacles = rules.mistakes ?? (obstacle && [obstacle]);
  const step = obstacles ? undefined : helmStepOf(set);
  const release =
    step && (await (await import('./helm/load')).loadRelease(scope, step, await linkFor(), services, inputs));
  const rendered = obstacles
    ? notRendered(obstacles)
    : (release?.rendered ?? (await workspace.renderer.render(set, { allowRemote: policy.allowsRemoteBases }, inputs)));
  const asked = focus ? [...new Set(focus.flatMap((file) => rendered.objectsFrom(file)))] : rendered.objects;
  const inFocus = release ? asked.filter((each) => !release.refused.includes(each)) : asked;
  const { choice, namespace } = policy.applySettings(ruledBy, rules);
  return {
    set,
    ruledBy,
    focus,
    isNamed,
    rendered,
    inFocus,
    inputs,
    record: release?.record,
    notes: release?.notes,
    label: { key: keyOf(set), name: nameOf(set, workspace), overlay: overlayOf(set) },
    settings: { choice, namespace: set.namespace ?? namespace },
    problems: obstacles ?? [...problemsInFocus(scope, rendered, inFocus), ...(release?.problems ?? [])],
    hasMistakes: rules.mistakes !== undefined,
    link: rendered.objects.length > 0 || release?.record ? await linkFor() : undefined,
  };
}

function nameOf({ id, path: folder }: ApplySet, workspace: Services['workspace']): string {
  return id ? `${id.name}${id.namespace ? ` in ${id.namespace}` : ''}` : workspace.nameOf(folder);
}

function problemsInFocus(
  { set, focus }: Scope,
  { problems }: Rendered,
  inFocus: readonly RenderedObject[],
): readonly Problem[] {
  if (!focus || problems.length === 0) return problems;
  const files = new Set(focus);
  // A patch or a kustomization can bear on an object that has a problem in another file.
  const onlyDeclares =
    inFocus.length > 0 &&
    inFocus.every(({ file }) => files.has(file)) &&
    !focus.some((file) => isKustomizationName(path.basename(file)));
  return isPlain(set) || onlyDeclares ? problems.filter(({ file }) => files.has(file)) : problems;
}
