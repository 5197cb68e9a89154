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

/** The rows as a screen reader has them, with each object's kind and whole name. */
const spoken = (page) =>
  expect.poll(async () => (await page.locator(rows).evaluateAll((all) => all.map((row) => row.ariaLabel))).join('\n'), {
    timeout: 60_000,
  });

/** The lowest contrast of any text on the page against its background, as WCAG computes it. */
function lowestContrast(body) {
  const view = body.ownerDocument.defaultView;
  const luminance = (colour) => {
    const channels = colour.match(/[\d.]+/g).map((value) => value / 255);
    const [r, g, b] = channels.map((c) => (c <= 0.03928 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ground = luminance(view.getComputedStyle(body.querySelector('thead')).backgroundColor);
  const inks = [...body.querySelectorAll('*')].map((element) => luminance(view.getComputedStyle(element).color));
  return Math.min(...inks.map((ink) => Math.max(ink / ground, ground / ink)));
}

describeWith('code-server', 'chromium', 'helm')('the owner tree in VS Code', { timeout: 240_000 }, () => {
  let box, editor, page, preview, backup;
  const row = (text) => page.locator(`${rows}[aria-label*="${text}"]`).first();
  const isCutOff = (text) =>
    page
      .locator(`${rows} .monaco-icon-label-container`, { hasText: text })
      .first()
      .evaluate(
        (line) =>
          line.querySelector('.label-name').getBoundingClientRect().right > line.getBoundingClientRect().right + 1,
      );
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
    box.write('cache/Chart.yaml', 'apiVersion: v2\nname: cache\nversion: 1.0.0\n');
    box.write('cache/templates/settings.yaml', 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: cache-settings\n');
    await box.bash('helm install cache ./cache');
    editor = await startEditor(box, 'web.yaml');
    ({ page } = editor);
    preview = page.frameLocator('iframe.webview').frameLocator('#active-frame');
  }, 240_000);
  afterEach(({ task }) => task.result.state === 'fail' && editor.screenshot('failure'));
  afterAll(() => editor?.stop());

  it('offers to connect, then shows the chain of the open file and keeps it current', async () => {
    await page.locator('.activitybar').getByRole('tab', { name: 'Kube Ownership' }).click();
    await editor.textOf('.part.sidebar .welcome-view').toContain('Connect to see');
    await editor.screenshot('owners-welcome');
    await editor.lens('Connect to lab').click();
    await spoken(page).toMatch(/Deployment\/web[^]*ReplicaSet\/web-[^]*Pod\/web-/);

    await box.bash('kubectl scale deployment web --replicas=2');
    await spoken(page).toMatch(/0\/2 ready[^]*Pod\/web-[^]*Pod\/web-/);
    expect(await isCutOff('Pod ·')).toBe(false);
    await editor.screenshot('owners-follow');
  });

  it('previews a deletion from the code lens, and copies the command', async () => {
    await editor.lens('Preview deletion').click();
    const cellsOf = (text) =>
      preview
        .locator('tbody tr', { has: preview.locator('th', { hasText: text }) })
        .first()
        .locator('td .fate')
        .allInnerTexts();
    await preview.getByText('If you delete Deployment/web').waitFor();
    expect(await cellsOf('Deployment/web')).toEqual(['deleted (step 1)', 'terminating', 'deleted']);
    expect(await cellsOf('ConfigMap/web-backup')).toEqual(['terminating', 'terminating', 'orphaned']);
    expect(await preview.locator('body').innerText()).toContain('1 volume claim will be lost: uploads');
    await editor.screenshot('owners-preview-dark');
    await page.locator('.tab.active').click();
    await editor.run('Toggle between Light/Dark Themes');
    await preview.locator('body.vscode-light').waitFor();
    expect(await preview.locator('body').evaluate(lowestContrast)).toBeGreaterThan(4.5);
    await editor.screenshot('owners-preview-light');

    // As wide as one side of a split editor.
    await page.setViewportSize({ width: 760, height: 720 });
    await expect.poll(() => preview.locator('html').evaluate((html) => html.clientWidth)).toBeLessThan(430);
    expect(await preview.locator('html').evaluate((html) => html.scrollWidth - html.clientWidth)).toBe(0);
    await page.setViewportSize({ width: 1200, height: 720 });

    await preview.getByRole('link', { name: 'Copy' }).nth(1).click();
    await clipboard().toBe(
      `kubectl delete deployments.apps/web --cascade=foreground -n ${box.namespace} --context=lab`,
    );
    await row('ConfigMap/web-backup').click();
    await editor.textOf('.tab.active').toContain('(live ConfigMap)');
    const place = await page.locator('.part.sidebar .pane:has([aria-label^="Owners"]) .message').boundingBox();
    const title = await page.locator('.part.sidebar .composite.title').boundingBox();
    expect(place.y).toBeGreaterThanOrEqual(title.y + title.height);
    for (let up = 0; up < 3; up++) await page.keyboard.press('ArrowUp');
    await editor.run('Kube Ownership: Preview Deletion');
    await preview.getByText('Deployment/web controls it and will recreate it').waitFor();
  });

  it('opens a row as live YAML in which hover works, and goes to its manifest', async () => {
    await row('Pod/web-').click();
    await editor.textOf('.tab.active').toContain('(live Pod)');
    expect(await editor.hover('generateName', 'kube-controller-manager')).toContain('Update');
    await spoken(page).toContain('ConfigMap/web-backup');
    await choose('ConfigMap/web-backup', 'Copy Name');
    await clipboard().toBe('web-backup');
    await choose('Pod/web-', 'Go to Manifest');
    await editor.textOf('.tab.active').toContain('web.yaml');
  });

  it('browses a namespace, finds a folded object, and keeps what is expanded through changes and while hidden', async () => {
    await action('Browse Owners');
    await editor.pick(box.namespace);
    await spoken(page).toContain('30 more ConfigMaps');
    await spoken(page).toMatch(/^Release\/cache.*\nConfigMap\/cache-settings, member.*\n1 Helm record/);
    await row('Deployment/web').click();
    await spoken(page).toContain('ConfigMap/web-backup');

    await remove(box, backup);
    await editor.textOf(rows).toMatch(/Why is this Terminating\?\s+example.com\/backup\s+a finalizer set by driver/);
    expect([await isCutOff('a finalizer set by'), await isCutOff('Why is this')]).toEqual([false, false]);
    await editor.screenshot('owners-browse');
    await page.keyboard.press('Control+b');
    await row('Deployment/web').waitFor({ state: 'hidden' });
    await patchMetadata(box, backup, { finalizers: null });
    await page.keyboard.press('Control+b');
    await spoken(page).toMatch(/^(?![^]*web-backup)[^]*PersistentVolumeClaim\/uploads/);
    await editor.textOf('.part.sidebar .pane:has([aria-label^="Owners"]) .message').toBe(`${box.namespace} in lab`);

    await action('Find in the Owner Tree');
    await page.getByPlaceholder('Find an object in the tree').fill('settings-49');
    await editor.pick('settings-49');
    await editor.textOf(`${rows}.selected`).toContain('settings-49');
  });

  it("previews a release's uninstall, says when that has happened, and keeps the place through a reload", async () => {
    await page.keyboard.press('Home');
    await choose('Release/cache', 'Preview Deletion');
    await preview.getByText('with any --cascade').waitFor();
    await box.bash(await preview.locator('code').innerText());
    await preview.getByText('Release/cache has been deleted').waitFor();

    // The browser stores the window's state a few seconds after it changes.
    await page.waitForTimeout(6000);
    await page.reload();
    await spoken(page).toContain('30 more ConfigMaps');
    await editor.open('web.yaml');
    await action('Show Owners for the Active Editor');
    await spoken(page).toMatch(/^(?![^]*settings-)[^]*Deployment\/web/);
  });
});
