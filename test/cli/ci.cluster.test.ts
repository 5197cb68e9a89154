import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { lab } from '../lsp/lab';
import { pathWithCli } from '../support/cli';
import { describeWith } from '../support/cluster';
import { codeBlocks } from '../support/docs';
import { eventually } from '../support/eventually';
import { autoscaler, configMap, deployment } from '../support/manifests';

describeWith()('the recipe in docs/ci.md', () => {
  it('works with the rights that it lists', async () => {
    const box = await lab();
    const [workflow, rights, dryRunRule] = codeBlocks('ci.md', 'yaml');
    await box.bash('kubectl apply -f -', rights.replaceAll('shop', box.namespace) + `---\n${autoscaler}`);
    const config = JSON.parse(readFileSync(box.kubeconfig(), 'utf8'));
    config.users[0].user.token = (await box.bash('kubectl create token kube-ownership')).trim();

    await box.bash(
      'git init -q; git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m start; git update-ref refs/remotes/origin/main HEAD',
    );
    await box.applyAs('gitops', deployment({ replicas: 2 }));
    box.write('deploy/web.yaml', deployment({ replicas: 2 }));
    await box.applyAs('gitops', configMap({ a: 'b', c: 'd' }));
    await box.patchAs('kubectl-edit', 'ConfigMap', 'settings', { data: { a: 'theirs' } });
    box.write('deploy/settings.yaml', configMap({ a: 'b' }));
    // Enough of one kind that a list would be used, if it were allowed.
    for (let i = 0; i < 12; i++) box.write(`deploy/new-${i}.yaml`, configMap({ a: 'b' }, `new-${i}`));
    box.write(
      'deploy/service.yaml',
      'apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: 99999}]}',
    );

    const [{ run }, commenting] = parse(workflow).jobs.ownership.steps.slice(-2);
    const env = { PATH: pathWithCli(box), KUBECONFIG: 'none', CONFIG: JSON.stringify(config), GITHUB_BASE_REF: 'main' };
    const expectAnnotations = (expected: string[]) =>
      eventually(async () => {
        const { status, stdout } = await box.run('bash', ['-ec', run], { env });
        expect(
          Array.from(stdout.matchAll(/title=([\w-]+)|^::notice::(.*?):/gm), ([, code, note]) => code ?? note),
        ).toEqual(expected);
        expect(status).toBe(1);
      });
    const local = ['field-deleted', 'conflict', 'autoscaled-replicas'];
    await expectAnnotations([
      'rejected',
      'rejected',
      ...local,
      expect.stringMatching(/admission policies.* not consulted/),
    ]);
    const gh = 'gh() { cat "${@: -1}"; }';
    const comment = await box.run('bash', ['-ec', `${gh}\n${commenting.run}`], {
      env: { ...env, RUNNER_TEMP: box.dir },
    });
    expect(comment).toMatchObject({ status: 0, stdout: expect.stringMatching(/^### Kube Ownership: 3 refusals/) });

    const patch = JSON.stringify([{ op: 'add', path: '/rules/-', value: parse(dryRunRule)[0] }]);
    await box.bash('kubectl patch role kube-ownership --type=json --patch "$(cat)"', patch);
    await expectAnnotations(['rejected', 'rejected', ...local]);
  });
});
