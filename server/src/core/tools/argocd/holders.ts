import { groupKindOf, type KubeObject } from '../../object';

// The two kinds of object that hold ignore rules.

export const configName = 'argocd-cm';

export function isApplication(object: KubeObject): boolean {
  return groupKindOf(object) === 'Application.argoproj.io';
}

export function isConfig(object: KubeObject): boolean {
  return groupKindOf(object) === 'ConfigMap' && object.metadata.name === configName;
}

export function isHolder(object: KubeObject): boolean {
  return isApplication(object) || isConfig(object);
}

/** Rules out most files without parsing them. */
export function mayDeclareHolder(text: string): boolean {
  return text.includes(configName) || (text.includes('argoproj.io/v') && text.includes('Application'));
}
