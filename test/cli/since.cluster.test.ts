import path from 'node:path';
import { expect, it } from 'vitest';
import { changesUri } from '../../server/src/protocol';
import { productRequests } from '../support/audit';
import { cli } from '../support/cli-in-process';
import { describeWith, sandbox } from '../support/cluster';
import { startServer } from '../support/lsp';
import { projectRoot } from '../support/programs';

const withEnv = `{ deployment web; printf '          env:\\n            - {name: KEEP, value: a}\\n            - {name: OLD, value: b}\\n'; }`;

/** `setup` is committed on main, and the user works on a branch. */
async function repository(setup: string) {
  const box = await sandbox();
  const helpers = path.join(projectRoot, 'test/scenarios/sets.sh');
  const step = (script: string) => box.bash(`NS=${box.namespace}; . ${helpers}\n${script}`);
  await step(`git init -q -b main\n${setup}\ncommit; git checkout -qb work`);
  const since = (command: string, ...flags: string[]) => cli(box, [command, '.', '--since=main', ...flags]);
  const findings = async () =>
    (await since('check', '--format=json'))
      .json()
      .findings.map(
        ({ severity, code, object, set, drift }) =>
          `${severity} ${code} ${(object ?? set)?.name}${drift ? ' drift' : ''}`,
      )
      .sort();
  return { ...box, step, since, findings };
}

