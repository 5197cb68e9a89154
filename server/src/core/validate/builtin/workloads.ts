import { dig, isEmpty, type Json, type JsonObject, listAt, mapAt, stringAt } from '../../json';
import { selects } from '../selectors';
import {
  among,
  atMostCharacters,
  countOrPercent,
  countOrShare,
  dnsLabel,
  notNegative,
  positive,
  range,
} from './formats';
import {
  all,
  breach,
  type Breach,
  clash,
  fields,
  forbidden,
  must,
  onCreate,
  onlyIn,
  orEmpty,
  required,
  type Rule,
  type RuleTable,
  when,
} from './rule';

const templateLabels = ['template', 'metadata', 'labels'];

const selectsTemplate: Rule = (spec) => {
  const [selector, labels] = [mapAt(spec, 'selector'), mapAt(spec, ...templateLabels)];
  if (selects(selector, (key) => stringAt(labels, key) ?? null) !== false) return [];
  const [key] = Object.entries(mapAt(selector, 'matchLabels')).find(([name, value]) => labels[name] !== value) ?? [];
  if (key === undefined) return [breach(templateLabels, 'the labels do not match the selector')];
  return [
    clash(
      [...templateLabels, key],
      ['selector', 'matchLabels', key],
      `the template's label ${key} does not match the selector`,
    ),
  ];
};

const keepsRunning = all(
  selectsTemplate,
  fields({
    selector: must((selector) => !isEmpty(selector), 'may not be empty'),
    replicas: notNegative,
    minReadySeconds: notNegative,
    'template.spec.restartPolicy': among('Always'),
    'template.spec.activeDeadlineSeconds': forbidden('may be set only in a Job or a Pod'),
  }),
);

function isZero(count: Json | undefined): boolean {
  return count === 0 || (typeof count === 'string' && /^0+%$/.test(count));
}

const makesProgress = when(
  ({ maxSurge }) => isZero(maxSurge),
  fields({ maxUnavailable: must((count) => !isZero(count), 'may not be 0 while maxSurge is 0') }),
);

function onlyForRollingUpdate(otherType: string): Rule {
  return when(
    ({ type }) => type === otherType,
    fields({ rollingUpdate: forbidden(`may not be set with type: ${otherType}`) }),
  );
}

const isIndexed = ({ completionMode }: JsonObject): boolean => completionMode === 'Indexed';
const needsIndexes = forbidden('needs completionMode: Indexed');

const selectsNothingOwn = must(
  (selector) => Object.keys(mapAt(selector, 'matchLabels')).every((key) => key.endsWith('job-name')),
  'is generated for a new Job. Remove it, or set manualSelector: true',
);

const schedule = must((value) => {
  const line =
    stringAt(value)
      ?.replace(/^(CRON_)?TZ=\S+/, '')
      .trim() ?? '';
  return line.startsWith('@') || line.split(/\s+/).length === 5;
}, 'must have five fields: minute, hour, day, month and weekday');

const namesGroupOfTarget = fields({
  scaleTargetRef: onlyIn(
    { since: 34 },
    when(
      ({ kind, apiVersion }) => kind !== 'ReplicationController' && !stringAt(apiVersion)?.includes('/'),
      () => [breach(['apiVersion'], 'must name the API group, as in apps/v1')],
    ),
  ),
});

const deadlineOutlastsReadiness: Rule<JsonObject> = ({
  progressDeadlineSeconds: deadline,
  minReadySeconds: ready = 0,
}) =>
  typeof deadline === 'number' && deadline <= Number(ready)
    ? [
        clash(
          ['progressDeadlineSeconds'],
          ['minReadySeconds'],
          'progressDeadlineSeconds must be more than minReadySeconds',
        ),
      ]
    : [];

const hasSourceOfType: Rule = (metric, write) => {
  const type = stringAt(metric, 'type') ?? '';
  const source = type.charAt(0).toLowerCase() + type.slice(1);
  const types = among('Resource', 'ContainerResource', 'Pods', 'Object', 'External');
  const unknown = fields({ type: types })(metric, write);
  return unknown.length > 0 ? unknown : required(source, `with type: ${type}`)(metric, write);
};

