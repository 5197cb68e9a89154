/** Text keeps the theme's own colour, whose contrast is the theme's to hold. A fate's colour is in its dot. */
export const style = `
  body { padding: 0 16px 20px; line-height: 1.4; color: var(--vscode-editor-foreground); }
  h1 { font-size: 1.4em; font-weight: 600; margin: 14px 0 2px; overflow-wrap: anywhere; }
  h2 { font-size: 1em; font-weight: 600; margin: 14px 0 2px; }
  p { margin: 2px 0; }
  a { color: var(--vscode-textLink-foreground); text-decoration: none; }
  table { border-collapse: collapse; width: 100%; table-layout: fixed; margin-top: 12px; }
  th, td { text-align: left; vertical-align: top; padding: 4px 8px 4px 0; overflow-wrap: anywhere; }
  th { font-weight: normal; }
  tbody tr { border-top: 1px solid var(--vscode-panel-border); }
  thead { position: sticky; top: 0; background: var(--vscode-editor-background); }
  thead th:first-child { width: 34%; }
  .agreed thead th:first-child { width: 44%; }
  .agreed td small { display: inline; margin-left: 6px; }
  tbody tr.why { border-top: none; }
  .why th, .why td { padding-top: 0; }
  .step { font-weight: normal; white-space: nowrap; }
  summary { cursor: pointer; }
  details ul { list-style: none; margin: 4px 0 0; padding-left: 1em; }
  code span { display: inline-block; }
  code { font: 0.9em var(--vscode-editor-font-family); color: inherit; background: none; padding: 0; }
  small, .faint { display: block; color: var(--vscode-descriptionForeground); }
  small { font-size: 0.92em; }
  .warning, .caveat, .news { border-left: 3px solid; padding: 2px 8px; margin: 8px 0; overflow-wrap: anywhere; }
  .warning { border-color: var(--vscode-editorWarning-foreground); }
  .caveat { border-color: var(--vscode-editorInfo-foreground); }
  .news { border-color: var(--vscode-errorForeground); font-weight: 600; }
  .fate::before { content: ''; display: inline-block; box-sizing: border-box; width: 9px; height: 9px; margin-right: 5px;
    border: 2px solid var(--colour); border-radius: 50%; }
  .deleted::before, .terminating::before { background: var(--colour); }
  .deleted { --colour: var(--vscode-errorForeground); font-weight: 600; }
  .terminating { --colour: var(--vscode-editorWarning-foreground); font-weight: 600; }
  .orphaned { --colour: var(--vscode-charts-blue); }
  .kept { --colour: var(--vscode-charts-green); }

  /* In a split editor an object's name gets a line of its own, so that all three policies fit under it. */
  @media (max-width: 620px) {
    table:not(.agreed), table:not(.agreed) thead, table:not(.agreed) tbody { display: block; }
    table:not(.agreed) tr { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); }
    table:not(.agreed) thead th:first-child, .why th { display: none; }
    table:not(.agreed) tbody th { grid-column: 1 / -1; padding-bottom: 0; }
    .agreed td small { display: block; margin: 0; }
    td[colspan='3'] { grid-column: span 3; }
  }
`;
