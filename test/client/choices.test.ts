import { expect, it, vi } from 'vitest';
import { Choices } from '../../client/src/choices';

const workspace = vi.hoisted(() => ({ isTrusted: true, onDidGrantWorkspaceTrust: () => ({}) }));

vi.mock('vscode', () => ({
  workspace,
  EventEmitter: class {
    fire() {}
  },
}));
vi.mock('../../client/src/example', () => ({ exampleOf: () => undefined }));

/** Choices over the user's own settings and a repository's, with `edit` to change one of the user's. */
function choicesOver({ user = {}, repository = {} } = {}) {
  let notify;
  workspace.onDidChangeConfiguration = (listener) => (notify = listener);
  workspace.getConfiguration = () => ({
    get: (key) => repository[key] ?? user[key],
    inspect: (key) => ({ globalValue: user[key] }),
  });
  const stored = new Map();
  const choices = new Choices({
    workspaceState: {
      get: (key, fallback) => stored.get(key) ?? fallback,
      update: async (key, value) => stored.set(key, value),
    },
  });
  const edit = (key, value) => {
    user[key] = value;
    notify({ affectsConfiguration: (section) => ['kubeOwnership', `kubeOwnership.${key}`].includes(section) });
  };
  return { choices, edit };
}

const fileAppliers = { '/shop/web.yaml': { applier: 'helm-client-side' } };

it("connects to the context in the user's settings, and only suggests a repository's", () => {
  const user = { context: 'lab' };
  expect(choicesOver({ user }).choices.settings()).toMatchObject({ context: 'lab' });
  expect(choicesOver({ user, repository: { context: 'production' } }).choices.settings()).toMatchObject({
    context: undefined,
    suggestedContext: 'production',
  });
});

it("stays disconnected, though the user's settings name a context", async () => {
  const { choices } = choicesOver({ user: { context: 'lab' } });
  await choices.pick({ context: null });
  expect(choices.settings().context).toBeUndefined();
});

it('lets a pick outrank a setting until that setting is edited', async () => {
  const { choices, edit } = choicesOver({ user: { namespace: 'shop' } });
  await choices.pick({ namespace: 'billing' });

  edit('inlayHints', 'off');
  expect(choices.settings().namespace).toBe('billing');
  edit('namespace', 'search');
  expect(choices.settings().namespace).toBe('search');
});

it.each([
  ['applier', 'flux', undefined],
  ['fieldManager', 'pipeline', undefined],
  ['namespace', 'billing', fileAppliers],
])('ends the picks for single files only when the applier or manager changes: %s', async (key, value, left) => {
  const { choices, edit } = choicesOver();

  await choices.pick({ fileAppliers });
  await choices.pick({ [key]: value });
  expect(choices.settings().fileAppliers).toEqual(left);

  await choices.pick({ fileAppliers });
  edit(key, value);
  expect(choices.settings().fileAppliers).toEqual(left);
});
