import { describeWith, sandbox } from '../support/cluster';
import { holdToRecord } from './hold';
import { questions as connected } from './questions/connected';
import { questions as rendered } from './questions/rendered';

describeWith()('a cluster, as in the first release', () => holdToRecord('connected', connected, sandbox));
describeWith('kustomize', 'helm')('rendering, as in the first release', () =>
  holdToRecord('rendered', rendered, sandbox),
);
