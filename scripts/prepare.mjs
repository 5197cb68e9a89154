// Builds the bundles when npm packs this folder or installs it from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';

// To prepare a git URL, npm runs `npm install` in a temporary clone, and that inherits `--global`. So the clone gets no
// dependencies, and a link to it takes the place where npm is about to unpack the real package.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  const { name } = JSON.parse(readFileSync('package.json', 'utf8'));
  const place = path.join(execSync('npm root --global', { encoding: 'utf8' }).trim(), name);
  if (existsSync(place) && lstatSync(place).isSymbolicLink() && realpathSync(place) === realpathSync('.')) {
    unlinkSync(place);
    mkdirSync(place);
  }
}

if (!existsSync('node_modules/esbuild')) await import('./install.mjs');
await import('./build.mjs');
