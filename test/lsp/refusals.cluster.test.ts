import { describe, expect, it } from 'vitest';
import { cli } from '../support/cli-in-process';
import { describeWith, sandbox } from '../support/cluster';
import { eventually } from '../support/eventually';
import { startServer } from '../support/lsp';
import { deployment } from '../support/manifests';

const statefulSet = `${deployment({ replicas: 1, spec: 'serviceName: web' }).replace('Deployment', 'StatefulSet')}  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 1Gi
`;
const service = 'apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  ports: [{port: 80}]\n';
const probe = (handler: string) => deployment({ container: `livenessProbe:\n  ${handler}` });
const asAdmin = (command: string) => command.replace(/--kubeconfig=\S+/, '');

describeWith()('how a refusal is told', () => {
  describe.for([
    { user: 'viewer', basis: 'local' },
    { user: 'admin', basis: 'dry-run' },
  ])('by the predictor $basis', ({ user, basis }) => {
    /** Applies `live`, runs `meddling`, and opens `edited`. Gives the one finding, once this predictor has made it. */
    async function refused(live: string, edited: string, meddling = '') {
      const box = await sandbox();
      await box.bash(`kubectl apply -f -; ${meddling}`, live);
      const server = await startServer(box, { context: 'lab', kubeconfig: box.kubeconfig(user) });
      const file = await server.open('web.yaml', edited);
      const { findings } = (
        await cli(box, ['check', 'web.yaml', '--format=json', `--kubeconfig=${box.kubeconfig(user)}`])
      ).json();
      expect(findings).toMatchObject([{ code: 'rejected', basis }]);
      await file.diagnostics([`${findings[0].line}:rejected`]);
      return { ...findings[0], box, file, text: edited.split('\n')[findings[0].line - 1].trim() };
    }

    it('is on the changed line of an immutable field, with the ways out', async () => {
      const wait = 'until kubectl get pod web-0; do sleep 0.1; done';
      const { box, file, text, message } = await refused(statefulSet, statefulSet.replace('1Gi', '5Gi'), wait);
      expect(text).toBe('storage: 5Gi');
      expect(message).toMatch(
        /^The apply will be refused: spec.volumeClaimTemplates cannot change once the StatefulSet exists. This changes requests.storage from 1Gi to 5Gi. .*Pod web-0 go with it.*--cascade=orphan/,
      );
      const { command } = await file.fix('storage', /keeps its Pods/);
      await file.fix('storage', /^Put requests.storage back/);
      expect(file.text()).toBe(statefulSet);
      await box.bash(`${asAdmin(command)}; kubectl apply -f web.yaml; kubectl get pod web-0`);
    });

    it("is in the file's terms", async () => {
      const { text, path, message } = await refused(service, `${service}  clusterIP: None\n`);
      expect({ text, path }).toEqual({ text: 'clusterIP: None', path: '.spec.clusterIP' });
      expect(message).not.toContain('clusterIPs');
    });

    it('names who left the other half of a one-of, and mends that', async () => {
      const mine = probe('httpGet: {port: 80}');
      const swap =
        '[{op: replace, path: /spec/template/spec/containers/0/livenessProbe, value: {tcpSocket: {port: 80}}}]';
      const { box, file, text, message, managers } = await refused(
        mine,
        mine,
        `kubectl patch deploy web --type=json -p '${swap}' --field-manager=hotfix`,
      );
      expect({ text, managers }).toEqual({ text: 'httpGet: {port: 80}', managers: ['hotfix'] });
      expect(message).toContain('httpGet and tcpSocket exclude each other. hotfix has set tcpSocket');
      await box.bash(
        `${asAdmin((await file.fix('httpGet', /replaces the live tcpSocket/)).command)}; kubectl apply -f web.yaml`,
      );
      await eventually(() => file.diagnostics([]));
    });

    it('is on whichever side of a relation has changed', async () => {
      const live = deployment({ container: 'resources:\n  requests: {cpu: 2}\n  limits: {cpu: 3}' });
      expect((await refused(live, live.replace('cpu: 3', 'cpu: 1'))).text).toBe('limits: {cpu: 1}');
    });
  });

  it('names the successor of a removed API version', async () => {
    const box = await sandbox();
    const input = 'apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: web}\n';
    const { status, json } = await cli(box, ['check', '-', '--format=json'], { input });
    expect(json().findings).toMatchObject([
      { code: 'rejected', line: 1, message: expect.stringContaining('Use policy/v1,') },
    ]);
    expect(status).toBe(1);
  });
});
