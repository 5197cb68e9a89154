import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { builtinResources } from '../../../server/src/core/fields/builtin';
import { shapeFromOpenApi } from '../../../server/src/core/fields/openapi';
import { shellCommand } from '../../../server/src/core/text/escape';
import { builtinValidator } from '../../../server/src/core/validate/builtin';
import { type Plane, startControlPlane } from '../../support/control-plane';
import { createDriver } from '../../support/driver';
import { eventually } from '../../support/eventually';
import { kubernetesMinor, type Programs } from '../../support/programs';

export type Bench = ReturnType<typeof benchOn>;

export const builtinRules = builtinValidator(kubernetesMinor);

const mutatingPlugins = ['ServiceAccount', 'DefaultTolerationSeconds', 'Priority', 'StorageObjectInUseProtection'];

/** A control plane on which only the test writes: no workload controllers, and no admission that changes objects. */
export async function startStillPlane(programs: Programs) {
  const dir = mkdtempSync(path.join(os.tmpdir(), 'kube-ownership-still-'));
  const wrapper = path.join(dir, 'kube-controller-manager');
  const command = shellCommand(programs['kube-controller-manager'], '--controllers=serviceaccount');
  writeFileSync(wrapper, `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  try {
    return await startControlPlane({ ...programs, 'kube-controller-manager': wrapper }, [
      `--disable-admission-plugins=${[...mutatingPlugins, 'RuntimeClass'].join(',')}`,
      '--allow-privileged',
      '--enable-priority-and-fairness=false',
      '--watch-cache=false',
    ]);
  } finally {
    rmSync(dir, { recursive: true });
  }
}

/** The real API server, addressed by object. */
export function benchOn(plane: Plane) {
  const driver = createDriver(plane);
  const documents = new Map();
  const base = (apiVersion: string) => (apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`);

  function collectionOf({ apiVersion, kind }) {
    const builtin = builtinResources().find((resource) => resource.apiVersion === apiVersion && resource.kind === kind);
    const { plural, namespaced } = builtin ?? { plural: `${kind.toLowerCase()}s`, namespaced: true };
    return `${base(apiVersion)}${namespaced ? '/namespaces/default' : ''}/${plural}`;
  }
  const urlOf = (object) => `${collectionOf(object)}/${object.metadata.name}`;

  async function openApiOf(apiVersion: string) {
    const { status, body } = await driver.send('GET', `/openapi/v3${base(apiVersion)}`);
    if (status !== 200) return {};
    // Older servers label it as plain text.
    return typeof body === 'string' ? JSON.parse(body) : body;
  }

  /** From the server's own OpenAPI, waiting until it has published the kind. */
  const shapeOf = ({ apiVersion, kind }) =>
    eventually(async () => {
      if (!documents.has(apiVersion)) documents.set(apiVersion, openApiOf(apiVersion));
      const shape = shapeFromOpenApi(await documents.get(apiVersion), apiVersion, kind);
      if (shape) return shape;
      documents.delete(apiVersion);
      throw new Error(`${kind} is not in the OpenAPI of ${apiVersion}`);
    });

  function apply(object, { manager, force = false, dryRun = false }) {
    const query = `fieldManager=${manager}&force=${force}${dryRun ? '&dryRun=All' : ''}`;
    return write('PATCH', `${urlOf(object)}?${query}`, object, 'application/apply-patch+yaml');
  }

  /** The server's validation panics on a few invalid objects, such as a CronJob with a successPolicy but no completions. */
  const write: typeof driver.send = (method, url, ...rest) =>
    driver.send(method, url, ...rest).catch((error) => {
      if (error.code !== 'ECONNRESET') throw error;
      const log = readFileSync(path.join(plane.dir, 'kube-apiserver.log'), 'utf8');
      const [resource] = url.split('?');
      if (!log.split('\n').some((line) => line.includes("panic'd") && line.includes(resource))) throw error;
      return { status: 422, body: { message: 'The server dropped the connection.' } };
    });

  async function define(crd) {
    await driver.must('POST', collectionOf(crd), crd);
    const { group, names, versions } = crd.spec;
    await eventually(() => driver.must('GET', `/apis/${group}/${versions[0].name}/${names.plural}`));
  }

  return { driver, collectionOf, urlOf, shapeOf, apply, write, define };
}
