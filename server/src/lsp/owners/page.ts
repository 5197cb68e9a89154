import { plainText } from '../../core/text/escape';
import { agree, compare, type DeletionPreview, describeCoverage, shared, titleOf } from '../../engine';
import type { DeletionPage } from '../../protocol';

export function deletionPage(preview: DeletionPreview, source: string): DeletionPage {
  const { target, policies } = preview;
  const [warnings, caveats] = [shared(policies, 'warnings'), shared(policies, 'caveats')];
  const own = (sentences: string[], common: string[]) =>
    sentences.filter((each) => !common.includes(each)).map(plainText);
  return {
    title: plainText(titleOf(target)),
    place: plainText(target.namespace ? `Namespace ${target.namespace} of ${source}` : source),
    policies: policies.map(({ objects, ...policy }) => ({
      ...policy,
      warnings: own(policy.warnings, warnings),
      caveats: own(policy.caveats, caveats),
    })),
    policiesAgree: agree(policies),
    rows: compare(policies).map(({ label, members, cells }) => ({
      label: plainText(label),
      members: members?.map(plainText),
      cells: cells.map((cell) => ({ ...cell, reason: plainText(cell.reason) })),
    })),
    warnings: [...warnings, ...describeCoverage(preview)].map(plainText),
    caveats: caveats.map(plainText),
  };
}
