import type { DeletionPage } from '../../../server/src/protocol';

const style = `
  body { padding: 0 20px 20px; line-height: 1.4; }
  h1 { font-size: 1.5em; font-weight: 600; margin: 16px 0 2px; overflow-wrap: anywhere; }
  a { color: var(--vscode-textLink-foreground); text-decoration: none; }
  table { border-collapse: collapse; width: 100%; min-width: 560px; table-layout: fixed; margin-top: 12px; }
  th, td { text-align: left; vertical-align: top; padding: 5px 12px 5px 0; overflow-wrap: anywhere; }
  th { font-weight: normal; }
  tbody tr, tfoot tr { border-top: 1px solid var(--vscode-panel-border); }
  thead th { position: sticky; top: 0; background: var(--vscode-editor-background); }
  tfoot { border-top: 2px solid var(--vscode-panel-border); }
  thead th:first-child { width: 31%; }
  summary { cursor: pointer; }
  details ul { list-style: none; margin: 4px 0 0; padding-left: 1em; }
  code span { display: inline-block; }
  code { font: 0.88em var(--vscode-editor-font-family); color: inherit; background: none; padding: 0; }
  small, .faint { display: block; color: var(--vscode-descriptionForeground); }
  .warning { border-left: 3px solid var(--vscode-editorWarning-foreground); padding: 2px 8px; margin: 8px 0; }
  .deleted { color: var(--vscode-errorForeground); }
  .terminating { color: var(--vscode-editorWarning-foreground); }
  .orphaned { color: var(--vscode-charts-blue); }
  .kept { color: var(--vscode-gitDecoration-addedResourceForeground); }
`;

/** A page without scripts. Its links can only run the two given commands, and these get no text from the page. */
export function deletionHtml(page: DeletionPage, commands: { copy: string; refresh: string }, time: Date): string {
  const { title, place, policies, rows, warnings } = page;
  const row = (heading: string, cells: string[]) =>
    `<tr><th scope="row">${heading}</th>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`;
  const headings = policies.map(
    ({ cascade, summary }, index) =>
      `<th scope="col"><b>${cascade}</b>${index === 0 ? ' (default)' : ''}<small>${text(summary)}</small></th>`,
  );
  const body = rows.map(({ label, members, cells }) =>
    row(
      members ? fold(label, members) : breakable(label),
      cells.map(
        (cell) =>
          `<span class="${cell.fate}" title="${text(cell.reason)}">${text(cell.text)}</span>${cell.isPlain ? '' : `<small>${text(cell.reason)}</small>`}`,
      ),
    ),
  );
  const hasOwnWarnings = policies.some((policy) => policy.warnings.length > 0);

  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
  <style>${style}</style>
</head>
<body>
  <h1>If you delete ${text(title)}</h1>
  <div class="faint">${text(place)}, as of ${time.toLocaleTimeString()}. Nothing has been deleted. <a href="command:${commands.refresh}">Refresh</a></div>
  ${boxes(warnings)}
  <table>
    <thead><tr><th></th>${headings.join('')}</tr></thead>
    <tbody>${
      hasOwnWarnings
        ? row(
            '',
            policies.map((policy) => boxes(policy.warnings)),
          )
        : ''
    }${body.join('')}</tbody>
    <tfoot>
      ${row(
        'Command',
        policies.map(
          ({ command }, index) =>
            `<code>${words(command)}</code><br><a href="command:${commands.copy}?${index}">Copy</a>`,
        ),
      )}
      ${row(
        'What its return means',
        policies.map(({ guarantee }) => text(guarantee)),
      )}
    </tfoot>
  </table>
</body>
</html>`;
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

function boxes(warnings: string[]): string {
  return warnings.map((warning) => `<div class="warning">${text(warning)}</div>`).join('');
}

function text(raw: string): string {
  return raw.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
