import { previewTexts } from '../core/blame/preview';
import type { Assessment } from './assessment';

export interface Preview {
  before: string;
  after: string;
  /** "after the apply as gitops". */
  afterLabel: string;
}

/** The live object beside the predicted one. None where the apply is rejected or was not checked. */
export function previewOf({ live, outcome, shape, plan }: Assessment): Preview | undefined {
  if (!outcome?.result || !shape || !plan) return undefined;
  const when = outcome.conflicts.length > 0 ? 'refused; shown as if forced' : 'after the apply';
  return { ...previewTexts(live?.object, outcome.result, shape, plan), afterLabel: `${when} as ${plan.manager}` };
}
