import path from 'node:path';
import { Inputs } from '../core/revisions';
import { notRendered, type Problem, type Rendered, type RenderedObject } from '../core/sets/rendered';
import type { SetId } from '../core/tools/plan';
import { type ApplySet, helmStepOf, isPlain, keyOf, overlayOf } from '../workspace/apply-set';
import { isKustomizationName } from '../workspace/kustomize/kustomization';
import type { Link } from './connections';
import type { Declaration } from './declared/declaration';
import type { SetRecord } from './helm/record';
import type { ApplySettings } from './policy';
import type { SetLabel } from './results';
import type { Scope } from './scope';
import type { Services } from './services';

/** What is known of a set that a controller deploys. */
export interface Deployment {
  declaration?: Declaration;
  /** Those of its sources that are in the checkout. */
  folders?: readonly string[];
  /** Why it is not for this checkout and cluster, as a sentence. */
  elsewhere?: string;
  /** Set where its declaration is about to be pruned: the set that reports that. */
  droppedBy?: Scope;
}

/** What the loader for one kind of set gives. */
export interface Loading extends Deployment {
  rendered: Rendered;
  record?: SetRecord;
  /** What stands in the way of the whole apply, or of knowing it, although the set has rendered. */
  problems?: readonly Problem[];
  notes?: readonly string[];
  /** The objects that those problems already speak for. */
  refused?: readonly RenderedObject[];
  /** These replace the scope's. */
  id?: SetId;
  namespace?: string;
  name?: string;
  timing?: SetLabel['timing'];
}

/** A set that has been rendered, with how and where it is applied. Nothing has been read from a cluster for it. */
export interface LoadedSet extends Scope, Deployment {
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
  const { ruledBy, focus, isNamed, context, release, declaredBy, obstacle } = scope;
  const inputs = new Inputs();
  outer.include(inputs);
  policy.settings(inputs);

  const rules = await workspace.rulesFor(ruledBy, inputs);
  const linkFor = (): Promise<Link> =>
    connections.linkFor(ruledBy, { ...rules, context: context ?? rules.context }, inputs);
  const obstacles = rules.mistakes ?? (obstacle && [obstacle]);
  const loading: Loading = obstacles
    ? { rendered: notRendered(obstacles) }
    : await load(scope, linkFor, services, inputs);
  const {
    rendered,
    record,
    problems = [],
    notes = [],
    refused = [],
    id,
    namespace,
    name,
    timing,
    ...deployment
  } = loading;
  const set = declaredBy ? { ...scope.set, id: id ?? scope.set.id, namespace } : scope.set;
  const asked = focus ? [...new Set(focus.flatMap((file) => rendered.objectsFrom(file)))] : rendered.objects;
  const inFocus = refused.length > 0 ? asked.filter((each) => !refused.includes(each)) : asked;
  const applied = policy.applySettings(ruledBy, rules);
  return {
    ...{ set, ruledBy, focus, isNamed, context, release, declaredBy },
    ...{ rendered, inFocus, inputs, record, ...deployment },
    notes: isNamed && deployment.elsewhere ? [deployment.elsewhere] : notes,
    label: { key: keyOf(scope.set), name: name ?? nameOf(set, workspace), overlay: overlayOf(set), timing },
    settings: { choice: applied.choice, namespace: set.namespace ?? applied.namespace },
    problems: obstacles ?? [...problemsInFocus(scope, rendered, inFocus), ...problems],
    hasMistakes: rules.mistakes !== undefined,
    link: rendered.objects.length > 0 || record ? await linkFor() : undefined,
  };
}

async function load(scope: Scope, linkFor: () => Promise<Link>, services: Services, inputs: Inputs): Promise<Loading> {
  const { set, declaredBy } = scope;
  if (declaredBy) {
    const loadParent = (parent: Scope, own: Inputs): Promise<LoadedSet> => loadSet(parent, services, own);
    return (await import('./declared/load')).loadDeclared(scope, declaredBy, loadParent, services, inputs);
  }
  const step = helmStepOf(set);
  if (step) return (await import('./helm/load')).loadRelease(scope, step, await linkFor(), services, inputs);
  const allowRemote = services.policy.allowsRemoteBases;
  return { rendered: await services.workspace.renderer.render(set, { allowRemote }, inputs) };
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
  return isPlain(set) || onlyDeclares
    ? problems.filter(({ file, isRefusal }) => isRefusal === true || files.has(file))
    : problems;
}
