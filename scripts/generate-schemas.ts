// Writes the bundled schemas from a throw-away API server: `npx tsx scripts/generate-schemas.ts`.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { startControlPlane } from '../test/support/control-plane';
import { howToObtain, obtain, projectRoot } from '../test/support/programs';
import { createDriver, type Driver } from '../test/support/driver';

const kindExtension = 'x-kubernetes-group-version-kind';
const keptKeywords =
  /^(type|format|enum|default|required|x-kubernetes-(list-|map-type|patch-|preserve-|embedded-|int-or-))/;

/** The server's kinds, and one OpenAPI document with just what merging and validating them needs. */
async function bundleSchemas(driver: Driver) {
  const get = (url: string) => driver.must('GET', url);
  const { groups } = await get('/apis');
  const apiVersions = ['v1', ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion))];
  const [resources, paths, schemas] = [[], {}, {}];

  for (const apiVersion of apiVersions) {
    const base = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const served = (await get(base)).resources.filter(({ name }) => !name.includes('/'));
    for (const { kind, name: plural, singularName: singular, shortNames = [], namespaced, verbs } of served)
      resources.push({ apiVersion, kind, plural, singular, shortNames, namespaced, verbs });

    const document = await get(`/openapi/v3${base}`);
    const add = (name: string) => {
      if (name in schemas) return;
      schemas[name] = {};
      schemas[name] = strip(document.components.schemas[name], add);
    };
    for (const name of Object.keys(document.components.schemas)) {
      const kinds = document.components.schemas[name][kindExtension];
      if (!served.some(({ kind }) => kind === kinds?.[0].kind)) continue;
      add(name);
      schemas[name][kindExtension] = kinds;
    }
    for (const url of Object.keys(document.paths).filter((url) => url.endsWith('}/status')))
      paths[url] = { get: { [kindExtension]: document.paths[url].get[kindExtension] } };
  }
  return { version: (await get('/version')).gitVersion, resources, openApi: { paths, components: { schemas } } };
}

function strip(schema, onReference: (name: string) => void) {
  const kept = Object.fromEntries(Object.entries(schema).filter(([keyword]) => keptKeywords.test(keyword)));
  const reference = (schema.$ref ?? schema.allOf?.[0].$ref)?.split('/').at(-1);
  if (reference) onReference((kept.$ref = reference));
  for (const keyword of ['items', 'additionalProperties'])
    if (schema[keyword]) kept[keyword] = strip(schema[keyword], onReference);
  if (schema.properties) {
    const properties = Object.entries(schema.properties).map(([key, field]) => [key, strip(field, onReference)]);
    kept.properties = Object.fromEntries(properties);
  }
  return kept;
}

async function main() {
  const programs = obtain('kubernetes');
  if (!programs) throw new Error(howToObtain('kubernetes'));
  const plane = await startControlPlane(programs);
  const driver = createDriver(plane);
  try {
    const bundle = await bundleSchemas(driver);
    const file = 'server/src/core/fields/builtin.generated.json';
    // One schema a line, so that a new Kubernetes version gives a readable diff.
    const text = JSON.stringify(bundle).replace(/(?<=[[{,])(?="io\.k8s[^"]*":|"\/api|\{"apiVersion":")/g, '\n');
    writeFileSync(path.join(projectRoot, file), `${text}\n`);
    console.log(`Wrote ${bundle.resources.length} kinds of Kubernetes ${bundle.version} to ${file}`);
  } finally {
    driver.close();
    await plane.stop();
  }
}

void main();
