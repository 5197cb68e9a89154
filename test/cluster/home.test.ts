import { chmodSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { homeFolder } from '../../server/src/cluster/home';
import { loadKubeconfig, watchKubeconfig } from '../../server/src/cluster/kubeconfig';
import { eventually } from '../support/eventually';
import { folder } from './files';

/** Three homes, of which those in `withConfig` hold a kubeconfig whose current context is their name. */
function homes(platform, withConfig: string[] = []) {
  const spy = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => spy.mockRestore());
  const { dir, write } = folder();
  const addConfig = (name) => write(`${name}/.kube/config`, `current-context: ${name}`);
  withConfig.forEach(addConfig);
  const at = (name) => path.join(dir, name);
  const env = { HOME: at('home'), HOMEDRIVE: dir, HOMEPATH: `${path.sep}drive`, USERPROFILE: at('profile') };
  return { at, env, addConfig };
}

describe('the home folder on Windows', () => {
  it.each([
    [['home', 'drive', 'profile'], {}, 'home'],
    [['drive', 'profile'], {}, 'drive'],
    [['profile'], {}, 'profile'],
    [['home', 'drive', 'profile'], { HOME: '' }, 'drive'],
    [['drive', 'profile'], { HOMEPATH: undefined }, 'profile'],
  ])('with a kubeconfig in %j and %j is %s', (withConfig, unset, chosen) => {
    const { env } = homes('win32', withConfig);
    expect(loadKubeconfig(undefined, { ...env, ...unset }).currentContext).toBe(chosen);
  });

  it.each([
    [{ home: 0o700, drive: 0o700, profile: 0o700 }, 'home'],
    [{ drive: 0o700, profile: 0o700 }, 'profile'],
    [{ home: 0o500, drive: 0o700 }, 'drive'],
    [{ drive: 0o500, profile: 0o500 }, 'profile'],
    [{}, 'home'],
  ])('without a kubeconfig is the first that is writable, or exists, or is set (%#)', (modes, chosen) => {
    const { env, at } = homes('win32');
    for (const [name, mode] of Object.entries(modes)) {
      mkdirSync(at(name));
      chmodSync(at(name), mode);
    }
    expect(homeFolder(env)).toBe(at(chosen));
  });

  it('is chosen again when a kubeconfig appears', async () => {
    const { env, addConfig } = homes('win32');
    const controller = new AbortController();
    onTestFinished(() => controller.abort());
    const onChange = vi.fn();
    watchKubeconfig(undefined, env, onChange, controller.signal);
    addConfig('profile');
    await eventually(() => expect(onChange).toHaveBeenCalled());
  });
});

it('the home folder elsewhere is HOME alone', () => {
  const { env, at } = homes('linux', ['drive', 'profile']);
  expect(homeFolder(env)).toBe(at('home'));
  expect(homeFolder({ ...env, HOME: '' })).toBeUndefined();
});
