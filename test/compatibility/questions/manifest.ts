// What the package and the extension declare.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { byName, setOf } from '../answers';
import type { Build, Questions } from '../build';

const read = ({ root }: Build, file: string) => JSON.parse(readFileSync(path.join(root, file), 'utf8'));
const contributes = (build: Build) => read(build, 'package.json').contributes;

export const questions: Questions = {
  package: (build) => {
    const { name, publisher, bin, activationEvents } = read(build, 'package.json');
    return { name, publisher, bin, activationEvents: setOf(activationEvents) };
  },
  settings: (build) =>
    Object.fromEntries(
      Object.entries(contributes(build).configuration.properties).map(([name, setting]) => [
        name,
        {
          type: setting.type,
          default: setting.default,
          scope: setting.scope ?? 'window',
          choices: setting.enum && setOf(setting.enum),
        },
      ]),
    ),
  commands: (build) => setOf(contributes(build).commands.map(({ command }) => command)),
  'views and colours': (build) => {
    const { views, colors } = contributes(build);
    return setOf([...Object.values(views).flat(), ...colors].map(({ id }) => id));
  },
  "the project file's schema": (build) =>
    byName(
      contributes(build).yamlValidation.map((entry) => ({
        ...entry,
        exists: existsSync(path.join(build.root, entry.url)),
      })),
      ({ fileMatch }) => fileMatch,
    ),
};
