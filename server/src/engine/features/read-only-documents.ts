import path from 'node:path';
import { displayForm } from '../../core/blame/display';
import { Failure } from '../../core/failure';
import { printYaml } from '../../core/manifest/print';
import { Inputs } from '../../core/revisions';
import type { Rules } from '../../workspace/project';
import type { DocumentId, Documents } from '../documents';
import { readInChart } from '../helm/documents';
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

/** The chart that a file belongs to, with the release that it is checked as, or else what the rules say. */
export async function chartOf(file: string, services: Services): Promise<NonNullable<DocumentId['chart']>> {
  const inputs = new Inputs();
  const reading = await readInChart(file, services, inputs);
  const chart =
    reading?.chart ?? (await services.workspace.layoutAround(path.dirname(file), inputs).chartRoleOf(file))?.chart;
  if (!chart) throw new Failure('not-found', 'This file is not part of a Helm chart. Open one that is.');
  const { helm = [], namespace } = await rulesOfChart(chart, services);
  const { chosen } = reading?.release ?? {};
  const rule = helm.find(
    ({ release, namespace: own = chosen?.namespace }) =>
      (release ?? chosen?.name) === chosen?.name && own === chosen?.namespace,
  );
  // Matched values files are left out, so that a release has one document whatever they turn out to be.
  return { chart, namespace: chosen?.namespace || namespace, release: chosen?.name, values: rule?.values };
}

async function rulesOfChart(chart: string, { workspace }: Services): Promise<Rules> {
  const rules = await workspace.rulesFor(chart, new Inputs());
  if (!rules.mistakes) return rules;
  throw new Failure('config', `Mend .kube-ownership.yaml first: ${rules.mistakes[0]?.message ?? ''}`);
}
