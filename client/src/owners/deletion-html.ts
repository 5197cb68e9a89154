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
  ${notices(page, policies, 'warnings')}
  ${notices(page, policies, 'caveats')}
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
    const heading = members ? fold(label, members) : breakable(label);
    return `<tr><th scope="row">${heading}</th>${cellsOf(cells.slice(0, policies.length))}</tr>`;
  });
  return `<table${policiesAgree ? ' class="agreed"' : ''}>
    <thead><tr><th></th>${headings.join('')}</tr></thead>
    <tbody>${body.join('')}</tbody>
  </table>`;
}

/** What holds under every policy is said once. */
function cellsOf(cells: readonly Cell[]): string {
  const isOne = cells.length > 1 && new Set(cells.map((cell) => cell.text + cell.reason)).size === 1;
  const html = (cell: Cell): string => {
    const scope = isOne ? ' <span class="scope">under all three</span>' : '';
    const reason = cell.isPlain ? '' : `<small>${text(cell.reason)}</small>`;
    const fate = `<span class="fate ${cell.fate}" title="${text(cell.reason)}">${text(cell.text)}</span>`;
    return `<td${isOne ? ` colspan="${cells.length}"` : ''}>${fate}${scope}${reason}</td>`;
  };
  return (isOne ? cells.slice(0, 1) : cells).map(html).join('');
}

/** Each sentence once, with the policies that it holds for unless that is all. Lost claims come first either way. */
function notices(page: DeletionPage, policies: readonly Policy[], key: 'warnings' | 'caveats'): string {
  const partial = [...new Set(policies.flatMap((policy) => policy[key]))].map((sentence) => {
    const names = policies.filter((policy) => policy[key].includes(sentence)).map(({ cascade }) => cascade);
    return `Under ${names.join(' or ')}: ${sentence}`;
  });
  const all = [...page[key], ...partial];
  const isOnClaims = (sentence: string): boolean => sentence.includes('volume claim');
  return [...all.filter(isOnClaims), ...all.filter((sentence) => !isOnClaims(sentence))]
    .map((sentence) => box(key === 'warnings' ? 'warning' : 'caveat', sentence))
    .join('');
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
