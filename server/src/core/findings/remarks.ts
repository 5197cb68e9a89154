import { followPointer } from '../fields/navigate';
import { dig, type Pointer } from '../json';
import { listOf, truncate } from '../text/phrases';
import { sentence } from '../text/wording';
import { type Finding, finding } from './finding';
import { fieldFinding, type Situation } from './situation';

// Findings about the prediction itself, or passed on from the server.

export function unchecked(message: string, pointer: Pointer = []): Finding {
  return finding('unchecked', { message, pointer });
}

export function doubtFindings(situation: Situation): Finding[] {
  return situation.outcome.doubts.map(({ path, message }) =>
    path ? fieldFinding(situation, 'unchecked', path, { message }) : unchecked(message),
  );
}

export function warningFindings(situation: Situation): Finding[] {
  const { manifest, shape, outcome } = situation;
  return [...new Set(outcome.warnings)].map((warning) => {
    const message = `The server warns: ${sentence(truncate(warning, 600))}`;
    const pointer = leadingPointer(warning);
    if (pointer.length === 0 || dig(manifest, ...pointer) === undefined) {
      return finding('server-warning', { message, pointer: [], basis: outcome.basis });
    }
    return fieldFinding(situation, 'server-warning', followPointer(manifest, shape, pointer).path, {
      message,
      pointer,
    });
  });
}

/** Many warnings begin with the field that they are about: `spec.containers[0].env[1]: ...`. */
function leadingPointer(warning: string): Pointer {
  const field = /^([a-z][^\s:]*):/.exec(warning)?.[1] ?? '';
  return [...field.matchAll(/\[(\d+)\]|\[([^\]]*)\]|([^.[]+)/g)].map(([, index, key, name]) =>
    index ? Number(index) : (key ?? name ?? ''),
  );
}

export function cautionFindings({ outcome: { caution, basis } }: Situation): Finding[] {
  return caution ? [finding('applier-warning', { message: truncate(caution, 800), pointer: [], basis })] : [];
}

export function ambiguityFindings({ plan }: Situation): Finding[] {
  if (plan.alternatives.length === 0) return [];
  const others = plan.alternatives.map(({ applier, fieldManager }) =>
    fieldManager ? `${applier} as ${fieldManager}` : applier,
  );
  const message = `Checked for ${plan.applier} as ${plan.manager}, but this object's history also fits ${listOf(others)}. Name the applier to be sure.`;
  return [finding('applier-ambiguous', { message, pointer: [] })];
}
