import { destinationFlags } from '../../destination';
import { annotationOf, type KubeObject } from '../../object';
import { shellCommand } from '../../text/escape';
import type { SetId } from '../plan';
import type { Tool } from '../tool';
import { ifRead } from '../unread';
import { releaseHead } from './head';
import { helmController, looksLikeHelm, releaseAnnotations, releaseOf } from './marks';
import { planHelm } from './plan';
import { helmTraces } from './traces';

export const helm: Tool = {
  name: 'helm',
  title: 'Helm',
  setNoun: 'release',
  setMarks: { annotations: releaseAnnotations },
  heads: [releaseHead],
  appliers: ['helm-server-side', 'helm-client-side'],
  defaultApplier: 'helm-server-side',
  managers: new Map([
    ['helm', 'helm-server-side'],
    [helmController, 'helm-server-side'],
  ]),
  isController: false,
  namespaceOption: 'Helm runs with --create-namespace',

  plan: planHelm,
  setOf,
  traces: helmTraces,
  recordedApplier(records) {
    const record = ifRead(records.helm);
    return record && (record.serverSide ? 'helm-server-side' : 'helm-client-side');
  },
  clueInLive: (live) =>
    releaseOf(live) && { applier: 'helm-client-side', reason: "it has a Helm release's annotations" },
  clueInManifest: ({ manifest, live }) =>
    !live && looksLikeHelm(manifest)
      ? { applier: 'helm-server-side', reason: "it is new and has Helm's labels" }
      : undefined,
  forceCommand(live, destination) {
    const release = setOf(live);
    if (!release) return undefined;
    const words = [`--namespace=${release.namespace}`, '--server-side=true', '--force-conflicts', '--', release.name];
    return {
      command: `helm upgrade ${destinationFlags(destination, '--kube-context')} ${shellCommand(...words)} "\${CHART:?}"`,
      note: 'Set CHART, and add your values.',
    };
  },
};

function setOf(live: KubeObject | undefined): Required<SetId> | undefined {
  const [name, namespace] = releaseAnnotations.map((each) => annotationOf(live, each));
  return name && namespace ? { tool: 'helm', namespace, name } : undefined;
}
