import path from 'node:path';
import { commands, type Disposable, type Memento, RelativePattern, ViewColumn, window, workspace } from 'vscode';
import { type ChartTarget, editorCommands, schemes } from '../../server/src/protocol';
import { command } from './command';
import type { Server } from './server';
import { documentUri } from './server-documents';
import { labelText, releaseLabel } from './text';

/** Renders the chart of the active file for a release, beside it. */
export function registerChart(server: Server, memory: Memento): Disposable[] {
  return [
    command(editorCommands.checkChart, async () => {
      const uri = window.activeTextEditor?.document.uri.toString();
      if (!uri) throw new Error('Open a file of a Helm chart first.');
      const { all = [], chosen } = server.activeStatus?.release ?? {};
      if (!chosen && all.length > 0) return void commands.executeCommand(editorCommands.chooseRelease);
      const known = await server.request('kubeOwnership/chartOf', { uri });
      const key = `release of ${known.chart}`;
      const target = known.release ? known : await askForRelease({ ...known, ...memory.get<ChartTarget>(key) });
      if (!target) return;
      await memory.update(key, target);
      const { chart, release, namespace, values } = target;
      const title = `${releaseLabel({ name: release, namespace })} (rendered)`;
      const rendered = documentUri(schemes.chart, [title], { chart, release, namespace, values } satisfies ChartTarget);
      await window.showTextDocument(rendered, { viewColumn: ViewColumn.Beside, preview: false });
    }),
  ];
}

async function askForRelease({
  chart,
  release,
  namespace,
  values = [],
}: ChartTarget): Promise<ChartTarget | undefined> {
  const name = await window.showInputBox({ prompt: 'The name of the release', value: release ?? path.basename(chart) });
  if (!name) return undefined;
  const place = await window.showInputBox({
    prompt: "Its namespace. Leave it empty for the context's.",
    value: namespace,
  });
  if (place === undefined) return undefined;

  const folder = workspace.workspaceFolders?.find(({ uri }) => chart.startsWith(uri.fsPath)) ?? chart;
  const found = await workspace.findFiles(
    new RelativePattern(folder, '**/*values*.{yaml,yml}'),
    '**/node_modules/**',
    200,
  );
  const files = found
    .map(({ fsPath }) => fsPath)
    .filter((file) => file !== path.join(chart, 'values.yaml'))
    .sort();
  const items = files.map((file) => ({
    label: labelText(workspace.asRelativePath(file)),
    file,
    picked: values.includes(file),
  }));
  const chosen =
    items.length > 0
      ? await window.showQuickPick(items, { canPickMany: true, placeHolder: "Values files, on top of the chart's own" })
      : [];
  return (
    chosen && {
      chart,
      release: name.trim(),
      namespace: place.trim() || undefined,
      values: chosen.map(({ file }) => file),
    }
  );
}
