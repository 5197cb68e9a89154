import { annotationOf, type KubeObject } from '../../object';

function eventsOf(object: KubeObject): string[] | undefined {
  return annotationOf(object, 'helm.sh/hook')
    ?.split(',')
    .map((event) => event.trim().toLowerCase());
}

export function isHook(object: KubeObject): boolean {
  return eventsOf(object) !== undefined;
}

/** False for a test, and for a hook of another command. */
export function takesPartIn(command: 'install' | 'upgrade', object: KubeObject): boolean {
  return eventsOf(object)?.some((event) => event === `pre-${command}` || event === `post-${command}`) ?? true;
}

export function runsAtUninstall(object: KubeObject): boolean {
  return eventsOf(object)?.some((event) => event === 'pre-delete' || event === 'post-delete') ?? false;
}
