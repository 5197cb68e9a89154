import { listAt } from '../../json';
import { annotationOf, type KubeObject } from '../../object';

export const syncOptionsAnnotation = 'argocd.argoproj.io/sync-options';

/** Argo CD reads these only from an object's annotation, and only from the Application. */
const ofObjectOnly = 'Force=';
const ofApplicationOnly = 'ClientSideApplyMigration=';

/** The Application's sync options, overridden by the object's. A live object's Replace and Force count too. */
export function syncOptionsOf(application: KubeObject | undefined, manifest?: KubeObject, live?: KubeObject): string[] {
  const isSticky = (option: string): boolean => option === 'Replace=true' || option === 'Force=true';
  const shared = listAt(application, 'spec', 'syncPolicy', 'syncOptions')
    .filter((each) => typeof each === 'string')
    .filter((option) => !option.startsWith(ofObjectOnly));
  const own = annotatedOptions(manifest).filter((option) => !option.startsWith(ofApplicationOnly));
  const options = [...shared, ...own, ...[...shared, ...annotatedOptions(live)].filter(isSticky)];
  return [...new Map(options.map((option) => [option.split('=')[0], option])).values()];
}

export function annotatedOptions(object: KubeObject | undefined): string[] {
  const options = annotationOf(object, syncOptionsAnnotation)?.split(',') ?? [];
  return options.map((option) => option.trim()).filter(Boolean);
}

export function serverSideOption(options: readonly string[]): boolean | undefined {
  if (options.includes('ServerSideApply=false')) return false;
  return options.includes('ServerSideApply=true') || undefined;
}
