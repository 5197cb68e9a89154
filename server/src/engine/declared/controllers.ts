import type { ObjectId } from '../../core/object';
import type { DeclarationKind } from '../../core/tools/declarations';
import { applications } from './argocd/application';
import type { Controller } from './declaration';
import { helmReleases } from './flux/helm-release';
import { kustomizations } from './flux/kustomization';

export function controllerOf({ kind }: Pick<ObjectId, 'kind'>): Controller {
  const controllers: Record<DeclarationKind, Controller> = {
    Kustomization: kustomizations,
    HelmRelease: helmReleases,
    Application: applications,
  };
  return controllers[kind as DeclarationKind];
}
