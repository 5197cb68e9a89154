import { expect } from 'vitest';
import { URI } from 'vscode-uri';
import { cli } from '../support/cli';
import { tour } from './tour';

export const base64 = (text: string) => Buffer.from(text).toString('base64');
export const marker = 'Zq7hush';
export const pin = 7391462805;

/** Every secret value holds the marker, so finding no trace of it, plain or encoded at any alignment, finds no value. */
export const traces = [
  marker,
  String(pin),
  [...marker].join('\\u0000'),
  [...marker].join('\\\\u0000'),
  [...Buffer.from(marker)].join(' '),
  ...['', 'a', 'aa'].map((lead) => base64(lead + marker).slice(lead ? 4 : 0, lead ? 10 : 8)),
  base64(base64(marker)).slice(0, 10),
];

export function expectNoTrace(outputs: unknown) {
  const text = JSON.stringify(outputs);
  const leaks = traces.flatMap((trace) =>
    text.includes(trace) ? text.slice(Math.max(0, text.indexOf(trace) - 300), text.indexOf(trace) + 60) : [],
  );
  expect(leaks).toEqual([]);
  expect(text).not.toContain('Internal error');
}

export const secret = (name: string, fields: object) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name },
  ...fields,
});
export const outputsOf = (box, commands: string[][]) => Promise.all(commands.map((args) => cli(box, args)));

export async function served(client, address) {
  const uri = URI.from(address).toString();
  const text = await client.request('kubeOwnership/content', { uri });
  return { text, ...(await tour(client, await client.open(uri, text))) };
}
