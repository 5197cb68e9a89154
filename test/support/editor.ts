import { execFile, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { chromium } from 'playwright-core';
import { expect } from 'vitest';
import { programs } from './cluster';
import { eventually } from './eventually';
import { projectRoot } from './programs';
import type { Sandbox } from './sandbox';

export type Editor = Awaited<ReturnType<typeof startEditor>>;

export const screenshots = path.join(projectRoot, '.cache/screenshots');

const brief = { timeout: 10_000 };

const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.reduceMotion': 'on',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  // A click that is retried scrolls, and would take a short file's first lens out of view.
  'editor.scrollBeyondLastLine': false,
  'git.enabled': false,
  'extensions.ignoreRecommendations': true,
};

/** The selector of our status item. */
export const status = '[id$="kubeOwnership.status"]';

/** Packages the extension, installs it into a fresh code-server, and opens a file of the sandbox in Chromium. */
export async function startEditor(box: Sandbox, file: string, { settings = {}, askForTrust = false } = {}) {
  const home = mkdtempSync(path.join(box.plane.dir, 'editor-'));
  mkdirSync(path.join(home, 'data/User'), { recursive: true });
  writeFileSync(path.join(home, 'data/User/settings.json'), JSON.stringify({ ...quietSettings, ...settings }));

  // VS Code takes its environment from a login shell, which starts PATH afresh.
  writeFileSync(path.join(home, '.profile'), `export PATH='${box.env.PATH}'\n`);

  const vsix = path.join(home, 'extension.vsix');
  await createVSIX({
    cwd: projectRoot,
    packagePath: vsix,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  const options = { env: { ...box.env, HOME: home, EXTENSIONS_GALLERY: '{}' } };
  const [program, ...entry] = codeServerCommand();
  const profile = [
    ...entry,
    `--config=${home}/config.yaml`,
    `--user-data-dir=${home}/data`,
    `--extensions-dir=${home}/extensions`,
  ];
  await promisify(execFile)(program, [...profile, '--install-extension', vsix], options);

  const switchedOff = [
    'telemetry',
    'update-check',
    'getting-started-override',
    'proxy',
    ...(askForTrust ? [] : ['workspace-trust']),
  ];
  const flags = ['--bind-addr=127.0.0.1:0', '--auth=none', ...switchedOff.map((name) => `--disable-${name}`)];
  const server = spawn(program, [...profile, ...flags], {
    ...options,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const kill = () => server.exitCode === null && process.kill(-server.pid, 'SIGKILL');
  process.once('exit', kill);
  let log = '';
  server.stdout.on('data', (chunk) => (log += chunk));
  const host = await eventually(() => /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(log)[1], { timeout: 60_000 });

  const browser = await chromium.launch({
    executablePath: programs.chromium,
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--disable-gpu'],
  });
  const page = await browser.newPage({
    viewport: { width: 1200, height: 720 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  page.setDefaultTimeout(60_000);
  const payload = JSON.stringify([['openFile', `vscode-remote://${host}${path.join(box.dir, file)}`]]);
  await page.goto(`http://${host}/?${new URLSearchParams({ folder: box.dir, payload })}`);

  const active = page.locator('.editor-group-container.active');
  const token = (text: string) => active.locator('.view-line').getByText(text, { exact: true }).first();

  const option = (label: string) => page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first();
  const pick = (label: string) => option(label).click();

  /** Presses keys until `shown` appears. A view that takes the focus late closes whatever they had opened. */
  const pressUntil = (keys: string, shown: () => Promise<unknown>) =>
    eventually(
      async () => {
        await page.keyboard.press(keys);
        await shown().catch(async (error) => {
          await page.keyboard.press('Escape');
          throw error;
        });
      },
      { timeout: 60_000 },
    );

  async function quickInput(keys: string, text: string, choice: string) {
    await pressUntil(keys, async () => {
      await page.locator('.quick-input-box input:focus').fill(text, brief);
      await option(choice).waitFor(brief);
    });
    await pick(choice);
  }

  return {
    page,
    active,
    token,
    pick,
    lens: (text: string | RegExp) => active.locator('.codelens-decoration a', { hasText: text }).first(),
    run: (title: string) => quickInput('F1', `>${title}`, title),
    /** Opens the quick fixes of a token, and gives the row of the one with that title. */
    async offeredFix(text: string, title: string) {
      const row = page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
      await token(text).click();
      await pressUntil('Control+.', () => row.waitFor(brief));
      return row;
    },
    /** Selects through Find: a double click that has to be retried scrolls the editor, and lands on another line. */
    async typeOver(text: string, replacement: string) {
      await quickInput('F1', '>View: Focus Active Editor Group', 'View: Focus Active Editor Group');
      const find = active.locator('.find-widget.visible');
      await pressUntil('Control+f', () => find.locator('textarea:focus').fill(text, brief));
      await find.getByText('1 of 1').waitFor({ state: 'attached' });
      await page.keyboard.press('Escape');
      await find.waitFor({ state: 'detached' });
      await page.keyboard.type(replacement);
    },
    /** By its absolute path: a search by name can be answered from a list of files older than this one. */
    async open(name: string) {
      await quickInput('Control+p', path.join(box.dir, name), path.basename(name));
      await active.locator(`.monaco-editor[data-uri$="${name}"] .view-line`).first().waitFor();
    },
    /** Hovers over a token until the hover holds `expected`, and gives its text. */
    hover: (text: string, expected: string) =>
      eventually(
        async () => {
          await page.mouse.move(0, 0);
          await token(text).hover();
          const hover = page.locator('.monaco-hover:not(.hidden)', { hasText: expected }).first();
          await hover.waitFor({ timeout: 3000 });
          return hover.innerText();
        },
        { timeout: 60_000 },
      ),
    /** Waits until the elements' text, with ordinary spaces, satisfies a matcher. */
    textOf: (selector: string) =>
      expect.poll(async () => (await page.locator(selector).allInnerTexts()).join('\n').replaceAll('\u00a0', ' '), {
        timeout: 60_000,
      }),
    screenshot: (name: string) =>
      page.screenshot({ path: path.join(screenshots, `${name}.png`), animations: 'disabled' }),
    async stop() {
      await browser.close();
      process.off('exit', kill);
      kill();
    },
  };
}

/** conda-forge's launcher takes whichever Node is on PATH, and code-server needs its own. */
function codeServerCommand(): string[] {
  const prefix = path.resolve(programs['code-server'], '../..');
  try {
    return [realpathSync(`${prefix}/bin/node`), realpathSync(`${prefix}/share/code-server/out/node/entry.js`)];
  } catch {
    return [programs['code-server']];
  }
}
