import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { configMap, create, patchMetadata, referenceTo, remove } from '../engine/owners/lab';
import { describeWith, sandbox } from '../support/cluster';
import { startEditor } from '../support/editor';

const web = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: nginx:1.25
`;
const rows = '.part.sidebar [role=treeitem]';

describeWith('code-server', 'chromium')('the owner tree in VS Code', { timeout: 240_000 }, () => {
  let box, editor, page, backup;
  const row = (text) => page.locator(rows, { hasText: text }).first();
  const action = async (name) => {
    await page.locator('.part.sidebar').hover();
    await page.locator('.part.sidebar').getByRole('button', { name }).click();
  };
  const choose = async (text, item) => {
    await row(text).click({ button: 'right' });
    await page.getByRole('menuitem', { name: item }).hover();
    await page.keyboard.press('Enter');
  };
  const clipboard = () => expect.poll(() => page.evaluate('navigator.clipboard.readText()'), { timeout: 30_000 });

  beforeAll(async () => {
    box = await sandbox(process.env.KUBE_OWNERSHIP_TEST_NAMESPACE);
    box.write('web.yaml', web);
    const deployment = JSON.parse(await box.bash('kubectl apply --server-side -f web.yaml -o json'));
    const ownerReferences = [referenceTo(deployment, { blockOwnerDeletion: true })];
    backup = await create(box, configMap, { name: 'web-backup', finalizers: ['example.com/backup'], ownerReferences });
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    await create(
      box,
      { apiVersion: 'v1', kind: 'PersistentVolumeClaim' },
      { name: 'uploads', ownerReferences },
      { spec },
    );
    for (let i = 10; i < 50; i++) await create(box, configMap, { name: `settings-${i}` });
    editor = await startEditor(box, 'web.yaml');
    ({ page } = editor);
  }, 240_000);
  afterEach(({ task }) => task.result.state === 'fail' && editor.screenshot('failure'));
  afterAll(() => editor?.stop());

  it('offers to connect, then shows the chain of the open file and keeps it current', async () => {
    await page.locator('.activitybar').getByRole('tab', { name: 'Kube Ownership' }).click();
    await editor.textOf('.part.sidebar .welcome-view').toContain('Connect to see');
    await editor.screenshot('owners-welcome');
    await editor.lens('Connect to lab').click();
    await editor.textOf(rows).toMatch(/Deployment\/web[^]*ReplicaSet\/web-[^]*Pod\/web-/);

    await box.bash('kubectl scale deployment web --replicas=2');
    await editor.textOf(rows).toMatch(/0\/2 ready[^]*Pod\/web-[^]*Pod\/web-/);
    await page.setViewportSize({ width: 1320, height: 760 });
    const sash = await page.locator('.part.sidebar').boundingBox();
    await page.mouse.move(sash.x + sash.width, 400);
    await page.mouse.down();
    await page.mouse.move(540, 400, { steps: 5 });
    await page.mouse.up();
    await editor.screenshot('owners-follow');
  });

  it('previews a deletion from the code lens, and copies the command', async () => {
    await editor.lens('Preview deletion').click();
    const preview = page.frameLocator('iframe.webview').frameLocator('#active-frame');
    const cellsOf = (text) =>
      preview
        .locator('tbody tr', { has: preview.locator('th', { hasText: text }) })
        .first()
        .locator('td span')
        .allInnerTexts();
    await preview.getByText('If you delete Deployment/web').waitFor();
    expect(await cellsOf('Deployment/web')).toEqual(['deleted (step 1)', 'terminating', 'deleted']);
    expect(await cellsOf('ConfigMap/web-backup')).toEqual(['terminating', 'terminating', 'orphaned']);
    expect(await preview.locator('body').innerText()).toContain('1 volume claim will be lost: uploads');
    await editor.screenshot('owners-preview-dark');
    await page.locator('.tab.active').click();
    await editor.run('Toggle between Light/Dark Themes');
    await preview.locator('body.vscode-light').waitFor();
    await editor.screenshot('owners-preview-light');

    await preview.getByRole('link', { name: 'Copy' }).nth(1).click();
    await clipboard().toBe(
      `kubectl delete deployments.apps/web --cascade=foreground -n ${box.namespace} --context=lab`,
    );
    await choose('ReplicaSet/web-', 'Preview Deletion');
    await preview.getByText('Deployment/web controls it and will recreate it').waitFor();
  });

  it('opens a row as live YAML in which hover works, and goes to its manifest', async () => {
    await row('Pod/web-').click();
    await editor.textOf('.tab.active').toContain('(live Pod)');
    expect(await editor.hover('generateName', 'kube-controller-manager')).toContain('Update');
    await editor.textOf(rows).toContain('ConfigMap/web-backup');
    await choose('ConfigMap/web-backup', 'Copy Name');
    await clipboard().toBe('web-backup');
    await choose('Pod/web-', 'Go to Manifest');
    await editor.textOf('.tab.active').toContain('web.yaml');
  });

  it('browses a namespace, finds a folded object, and keeps what is expanded through changes and while hidden', async () => {
    await action('Browse Owners');
    await editor.pick(box.namespace);
    await editor.textOf(rows).toContain('31 more ConfigMaps');
    await row('Deployment/web').click();
    await editor.textOf(rows).toContain('ConfigMap/web-backup');

    await remove(box, backup);
    await editor.textOf(rows).toMatch(/Why is this Terminating\?[^]*finalizer example.com\/backup \(set by driver\)/);
    await editor.screenshot('owners-browse');
    await page.keyboard.press('Control+b');
    await row('Deployment/web').waitFor({ state: 'hidden' });
    await patchMetadata(box, backup, { finalizers: null });
    await page.keyboard.press('Control+b');
    await editor.textOf(rows).toMatch(/^(?![^]*web-backup)[^]*PersistentVolumeClaim\/uploads/);
    await editor.textOf('.part.sidebar .title-label').toMatch(new RegExp(`${box.namespace} in lab`, 'i'));

    await action('Find in the Owner Tree');
    await page.getByPlaceholder('Find an object in the tree').fill('settings-49');
    await editor.pick('settings-49');
    await editor.textOf(`${rows}.selected`).toContain('ConfigMap/settings-49');
    await action('Show Owners for the Active Editor');
    await editor.textOf(rows).toMatch(/^(?![^]*settings-)[^]*Deployment\/web/);
  });
});
