import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { productRequests } from '../support/audit';
import { describeWith, sandbox } from '../support/cluster';
import { startEditor, status } from '../support/editor';
import { eventually } from '../support/eventually';
import { startFaultProxy } from '../support/fault-proxy';
import { projectRoot } from '../support/programs';
import { deployment } from '../support/manifests';

const lines = '.editor-group-container.active .view-lines';
const problems = '.markers-panel .monaco-list-row';

describeWith('code-server', 'chromium', 'helm')(
  'the examples in VS Code, on a real cluster',
  { timeout: 240_000 },
  () => {
    let box, editor, page, proxy;
    const column = () =>
      expect.poll(
        () =>
          page
            .locator('.monaco-editor:visible .view-line span[class*=ced-]')
            .evaluateAll((spans) => spans.map((span) => globalThis.getComputedStyle(span, '::before').content).join()),
        { timeout: 60_000 },
      );
    const quickFix = async (token: string, title: string) => {
      const row = await editor.offeredFix(token, title);
      await editor.screenshot(`fix-${token}`);
      await eventually(async () => {
        await page.keyboard.press('ArrowDown');
        expect(await row.getAttribute('class')).toContain('focused');
      });
      await page.keyboard.press('Enter');
    };

    beforeAll(async () => {
      box = await sandbox('shop');
      await box.bash(`THROWAWAY_KUBECONFIG=$KUBECONFIG bash "${projectRoot}/examples/history.sh"`);
      cpSync(path.join(projectRoot, 'examples/shop'), box.dir, { recursive: true });
      // A repository's settings may suggest a context, but neither connect to it nor choose the kubeconfig.
      box.write(
        '.vscode/settings.json',
        JSON.stringify({ 'kubeOwnership.context': 'lab', 'kubeOwnership.kubeconfig': '/nowhere' }),
      );
      proxy = await startFaultProxy(box.plane);
      await box.bash(`
        kubectl config set-cluster prod --server=${proxy.url} --certificate-authority=${box.plane.certificateAuthority}
        kubectl config set-context prod --cluster=prod --user=admin --namespace=shop`);
      editor = await startEditor(box, 'checkout.yaml');
      ({ page } = editor);
    }, 240_000);
    afterEach(({ task }) => task.result.state === 'fail' && editor.screenshot(`failure ${task.name}`));
    afterAll(() => Promise.all([editor?.stop(), proxy?.close()]));

    it('offers to connect without a pop-up, and sends nothing until then', async () => {
      await editor.textOf(status).toContain('Connect to lab');
      await editor.lens('Connect to lab').waitFor();
      await editor.screenshot('offer');
      expect(await page.locator('.notification-toast, .squiggly-info').count()).toBe(0);
      expect(productRequests(box.plane).filter(({ objectRef }) => objectRef?.namespace === 'shop')).toEqual([]);

      await editor.lens('Connect to lab').click();
      await editor.textOf(status).toContain('lab · shop · gitops');
    });

    it('shows the conflict, its owner as a hint and on hover, and the tree', async () => {
      await editor.active.locator('.squiggly-error').waitFor();
      await editor.textOf(lines).toMatch(/checkout:2.4.0\s*owned by hotfix/);
      await editor.lens('3 managers, 1 conflict').waitFor();
      await page.locator('.activitybar').getByRole('tab', { name: 'Kube Ownership' }).click();
      await editor.textOf('.part.sidebar [role=treeitem]').toMatch(/checkout.*Deployment[^]*…-.*ReplicaSet[^]*…-.*Pod/);

      await editor.hover('image', 'Live value');
      await editor
        .textOf('.monaco-hover:not(.hidden)')
        .toMatch(
          /The apply will be refused: hotfix owns image[^]*hotfix · Apply · last wrote[^]*checkout:2.4.1-hotfix/,
        );
      await editor.screenshot('hover');
    });

    it("links a finding's code to its explanation", async () => {
      await editor.hover('image', 'Live value');
      await page.locator('.monaco-hover:not(.hidden) a.code-link').click();
      await editor.textOf('.tabs-container .tab').toContain('Preview findings.md');
      await page.frameLocator('iframe.webview').frameLocator('#active-frame').locator('h2#conflict').waitFor();
      await editor.screenshot('explanation');
      await editor.run('View: Close All Editors');
    });

    it('warns of a dropped field, previews the apply, and puts the field back', async () => {
      await editor.open('search.yaml');
      await editor.active.locator('.squiggly-warning').waitFor();
      expect(await editor.hover('spec', 'replicas will drop')).toContain('from 5 to 1');
      await editor.lens('1 revert').click();
      await editor
        .textOf('.monaco-diff-editor .view-lines')
        .toMatch(/replicas: 5 {2}# owner: gitops[^]*replicas: 1 {2}# no owner/);
      await editor.screenshot('preview');
      await editor.run('View: Close Editor');

      await quickFix('spec', 'Put replicas back');
      await editor.textOf(lines).toContain('replicas: 5');
      await editor.active.locator('.squiggly-warning').waitFor({ state: 'detached' });
    });

    it('shows a conflict as soon as someone scales, and copies the force command without running it', async () => {
      await box.bash('kubectl scale deployment search --replicas=3');
      await editor.active.locator('.squiggly-error').waitFor();
      await editor.textOf(lines).toMatch(/replicas: 5\s*owned by kubectl \(scale\)/);
      expect(await editor.hover('replicas', 'Recent changes')).toContain('5 to 3 by kubectl (scale)');
      await editor.screenshot('history');

      await quickFix('replicas', 'by force');
      await editor.textOf('.notification-toast').toContain('Nothing has been run');
      expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(
        /^kubectl --context=lab apply .*--force-conflicts -f .*search.yaml$/,
      );
      await editor.run('Notifications: Clear All');
      await editor.run('File: Revert File');
    });

    it('shows a file and the live object as blame, in a light theme too', async () => {
      await editor.run('Toggle between Light/Dark Themes');
      await page.locator('.monaco-workbench.vs').waitFor();
      await editor.open('checkout.yaml');
      await editor.lens('managers').waitFor();
      await editor.run('Kube Ownership: Toggle Blame');
      await column().toMatch(/gitops[^]*hotfix/);
      await editor.screenshot('blame');

      await editor.run('Kube Ownership: Open the Live Object');
      await editor.textOf(lines).toContain('progressDeadlineSeconds');
      await column().toContain('kube-controller-manager');
      await editor.hover('progressDeadlineSeconds', 'has no owner');
      await editor.screenshot('live');
    });

    it('keeps the blame column while a key is half typed', async () => {
      await editor.open('checkout.yaml');
      await editor.token('replicas').click();
      await page.keyboard.press('End');
      await page.keyboard.type('\nminReady');
      await editor.textOf(status).toContain('checked');
      await column().toMatch(/gitops[^]*hotfix/);
      await editor.screenshot('blame-half-typed');
      await editor.run('File: Revert File');
    });

    it('shows nothing of the old context during a switch, and marks an open preview', async () => {
      const [tabs, diff] = ['.tabs-container .tab', '.monaco-diff-editor .view-lines'];
      const file = '.monaco-editor[data-uri$="checkout.yaml"][data-uri^="vscode-remote"]';
      const connectTo = async (context: string) => {
        await editor.run('Kube Ownership: Connect');
        await editor.pick(context);
      };
      // Two editors side by side need the side bar's room.
      await page.keyboard.press('Control+b');
      await editor.lens('1 conflict').click();
      await editor.textOf('.tab.active').toContain('[lab] checkout (refused)');
      await page.keyboard.press('Control+Alt+ArrowRight');
      await editor.textOf(file).toContain('owned by hotfix');

      const held = [];
      const endHolding = proxy.inject((_request, _response, forward) => held.push(forward));
      await connectTo('prod');
      await editor.textOf(tabs).toContain('checkout: checking…');
      await editor.textOf(diff).not.toContain('hotfix');
      await editor.textOf(file).toContain('Checking…');
      await editor.textOf(file).not.toMatch(/owned by|conflict/);
      await column().not.toMatch(/gitops|hotfix/);
      await editor.screenshot('switch-pending');

      endHolding();
      for (const forward of held) forward();
      await editor.textOf(tabs).toContain('[prod] checkout (refused)');
      await editor.textOf(diff).toMatch(/checkout:2.4.1-hotfix/);
      await editor.textOf(tabs).not.toMatch(/\[lab\]|checking…/);
      await column().toMatch(/prod[^]*hotfix/);
      await editor.screenshot('switch-done');

      await proxy.whileDown(async () => {
        await editor.textOf(tabs).toContain('[prod, out of date] checkout');
        await editor.textOf(file).toContain('owned by hotfix (prod, out of date)');
        await page.locator(file).getByText('apiVersion').click();
        await editor.textOf(status).toContain('prod, out of date');
        await editor.screenshot('server-down');
      });

      await connectTo('lab');
      await editor.textOf(tabs).toContain('[lab] checkout (refused)');
      await quickFix('image', 'Use the live value');
      await editor.textOf(tabs).toContain('[lab] checkout (update): live ↔ after the apply');
      await editor.run('File: Revert File');
      await editor.run('View: Close All Editors');
      await page.keyboard.press('Control+b');
    });

    it('changes the manager from the status item, and checks the workspace', async () => {
      await editor.open('checkout.yaml');
      await editor.run('Kube Ownership: Check Workspace');
      await editor.textOf(problems).toMatch(/kubectl \(scale\) owns replicas[^]*free-shipping-from/);
      await editor.screenshot('workspace');
      await editor.run('Notifications: Clear All');

      await page.locator(status).click();
      await page.locator('.quick-input-list .monaco-list-row').first().waitFor();
      await editor.screenshot('menu');
      await editor.pick('Force conflicts');
      await editor.textOf(status).toContain('gitops (forced)');
      await editor.textOf(problems).toContain('image will change from checkout:2.4.1-hotfix to checkout:2.4.0');
    });

    it('checks a base with its deployed overlay, and renders a chart beside its template', async () => {
      const web = readFileSync(path.join(box.dir, 'web.yaml'), 'utf8');
      box.write('base/app.yaml', web);
      box.write('base/kustomization.yaml', 'resources: [app.yaml]\n');
      box.write('prod/kustomization.yaml', 'resources: [../base]\n');
      box.write('staging/kustomization.yaml', 'namePrefix: staging-\nresources: [../base]\n');
      box.write('chart/Chart.yaml', 'apiVersion: v2\nname: chart\nversion: 1.0.0\n');
      box.write('chart/templates/server.yaml', web.replace('replicas: 2', 'replicas: {{ add 1 2 }}'));
      await editor.run('View: Close All Editors');

      await editor.open('base/app.yaml');
      await editor.lens('Overlay: prod').click();
      await editor.textOf('.quick-input-widget').toMatch(/prod\s*deployed[^]*staging/);
      await editor.screenshot('overlay-picker');
      await editor.pick('prod');
      await editor.lens('Overlay: prod').waitFor();
      await editor.hover('replicas', 'Someone ran kubectl scale');
      await editor.screenshot('overlay');

      await editor.open('chart/templates/server.yaml');
      await editor.textOf(status).toContain('No release');
      await editor.lens('no release found').click();
      for (const question of ['The name of the release', 'Its namespace']) {
        await editor.textOf('.quick-input-widget').toContain(question);
        await page.keyboard.press('Enter');
      }
      await editor.textOf(lines).toContain('replicas: 3');
      await editor.hover('replicas', 'Someone ran kubectl scale');
      await editor.screenshot('chart');
      await editor.open('checkout.yaml');
    });

    it('tells of a claim that leaves its set, and previews its deletion', async () => {
      const claim = 'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\n';
      const pod = 'volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]';
      box.write(
        'pruned/data.yaml',
        `${claim}spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}\n`,
      );
      box.write('pruned/db.yaml', deployment({ name: 'db', pod }));
      await box.bash(`KUBECTL_APPLYSET=true kubectl apply --prune --applyset=db -n ${box.namespace} -f pruned`);
      await editor.run('View: Close All Editors');
      await editor.open('pruned/db.yaml');
      await editor.lens('Preview deletion').waitFor();

      await box.bash('rm pruned/data.yaml');
      await editor.lens('The apply deletes PersistentVolumeClaim data').waitFor();
      await editor.hover('apiVersion', 'which Deployment db still mounts');
      await editor.screenshot('data-loss');
      await page.keyboard.press('Escape');
      await editor.lens('The apply deletes PersistentVolumeClaim data').click();
      await editor.textOf('.tab.active').toContain('data (delete)');
      await editor.screenshot('data-loss-preview');
      await editor.open('checkout.yaml');
    });

    it("edits a values file, and sees a conflict, a lost claim and the release's preview", async () => {
      const claim = 'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: posts}\n';
      const spec = 'spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}\n';
      const pod = 'volumes: [{name: data, persistentVolumeClaim: {claimName: posts}}]';
      box.write('blog/Chart.yaml', 'apiVersion: v2\nname: blog\nversion: 1.0.0\n');
      box.write('blog/values.yaml', 'replicas: 1\npersistence:\n  enabled: false\n');
      box.write('blog/templates/blog.yaml', deployment({ name: 'blog', replicas: '{{ .Values.replicas }}', pod }));
      box.write('blog/templates/claim.yaml', `{{ if .Values.persistence.enabled }}\n${claim}${spec}{{ end }}\n`);
      box.write('envs/live.yaml', 'replicas: 2\npersistence:\n  enabled: true\n');
      await box.bash('git init -q; git add -A; git -c user.name=a -c user.email=a@example.com commit -qm start');
      await box.bash('helm install blog blog -f envs/live.yaml; kubectl scale deployment blog --replicas=4');
      await editor.run('View: Close All Editors');
      await editor.run('View: Toggle Panel Visibility');
      await editor.open('envs/live.yaml');
      await page.locator(status, { hasText: 'blog in shop' }).click();
      await editor.pick('Force conflicts');

      await editor.active.locator('.squiggly-error').waitFor();
      await editor.textOf(lines).toMatch(/replicas: 2\s*owned by kubectl \(scale\)/);
      expect(await editor.hover('replicas', 'feeds')).toMatch(/kubectl \(scale\) owns replicas[^]*\.spec\.replicas/);
      await editor.screenshot('values-conflict');
      await page.keyboard.press('Escape');
      await quickFix('replicas', 'Use the live value');
      await editor.lens(/blog.in.shop:.1.change$/).waitFor();

      await editor.typeOver('true', 'false');
      await editor.lens('1 deleted').waitFor();
      await editor.hover('enabled', 'will delete PersistentVolumeClaim posts (20Gi)');
      await editor.screenshot('values-data-loss');
      await page.keyboard.press('Escape');
      await editor.lens('1 deleted').click();
      await editor.textOf('.tab.active').toContain('blog in shop: live ↔ after the upgrade');
      await editor.textOf('.monaco-diff-editor .view-lines').toContain('# deleted by the apply');
      await editor.screenshot('values-preview');
      await editor.run('View: Close Editor');

      await editor.run('Focus on Changes View');
      const changes = page.getByRole('tree', { name: 'Changes' });
      await changes.getByRole('treeitem', { name: /will delete PersistentVolumeClaim posts/ }).waitFor();
      expect(await changes.getByRole('treeitem').count()).toBe(4);
      await editor.screenshot('changes');
      await changes.getByRole('treeitem', { name: /posts: deleted/ }).click();
      await editor.textOf('.tab.active').toContain('[lab] posts (delete)');
      await editor.textOf('.monaco-diff-editor .view-lines').toContain('storage: 20Gi');
      await editor.screenshot('changes-diff');
      await editor.run('View: Close Editor');

      await editor.lens('Rendered').click();
      await editor.textOf('.tab.active').toContain('blog in shop (rendered)');
      await editor.textOf(lines).toContain('replicas: 4');
      await editor.screenshot('values-rendered');
      await editor.open('envs/live.yaml');
      await editor.run('File: Revert File');
      await changes.getByRole('treeitem').first().waitFor({ state: 'detached' });
      await editor.run('View: Close Editor');
      await editor.textOf(lines).toContain('replicas: 2');
    });

    it('remembers the connection and the rendered chart', async () => {
      // The browser stores workspace state a few seconds after it changes.
      await page.waitForTimeout(6000);
      // With a file to open in its address, the window would restore no editor.
      await page.goto(page.url().replace(/&payload=.*/, ''));
      await editor.textOf('.tab.active').toContain('blog in shop (rendered)');
      await editor.textOf(lines).toContain('replicas: 2');
      await editor.textOf(status).toContain('lab · shop · helm');
    });
  },
);
