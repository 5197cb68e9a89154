import { asFailure } from '../../../core/failure';
import { dig, equal, listAt, mapAt, omit, type Pointer, stringAt } from '../../../core/json';
import { Memo } from '../../../core/memo';
import type { KubeObject } from '../../../core/object';
import type { Inputs } from '../../../core/revisions';
import { mentions, spellingsOf } from '../../../core/sets/concealed';
import type { Problem, Rendered, RenderedObject } from '../../../core/sets/rendered';
import { rewritten } from '../../../core/sets/rewritten';
import { listOf } from '../../../core/text/phrases';
import { type Substituted, substituted, type Variables } from '../../../core/tools/flux/substitution';
import { textOf } from '../../../core/values/effects';
import { leavesOf, withPart } from '../../../core/values/leaves';
import { checkable } from '../build';
import { type Declaration, placeIn, subjectOf } from '../declaration';
import { dataOf, referenced, secretTextsOf } from './referenced';

// What kustomize-controller does to each object once it is built.

const substitutions = new Memo<Substituted>();

export async function afterBuild(
  built: Rendered,
  declaration: Declaration,
  inputs: Inputs,
): Promise<{ rendered: Rendered; notes: string[] }> {
  const { missing, ...variables } = await variablesOf(declaration, inputs);
  const stamp = JSON.stringify([[...variables.values], variables.unread]);
  const secrets: string[] = [];
  const unset = new Set<string>();

  const rendered = rewritten(built, (each) => {
    if (dig(each.object, 'sops', 'mac') !== undefined) return decrypted(each, declaration);
    try {
      const result = substitutions.get(each.object, [stamp], () =>
        substituted(each.object, each.printed ?? '', variables),
      );
      secrets.push(...result.secrets);
      for (const name of result.unset) unset.add(name);
      return withVariables(each, result, variables);
    } catch (error) {
      return { ...each.locate([]), message: asFailure(error).message };
    }
  });
  const names = listOf([...unset], 4);
  return {
    rendered: {
      ...rendered,
      problems: [...rendered.problems, ...missing],
      secrets: [...spellingsOf([...secrets, ...(await secretVariablesOf(declaration, inputs))]), ...secrets],
    },
    notes: names
      ? [
          `${subjectOf(declaration)} has no value for ${names}. That is taken as empty, but fails the build from kustomize-controller 1.9 on.`,
        ]
      : [],
  };
}

/** Used or not, and of the live Kustomization too: the live objects can hold any of them, also as part of a name. */
async function secretVariablesOf(declaration: Declaration, inputs: Inputs): Promise<string[]> {
  const texts = await secretTextsOf(['postBuild', 'substituteFrom'], declaration, inputs);
  return texts
    .filter((text) => !['true', 'false'].includes(text))
    .flatMap((text) => [
      text,
      text.replace('.', '-'),
      text.replaceAll('.', '-'),
      text.toLowerCase(),
      text.toUpperCase(),
    ]);
}

async function variablesOf(declaration: Declaration, inputs: Inputs): Promise<Variables & { missing: Problem[] }> {
  const missing: Problem[] = [];
  const { object, id } = declaration;
  const values = new Map<string, { text: string; isSecret: boolean }>();
  const unread: string[] = [];
  for (const [index, reference] of listAt(object, 'spec', 'postBuild', 'substituteFrom').entries()) {
    const [kind = '', name = ''] = [stringAt(reference, 'kind'), stringAt(reference, 'name')];
    const { next, isUnread } = await referenced(
      { groupKind: kind, namespace: id.namespace, name },
      declaration,
      inputs,
    );
    const isMissing = !next && !isUnread && dig(reference, 'optional') !== true;
    if (isUnread || isMissing) unread.push(`the ${kind} ${name}`);
    if (isMissing) {
      const place = placeIn(declaration, ['spec', 'postBuild', 'substituteFrom', index], declaration.site.top);
      const message = `${subjectOf(declaration)} applies and prunes nothing until the ${kind} ${name} exists.`;
      missing.push({ ...place, message });
    }
    for (const [key, text] of dataOf(next))
      values.set(key, { text: text.replaceAll('\n', ''), isSecret: kind === 'Secret' });
  }
  const inherited = declaration.secrets;
  for (const [key, value] of Object.entries(mapAt(object, 'spec', 'postBuild', 'substitute'))) {
    const text = (textOf(value) ?? '').replaceAll('\n', '');
    values.set(key, { text, isSecret: inherited.some((secret) => mentions(text, secret)) });
  }
  return { values, missing, unread: unread.length > 0 ? listOf(unread) : undefined };
}

function withVariables(
  each: RenderedObject,
  { object, unknown, secrets }: Substituted,
  variables: Variables,
): RenderedObject | Problem {
  const cause = `a variable from ${variables.unread ?? ''}, which could not be read`;
  const inName = unknown.find((pointer) => ['metadata.name', 'metadata.namespace'].includes(pointer.join('.')));
  if (inName) return { ...each.locate(inName), message: `Which object this is depends on ${cause}.` };

  const isSubstituted = (pointer: Pointer): boolean => !equal(dig(each.object, ...pointer), dig(object, ...pointer));
  const texts = [...variables.values.values()].map(({ text }) => text).filter((text) => text.length >= 4);
  return checkable({
    ...each,
    object,
    secretFields: leavesOf(secrets.length > 0 ? object : {}, 'by-item')
      .filter(
        ({ pointer, value }) => isSubstituted(pointer) && secrets.some((secret) => textOf(value)?.includes(secret)),
      )
      .map(({ pointer }) => pointer),
    ...(unknown.length > 0 && { unknown: { pointers: unknown, cause, isMadeUp: true } }),
    allows(edit) {
      const copiesVariable = 'set' in edit && texts.some((text) => mentions(edit.value, text));
      return !isSubstituted('set' in edit ? edit.set : edit.remove) && !copiesVariable && each.allows?.(edit) !== false;
    },
  });
}

/** Only the controller has the keys, so the object keeps its shape and loses its values. */
function decrypted(each: RenderedObject, declaration: Declaration): RenderedObject | Problem {
  if (dig(declaration.object, 'spec', 'decryption') === undefined) {
    const message = `${subjectOf(declaration)} will apply nothing: this is encrypted with SOPS, and it has no spec.decryption.`;
    return { ...each.locate(['sops']), message, isRefusal: true };
  }
  const bare = omit(each.object, 'sops');
  const pointers = leavesOf(bare, 'by-item').flatMap(({ pointer, value }) =>
    typeof value === 'string' && value.startsWith('ENC[') ? [pointer] : [],
  );
  const object = pointers.reduce((rest, pointer) => withPart(rest, pointer, '') as KubeObject, bare as KubeObject);
  const unknown = { pointers, cause: 'what is encrypted with SOPS', isMadeUp: true };
  return checkable({ ...each, object, unknown, allows: () => false });
}
