import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { productRequests } from '../support/audit';
import { describeWith, sandbox } from '../support/cluster';
import { startEditor, status } from '../support/editor';

describeWith('code-server', 'chromium')('a first run, in an untrusted workspace', { timeout: 240_000 }, () => {
  let box, editor;
  beforeAll(async () => {
    box = await sandbox();
    box.write('mine.yaml', 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: mine\n');
    const settings = {
      'kubeOwnership.context': 'lab',
      'security.workspace.trust.startupPrompt': 'never',
      'security.workspace.trust.untrustedFiles': 'open',
    };
    editor = await startEditor(box, 'mine.yaml', { settings, askForTrust: true });
  }, 240_000);
  afterEach(({ task }) => task.result.state === 'fail' && editor.screenshot(`failure ${task.name}`));
  afterAll(() => editor?.stop());

  it('connects to nothing, yet the walkthrough works on the bundled snapshot', async () => {
    await editor.textOf(status).toContain('Not connected');
    await editor.run('Welcome: Open Walkthrough');
    await editor.pick('Get Started with Kube Ownership');
    await editor.page
      .locator('.getting-started-step', { hasText: 'See who owns a field' })
      .getByText('Open the Example')
      .click();
    await editor.textOf(status).toContain('snapshot · shop · gitops');
    await editor.hover('image', 'checkout:2.4.1-hotfix');
    await editor.screenshot('walkthrough');

    await editor.typeOver('replicas: 2', 'replicas: 7');
    await editor.page.keyboard.press('Control+s');
    await editor.active.locator('.tab.dirty').waitFor({ state: 'detached' });
    const secondStep = editor.page.locator('.getting-started-step', { hasText: 'Fix it before the apply' });
    await secondStep.click();
    await secondStep.getByText('Open a File That Drops a Field').click();
    await editor.lens('1 revert').waitFor();
    await editor.screenshot('walkthrough-second-step');
    const uri = await editor.active.locator('.monaco-editor[data-uri]').first().getAttribute('data-uri');
    const saved = path.join(decodeURIComponent(new URL(uri).pathname), '../checkout.yaml');
    expect(readFileSync(saved, 'utf8')).toContain('replicas: 7');
    expect(productRequests(box.plane).filter(({ objectRef }) => objectRef?.namespace === box.namespace)).toEqual([]);
  });
});
