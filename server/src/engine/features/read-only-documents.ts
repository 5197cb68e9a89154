import path from 'node:path';
import { displayForm } from '../../core/blame/display';
import { Failure } from '../../core/failure';
import { printYaml } from '../../core/manifest/print';
import { Inputs } from '../../core/revisions';
import type { Rules } from '../../workspace/project';
import type { DocumentId, Documents } from '../documents';
import type { Services } from '../services';

/** The text of a document that shows a live object or a rendered chart. */
export async function contentOf(id: DocumentId, documents: Documents, services: Services): Promise<string> {
  const { name, live, chart } = id;
  if (live) {
    const { cluster } = await services.connections.linkTo(live.origin);
    if (cluster instanceof Failure) throw cluster;
    return printYaml(displayForm((await cluster.inspect(await cluster.addressOf(live.object))).live));
  }
  if (!chart) throw new Failure('not-found', 'This link is damaged. Open the document again.');
  if (!services.policy.isTrusted) throw new Failure('render', 'Helm does not run until you trust this workspace.');
  await services.workspace.files.rescan();
  await rulesOfChart(chart.chart, services);
  return (await documents.loadChart({ name, chart }, new Inputs())).rendered.shown?.text ?? '';
}

/** The chart that a file belongs to, with what the rules say of its release. */
export async function chartOf(file: string, services: Services): Promise<NonNullable<DocumentId['chart']>> {
  const role = await services.workspace.layoutAround(path.dirname(file), new Inputs()).roleOf(file);
  if (!('chart' in role)) throw new Failure('not-found', 'This file is not part of a Helm chart. Open one that is.');
  const { helm, namespace } = await rulesOfChart(role.chart, services);
  return { chart: role.chart, namespace, ...helm };
}

async function rulesOfChart(chart: string, { workspace }: Services): Promise<Rules> {
  const rules = await workspace.rulesFor(chart, new Inputs());
  if (!rules.mistakes) return rules;
  throw new Failure('config', `Mend .kube-ownership.yaml first: ${rules.mistakes[0]?.message ?? ''}`);
}
