import type { DeletionPage, DeletionProgress } from '../../../server/src/protocol';
import { style } from './deletion-style';

type Policy = DeletionPage['policies'][number];
type Cell = DeletionPage['rows'][number]['cells'][number];

/** A page without scripts. Its links can only run the two given commands, and these get no text from the page. */
export function deletionHtml(
  page: DeletionPage,
  commands: { copy: string; refresh: string },
  time: Date,
  progress: DeletionProgress = 'not-begun',
): string {
  const { title, place, policiesAgree } = page;
  const policies = policiesAgree ? page.policies.slice(0, 1) : page.policies;
  const refresh = progress === 'deleted' ? '' : `<a href="command:${commands.refresh}">Refresh</a>`;
  const news = {
    'not-begun': '',
    terminating: `${title} is being deleted. This is the preview from before.`,
    deleted: `${title} has been deleted. This is the preview from before.`,
  }[progress];
  const ways = policies.map(
    ({ cascade, command, guarantee }, index) =>
      `<h2>${policiesAgree ? 'Command' : cascade}</h2>
      <p><code>${words(command)}</code> <a href="command:${commands.copy}?${index}">Copy</a></p>
      <p class="faint">${text(guarantee)}</p>`,
  );

  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
  <style>${style}</style>
</head>
<body>
  <h1>If you delete ${text(title)}</h1>
  <div class="faint">${text(place)}, as of ${time.toLocaleTimeString()}. A preview deletes nothing. ${refresh}</div>
  ${news && box('news', news)}
  ${page.notices.map((notice) => box(notice.type, notice.text)).join('')}
  ${table(page, policies)}
  ${ways.join('')}
</body>
</html>`;
}

function table({ rows, policiesAgree }: DeletionPage, policies: readonly Policy[]): string {
  const headings = policies.map(({ cascade, summary }, index) => {
    const name = policiesAgree ? '<b>with any --cascade</b>' : `<b>${cascade}</b>${index === 0 ? ' (default)' : ''}`;
    return `<th scope="col">${name}<small>${text(summary)}</small></th>`;
  });
  const body = rows.map(({ label, members, cells }) => {
    const heading = `<th scope="row">${members ? fold(label, members) : breakable(label)}</th>`;
    const shown = cells.slice(0, policies.length);
    const reasons = reasonsIn(shown, policies);
    if (policiesAgree) return `<tr>${heading}<td>${shown.map(fateOf).join('')}${reasons}</td></tr>`;
    const isOne = new Set(shown.map((cell) => cell.text)).size === 1;
    const fates = isOne
      ? `<td colspan="3">${shown.slice(0, 1).map(fateOf).join('')} under all three</td>`
      : shown.map((cell) => `<td>${fateOf(cell)}</td>`).join('');
    return `<tr>${heading}${fates}</tr>${reasons && `<tr class="why"><th></th><td colspan="3">${reasons}</td></tr>`}`;
  });
  return `<table${policiesAgree ? ' class="agreed"' : ''}>
    <thead><tr><th></th>${headings.join('')}</tr></thead>
    <tbody>${body.join('')}</tbody>
  </table>`;
}

function fateOf(cell: Cell): string {
  const words = text(cell.text).replace(/\(step \d+\)/, '<span class="step">$&</span>');
  return `<span class="fate ${cell.fate}" title="${text(cell.reason)}">${words}</span>`;
}

/** Each once, with the policies that it holds for unless that is all. */
function reasonsIn(cells: readonly Cell[], policies: readonly Policy[]): string {
  const reasons = new Set(cells.flatMap(({ isPlain, reason }) => (isPlain ? [] : reason)));
  const lines = [...reasons].map((reason) => {
    const names = policies.filter((_, column) => cells[column]?.reason === reason).map(({ cascade }) => cascade);
    return names.length < policies.length ? `${names.join(', ')}: ${reason}` : reason;
  });
  return lines.map((line) => `<small>${text(line)}</small>`).join('');
}

function fold(label: string, members: string[]): string {
  const items = members.map((member) => `<li>${breakable(member)}</li>`);
  return `<details><summary>${text(label)}</summary><ul>${items.join('')}</ul></details>`;
}

function breakable(label: string): string {
  return text(label).replace('/', '/<wbr>');
}

/** A line breaks between words, and not after the dashes of a flag. */
function words(command: string): string {
  return text(command).replace(/\S+/g, '<span>$&</span>');
}

function box(type: string, sentence: string): string {
  return `<div class="${type}">${text(sentence)}</div>`;
}

function text(raw: string): string {
  return raw.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
