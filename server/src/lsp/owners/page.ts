import { plainText } from '../../core/text/escape';
import {
  agree,
  compare,
  type DeletionPreview,
  describeCoverage,
  noticesOf,
  sharedWarnings,
  titleOf,
} from '../../engine';
import type { DeletionPage } from '../../protocol';

export function deletionPage(preview: DeletionPreview, source: string): DeletionPage {
  const { target, policies } = preview;
  const shared = sharedWarnings(policies);
  const gaps = describeCoverage(preview);
  const notices = [...noticesOf(policies), ...gaps.map((text) => ({ type: 'warning' as const, text }))];
  return {
    title: plainText(titleOf(target)),
    place: plainText(target.namespace ? `Namespace ${target.namespace} of ${source}` : source),
    policies: policies.map(({ objects, warnings, caveats, ...policy }) => ({
      ...policy,
      warnings: warnings.filter((warning) => !shared.includes(warning)).map(plainText),
    })),
    policiesAgree: agree(policies),
    rows: compare(policies).map(({ label, members, cells }) => ({
      label: plainText(label),
      members: members?.map(plainText),
      cells: cells.map((cell) => ({ ...cell, reason: plainText(cell.reason) })),
    })),
    warnings: [...shared, ...gaps].map(plainText),
    notices: notices.map(({ type, text }) => ({ type, text: plainText(text) })),
  };
}
