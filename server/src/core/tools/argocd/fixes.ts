import { createPatch } from 'rfc6902';
import type { Destination } from '../../destination';
import type { Shape } from '../../fields/shape';
import { kubectlIn } from '../../findings/commands';
import type { Fix } from '../../findings/fix';
import type { Code, Finding } from '../../findings/registry';
import { dig, equal } from '../../json';
import { printInline } from '../../manifest/print';
import type { KubeObject } from '../../object';
import { fileNameOf, type RenderedObject } from '../../sets/rendered';
import { fieldTitle } from '../../text/field-title';
import { listOf } from '../../text/phrases';
import { coversOver } from './covers';
import { autoscalerManager, type Ignoring } from './ignoring';
import { type Addition, amendedSpec, ignoringPath } from './new-rule';
import { respectOption, respectsRules, rulesIn } from './rules';
import type { Holding } from './setup';

const contested: readonly Code[] = [
  'overwrite',
  'conflict',
  'field-contested',
  'autoscaled-replicas',
  'ignored-but-synced',
];

/** One change to the Application: in its file where there is one, and otherwise, or failing that, handed over. */
export interface RuleFix {
  inFile?: { subject: RenderedObject; fix: Fix };
  handedOver: Fix;
}

/** The object that a finding is about, and where commands are aimed. */
export interface RuleFacts {
  manifest: KubeObject;
  shape: Shape;
  ignoring: Ignoring;
  destination: Destination;
}

/** The ways to make Argo CD leave a contested field alone. */
export function ruleFixes(finding: Finding, facts: RuleFacts): RuleFix[] {
  const { code, path: field, pointer, managers } = finding;
  const { manifest, shape, ignoring } = facts;
  // Argo CD copies live values into data, which stringData then overrides.
  if (!field || !contested.includes(code) || pointer[0] === 'stringData') return [];
  const { application } = ignoring.setup;
  const fixFor = (title: string, addition?: Addition): RuleFix[] => {
    const spec = amendedSpec(application.object, manifest, addition);
    if (equal(spec, dig(application.object, 'spec'))) return [];
    const widens = !respectsRules(application.object) && rulesIn(application.object).length > (addition ? 0 : 1);
    const note = widens ? `${respectOption} holds for the Application's other ignore rules too.` : undefined;
    const { declared } = application;
    const edits = (['ignoreDifferences', 'syncPolicy'] as const).flatMap((key) =>
      spec[key] === undefined ? [] : { set: ['spec', key], value: spec[key] },
    );
    const inFile = declared && {
      subject: declared,
      fix: { title: `${title}: edit ${fileNameOf(declared)}`, edits, note },
    };
    return [{ inFile, handedOver: handOver(title, application, facts, addition) }];
  };

  const label = fieldTitle(field);
  if (code === 'ignored-but-synced' || coversOver(ignoring.covers, field, pointer).length > 0)
    return fixFor(`Have Argo CD keep the live ${label}, with RespectIgnoreDifferences`);
  const rivals = code === 'autoscaled-replicas' ? [autoscalerManager] : managers;
  return [
    ...fixFor(`Have Argo CD ignore ${label}`, ignoringPath(manifest, shape, field)),
    ...(rivals.length > 0
      ? fixFor(`Have Argo CD ignore the fields of ${listOf(rivals, 3)}`, {
          type: 'managedFieldsManagers',
          texts: rivals,
        })
      : []),
  ];
}

function handOver(
  title: string,
  { inCluster }: Holding,
  { manifest, destination }: RuleFacts,
  addition: Addition | undefined,
): Fix {
  const yaml = printInline({ spec: amendedSpec(undefined, manifest, addition) }, true);
  // A patch to an Application that an ApplicationSet generates would be undone.
  const isGenerated = inCluster?.metadata.ownerReferences?.some(({ kind }) => kind === 'ApplicationSet');
  if (!inCluster || isGenerated) {
    const home = isGenerated ? "the template of the Application's ApplicationSet" : 'the Application';
    return { title: `${title}: copy the YAML`, command: yaml, note: `Add this to the lists in ${home}.` };
  }
  const patch = createPatch({ spec: inCluster.spec }, { spec: amendedSpec(inCluster, manifest, addition) });
  const command = kubectlIn(
    destination,
    inCluster.metadata.namespace,
    'patch',
    `applications.argoproj.io/${inCluster.metadata.name ?? ''}`,
    '--type=json',
    `--patch=${JSON.stringify(patch)}`,
  );
  const note = `It changes the live Application. If that is kept in Git, add this there instead: ${yaml}`;
  return { title: `${title}: copy the command`, command, note };
}
