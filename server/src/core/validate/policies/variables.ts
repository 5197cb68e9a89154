import { type Json, listAt, stringAt } from '../../json';
import { groupOf, type KubeObject } from '../../object';
import type { Variables } from '../cel';
import type { UnknownKeys } from '../cel/from-json';
import type { Cel } from '../libraries';
import { isNamespace, operationOf, type Request, versionOf } from './matching';
import { settledNamespace } from './namespaces';
import { unknownKeysOfOthers } from './unknown-keys';

export interface Subject {
  cel: Cel;
  request: Request;
  unknownKeys: UnknownKeys;
  policy: KubeObject;
  params: KubeObject | null;
}

/** What a policy's expression can read. One that reads what is left out, such as `authorizer`, is undecided. */
export function variablesOf(subject: Subject, stage: 'matching' | 'validating'): Variables {
  const { cel, request, unknownKeys, policy, params } = subject;
  const other = { unknownKeys: unknownKeysOfOthers };
  const namespace = request.target.namespaced ? settledNamespace(request.namespace) : null;
  const variables: Variables = {
    object: cel.untyped(request.object, { unknownKeys, isWritten: true }),
    oldObject: cel.untyped(request.live ?? null),
    params: cel.untyped(params, other),
    request: cel.untyped(attributesOf(request), { unknownKeys: (_map, at) => unknownAttributes(request, at.length) }),
    variables: cel.lazyMap((name) => {
      const variable = listAt(policy, 'spec', 'variables').find((each) => stringAt(each, 'name') === name);
      return cel.valueOf(stringAt(variable, 'expression') ?? '', variables);
    }),
  };
  if (stage === 'validating' && namespace !== undefined) variables.namespaceObject = cel.untyped(namespace, other);
  return variables;
}

function attributesOf(request: Request): Json {
  const { target, object } = request;
  const { name, namespace } = object.metadata;
  const [group, version] = [groupOf(target.apiVersion), versionOf(target)];
  const kind = { group, version, kind: object.kind };
  const resource = { group, version, resource: target.plural ?? '' };
  return {
    ...{ kind, requestKind: kind, resource, requestResource: resource },
    ...{ operation: operationOf(request), dryRun: false },
    ...(name && { name }),
    ...(namespace && target.namespaced && { namespace }),
  };
}

function unknownAttributes({ object, target }: Request, depth: number): ReturnType<UnknownKeys> {
  if (depth > 0) return { keys: [] };
  const keys = ['userInfo', 'options', 'uid', 'object', 'oldObject'];
  if (!object.metadata.name) keys.push('name');
  if (!target.plural) keys.push('resource', 'requestResource');
  // For a Namespace, it depends on the URL that the tool sends to.
  if (isNamespace(object)) keys.push('namespace');
  return { keys };
}
