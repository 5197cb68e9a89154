import type { History } from '../blame/history';
import { pathKey } from '../fields/path';
import { autoscaledFindings } from './autoscaled-replicas';
import { conflictFindings } from './conflict';
import { droppedFindings } from './dropped';
import { effectsOf } from './effects';
import { contestedFindings } from './field-contested';
import { retainedFindings } from './field-retained';
import type { Finding } from './finding';
import { overwriteFindings } from './overwrite';
import { rejectedFindings } from './rejected';
import { ambiguityFindings, cautionFindings, doubtFindings, warningFindings } from './remarks';
import type { Situation } from './situation';

/** Everything worth saying about one apply. */
export function findingsOf(situation: Situation, history: History): Finding[] {
  const effects = effectsOf(situation);
  return [
    ...firstForEachField([
      ...conflictFindings(situation, effects),
      ...rejectedFindings(situation),
      ...doubtFindings(situation),
      ...droppedFindings(situation, effects),
      ...overwriteFindings(situation, effects),
      ...retainedFindings(situation, effects),
    ]),
    ...warningFindings(situation),
    ...cautionFindings(situation),
    ...autoscaledFindings(situation),
    ...contestedFindings(situation, history),
    ...ambiguityFindings(situation),
  ];
}

function firstForEachField(findings: Finding[]): Finding[] {
  const codeAt = new Map<string, string>();
  return findings.filter(({ path, code }) => {
    if (!path) return true;
    const key = pathKey(path);
    if (!codeAt.has(key)) codeAt.set(key, code);
    return codeAt.get(key) === code;
  });
}