export const workloadRules: RuleTable = {
  'apps.v1.ReplicaSetSpec': [keepsRunning],
  'apps.v1.DeploymentSpec': [keepsRunning, fields({ revisionHistoryLimit: notNegative }), deadlineOutlastsReadiness],
  'apps.v1.DeploymentStrategy': [onlyForRollingUpdate('Recreate')],
  'apps.v1.RollingUpdateDeployment': [
    fields({ maxSurge: countOrPercent, maxUnavailable: countOrShare }),
    makesProgress,
  ],
  'apps.v1.DaemonSetSpec': [keepsRunning, fields({ revisionHistoryLimit: notNegative })],
  'apps.v1.DaemonSetUpdateStrategy': [
    when(
      ({ type }) => type === 'RollingUpdate',
      fields({
        'rollingUpdate.maxSurge': countOrShare,
        'rollingUpdate.maxUnavailable': countOrShare,
        rollingUpdate: all(
          makesProgress,
          when(
            ({ maxUnavailable }) => !isZero(maxUnavailable),
            fields({ maxSurge: must(isZero, 'needs maxUnavailable: 0') }),
          ),
        ),
      }),
    ),
  ],
  'apps.v1.StatefulSetSpec': [
    keepsRunning,
    fields({
      'ordinals.start': notNegative,
      serviceName: onCreate(onlyIn({ since: 34 }, orEmpty(dnsLabel))),
      'volumeClaimTemplates.*.metadata.name': onCreate(onlyIn({ since: 34 }, dnsLabel)),
    }),
  ],
  'apps.v1.StatefulSetUpdateStrategy': [
    onlyForRollingUpdate('OnDelete'),
    fields({ 'rollingUpdate.partition': notNegative }),
  ],
  'apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy': [
    onlyIn({ since: 27 }, fields({ whenDeleted: among('Retain', 'Delete'), whenScaled: among('Retain', 'Delete') })),
  ],

  'batch.v1.Job': [
    onCreate(
      when(
        (job) => !dig(job, 'spec', 'manualSelector'),
        // The name becomes the value of a label.
        fields({ 'metadata.name': atMostCharacters(63), 'spec.selector': selectsNothingOwn }),
      ),
    ),
    when(
      (job, { live }) => live ?? dig(job, 'spec', 'manualSelector'),
      fields({ spec: all(required('selector'), selectsTemplate) }),
    ),
  ],
  'batch.v1.JobSpec': [
    fields({
      parallelism: notNegative,
      completions: notNegative,
      backoffLimit: notNegative,
      backoffLimitPerIndex: notNegative,
      maxFailedIndexes: notNegative,
      activeDeadlineSeconds: notNegative,
      ttlSecondsAfterFinished: notNegative,
      'template.spec.restartPolicy': must(
        (policy) => policy !== 'Always',
        'must be set to Never or OnFailure in a Job',
      ),
    }),
    when(isIndexed, required('completions', 'with completionMode: Indexed')),
    when(
      (spec) => !isIndexed(spec),
      onlyIn({ since: 33 }, fields({ backoffLimitPerIndex: needsIndexes, successPolicy: needsIndexes })),
    ),
    when(
      ({ podFailurePolicy }) => podFailurePolicy,
      onlyIn(
        { since: 26 },
        fields({
          'template.spec.restartPolicy': must(
            (policy) => policy !== 'OnFailure',
            'must be Never with a podFailurePolicy',
          ),
        }),
      ),
    ),
  ],
  'batch.v1.CronJobSpec': [
    fields({
      schedule,
      startingDeadlineSeconds: notNegative,
      successfulJobsHistoryLimit: notNegative,
      failedJobsHistoryLimit: notNegative,
      'jobTemplate.spec.selector': forbidden('is generated for each Job'),
    }),
  ],

  'autoscaling.v1.HorizontalPodAutoscalerSpec': [
    replicaBounds,
    namesGroupOfTarget,
    fields({ targetCPUUtilizationPercentage: positive }),
  ],
  'autoscaling.v2.HorizontalPodAutoscalerSpec': [replicaBounds, namesGroupOfTarget],
  'autoscaling.v2.MetricSpec': [hasSourceOfType],
  'autoscaling.v2.MetricTarget': [
    fields({ type: among('Utilization', 'Value', 'AverageValue'), averageUtilization: positive }),
  ],
  'autoscaling.v2.ResourceMetricSource': [
    fields({
      target: must(
        (target) => (dig(target, 'averageUtilization') === undefined) !== (dig(target, 'averageValue') === undefined),
        'needs either averageUtilization or averageValue',
      ),
    }),
  ],
  'autoscaling.v2.HPAScalingRules': [
    fields({
      stabilizationWindowSeconds: range(0, 3600),
      selectPolicy: among('Max', 'Min', 'Disabled'),
      policies: must((policies) => listAt(policies).length > 0, 'may not be empty'),
    }),
  ],
  'autoscaling.v2.HPAScalingPolicy': [
    fields({ type: among('Pods', 'Percent'), value: positive, periodSeconds: range(1, 1800) }),
  ],
  'policy.v1.PodDisruptionBudgetSpec': [fields({ minAvailable: countOrShare, maxUnavailable: countOrShare })],
};

/** A feature gate allows minReplicas: 0, so that is left to the server. */
function replicaBounds({ minReplicas: least = 1, maxReplicas: most }: JsonObject): Breach[] {
  if (Number(least) < 0) return [breach(['minReplicas'], 'may not be negative')];
  return Number(most) < Number(least)
    ? [clash(['maxReplicas'], ['minReplicas'], 'maxReplicas is less than minReplicas')]
    : [];
}