describeWith('helm', 'kustomize')('--since', () => {
  it("tells a change from drift, in the touched sets only, and from the branch's merge base", async () => {
    const box = await repository(`
      ${withEnv} | put shop/web.yaml; configmap tuned >shop/tuned.yaml; configmap other | put blog/other.yaml
      echo hello >README.md; kubectl apply -f shop -f blog
      kubectl patch configmap tuned other -p '{"data":{"mode":"slow"}}'`);
    expect(await box.since('check')).toMatchObject({ status: 0, stdout: 'No file has changed.\n' });
    await box.step('echo more >>README.md; touch blog/other.yaml');
    expect((await box.since('diff', '--exit-code')).status).toBe(0);

    await box.step(`
      git checkout -q main; configmap other late >blog/other.yaml; commit; git checkout -q work
      sed -i /OLD/d shop/web.yaml; commit`);
    expect(await box.findings()).toEqual(['information field-deleted web', 'warning overwrite tuned drift']);
    expect((await cli(box, ['check', 'shop/web.yaml'])).stdout).toContain('warning[field-deleted]');

    const diff = await box.since('diff', '--format=json', '--exit-code');
    expect(diff.status).toBe(1);
    expect(diff.json().objects).toMatchObject([
      { object: { name: 'tuned' }, action: 'update', drift: true },
      { object: { name: 'web' }, action: 'update', drift: false, restarts: true },
    ]);
  });

  it('keeps the warning for a revert to a default, a shared field, and what was removed before', async () => {
    const box = await repository(`
      ${withEnv} | sed 's/replicas: 1/replicas: 0/' >web.yaml
      configmap settings | sed '$a\\  early: a\\n  shared: b' >settings.yaml; kubectl apply -f .
      kubectl patch configmap settings -p '{"data":{"shared":"c"}}'; sed -i /early/d settings.yaml`);
    await box.step('sed -i /replicas/d web.yaml; sed -i /shared/d settings.yaml');
    expect(await box.findings()).toEqual([
      'warning field-deleted settings',
      'warning field-deleted settings drift',
      'warning reverts-to-default web',
    ]);
  });

  it('says what a rename or a deleted file leaves behind, but not of an object that has only moved', async () => {
    const box = await repository(`
      configmap old | put a/one.yaml; configmap moved >a/moved.yaml; configmap stays | put b/stays.yaml
      configmap alone | put c/alone.yaml
      configmap based | put base/one.yaml; echo 'resources: [one.yaml]' >base/kustomization.yaml
      echo '{resources: [../base], namePrefix: p-}' | put prod/kustomization.yaml
      echo '{resources: [../base], namePrefix: s-}' | put staging/kustomization.yaml
      kubectl apply -f a -f b -f c; kubectl apply -k prod`);
    await box.step(
      'sed -i s/old/new/ a/one.yaml base/one.yaml; sed -i s/based/fresh/ base/one.yaml; mv a/moved.yaml b; rm -r c',
    );
    const { findings, notDeployed } = (await box.since('check', '--format=json')).json();
    expect(findings.map(({ code, object, file, line }) => `${code} ${object.name} ${file}:${line}`).sort()).toEqual([
      'object-left-behind alone c/alone.yaml:1',
      'object-left-behind old a/one.yaml:4',
      'object-left-behind p-based base/one.yaml:4',
    ]);
    expect(notDeployed).toEqual(['staging']);
  });

  it('finds the release of a values file or a deleted template, and writes one comment with the dangers first', async () => {
    const box = await repository(`
      chart web; templated_deployment web >web/templates/web.yaml; claim data >web/templates/claim.yaml
      configmap 'note' '"{{ .Values.note }}"' >web/templates/note.yaml
      printf 'replicas: 1\\nnote: a\\n' >web/values.yaml; echo 'tag: 1' >live.yaml; echo 'tag: 7' >test.yaml
      helm install live web -f live.yaml
      chart idle; configmap idle >idle/templates/idle.yaml; helm install idle idle`);
    box.write('live.yaml', "tag: 2\nnote: '``` </details> @someone'\n");
    await box.step('rm web/templates/claim.yaml');
    const { status, stdout } = await box.since('check', '--format=markdown');
    expect(status).toBe(1);
    expect(stdout.match(/^#+ .*/gm)).toEqual([
      '### Kube Ownership: 1 loss of data and 1 restart',
      '#### Data loss',
      '#### Restarted',
      '#### Sets',
      '#### Diffs',
    ]);
    expect(stdout).toContain(`| live in ${box.namespace} |  | 2 |  | 1 |  |  |`);
    expect(stdout).not.toContain('idle');
    expect(stdout).toMatch(/^````diff\n[^`]*``` <\/details> @someone[^`]*\n````$/m);
  });

  it('blames the change for a drifted field that it edits, also behind a link or in line endings alone', async () => {
    const box = await repository(`
      configmap linked | put shared/linked.txt; mkdir app; ln -s ../shared/linked.txt app/linked.yaml
      echo 'configMapGenerator: [{name: script, files: [run.sh]}]' | put job/kustomization.yaml; echo true >job/run.sh
      kubectl apply --server-side -f app; kubectl apply -k job; kubectl patch configmap linked -p '{"data":{"mode":"theirs"}}'`);
    await box.step(`sed -i s/fast/slow/ shared/linked.txt; printf 'true\\r\\n' >job/run.sh; commit`);
    expect(await box.findings()).toEqual([
      'error conflict linked',
      expect.stringMatching(/object-left-behind script-/),
    ]);
  });

  it('sees a release through tied values files, an edited rule, and a deleted chart', async () => {
    const box = await repository(`
      chart web; claim data | when .Values.claim >web/templates/claim.yaml; configmap tag 'v{{ .Values.tag }}' >web/templates/tag.yaml
      printf 'claim: true\\ntag: 1\\n' >web/values.yaml; echo 'tag: 7' | put eu/values.yaml; cp -r eu us; echo 'claim: false' >off.yaml
      helm install shop web -f us/values.yaml`);
    await box.step(`echo 'claim: false' >>us/values.yaml; commit`);
    expect(await box.findings()).toContainEqual(expect.stringContaining('unchecked'));

    await box.step(
      `git reset -q --hard main; echo '{rules: [{files: web, helm: {release: shop, values: [us/values.yaml, off.yaml]}}]}' >.kube-ownership.yaml`,
    );
    expect(await box.findings()).toEqual(['error data-loss data']);

    await box.step('rm -r .kube-ownership.yaml web');
    expect(await box.findings()).toEqual(['information object-left-behind shop']);
  });

  it('is how an editor treats a removal since HEAD, saved or not', async () => {
    const box = await repository(`${withEnv} >web.yaml; kubectl apply -f web.yaml`);
    const server = await startServer(box, { context: 'lab', dryRun: 'never' });
    const file = await server.open('web.yaml');
    await file.diagnostics([]);
    await file.replace(/.*OLD.*\n/, '');
    expect(await file.diagnostics(['16:field-deleted'])).toMatchObject([
      { severity: 3, message: 'env OLD will be deleted. This change removes it, and no other manager owns it.' },
    ]);

    await box.step('sed -i /OLD/d web.yaml; commit');
    await file.save();
    await expect.poll(() => file.diagnostics(), { timeout: 20_000 }).toMatchObject([{ severity: 2 }]);
  });

  it('lists the uncommitted changes for an editor, and follows edits and the cluster without a dry run', async () => {
    const box = await repository(
      'configmap a >a.yaml; configmap b | put other/b.yaml; kubectl apply -f a.yaml -f other',
    );
    const server = await startServer(box, { context: 'lab', hasOwnInterface: true });
    const listed = () => expect.poll(() => server.sent('kubeOwnership/changes').at(-1)?.changes, { timeout: 20_000 });
    await server.request('kubeOwnership/changes/follow', { isShown: true });
    await listed().toMatchObject({ sets: [] });

    await (await server.open('a.yaml')).replace('fast', 'slow');
    await listed().toMatchObject({
      source: 'lab',
      sets: [{ objects: [{ object: { name: 'a' }, action: 'update', findings: [] }] }],
    });
    const dryRuns = () =>
      productRequests(box.plane).filter(
        ({ verb, objectRef }) => verb === 'patch' && objectRef.namespace === box.namespace,
      ).length;
    const before = dryRuns();
    await box.step(`kubectl patch configmap a -p '{"data":{"mode":"theirs"}}'`);
    await listed().toMatchObject({ sets: [{ objects: [{ findings: [{ code: 'overwrite', line: 5 }] }] }] });
    expect(dryRuns()).toBe(before);

    const [{ key, name, objects }] = server.sent('kubeOwnership/changes').at(-1).changes.sets;
    const preview = await server.request('kubeOwnership/preview', {
      uri: changesUri,
      set: { key, name },
      object: objects[0].object,
    });
    expect(preview).toMatchObject({
      before: expect.stringContaining('theirs'),
      after: expect.stringContaining('slow'),
    });
  });

  it('says what to do without a repository, the branch, or the history', async () => {
    const box = await repository('configmap a >a.yaml');
    const complaint = async (dir: string, ref: string) => {
      const { status, stderr } = await cli({ ...box, dir: path.resolve(box.dir, dir) }, [
        'check',
        '.',
        `--since=${ref}`,
      ]);
      expect(status).toBe(2);
      return stderr;
    };
    await box.step(`commit; git clone -q --depth=1 --no-single-branch file://$PWD ../$NS-shallow; mkdir ../$NS-plain`);
    expect(await complaint('.', '--output=mian')).toContain('Git knows no commit called --output=mian');
    expect(await complaint(`../${box.namespace}-shallow`, 'origin/main')).toContain('git fetch --unshallow');
    expect(await complaint(`../${box.namespace}-plain`, 'main')).toContain('is in no Git repository');
  });
});
