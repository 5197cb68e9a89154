import type { JsonObject } from '../../core/json';
import { mentions } from '../../core/sets/concealed';
import type { Release } from '../../core/tools/helm/release';
import { leavesOf } from '../../core/values/leaves';

/** Go prints a float from here on with an exponent. */
const leastLarge = 1e6;

/** The actions that make `helm template --is-upgrade` see what the real command will. As a rule there are none. */
export function preludeOf(release: Release | undefined, asInstall: boolean, kept: JsonObject, code: string): string {
  const fields = {
    ...(asInstall && { IsInstall: true, IsUpgrade: false }),
    ...(release && { Revision: release.revision + 1 }),
  };
  const settings = Object.entries(fields)
    .filter(([name]) => code.includes(name))
    .map(([name, value]) => `{{ $_ := set .Release "${name}" ${String(value)} }}`);
  return [...settings, ...(release ? integersAmong(kept, release) : [])].join('');
}

/** `--set tag=20240101` gives an integer. From a file it is a float, which a template prints as 2.0240101e+07. */
function integersAmong(kept: JsonObject, { objects }: Release): string[] {
  return leavesOf(kept, 'whole').flatMap(({ pointer, value }) => {
    if (typeof value !== 'number' || !Number.isInteger(value) || Math.abs(value) < leastLarge) return [];
    const asFloat = value.toExponential().replace(/e\+(\d)$/, 'e+0$1');
    if (objects.some(({ object }) => mentions(object, asFloat))) return [];
    const keys = pointer.map((key) => JSON.stringify(key));
    const last = keys.pop() ?? '';
    return `{{ with index .Values ${keys.join(' ')} }}{{ $_ := set . ${last} (int64 (index . ${last})) }}{{ end }}`;
  });
}
