import pLimit from 'p-limit';
import { vi } from 'vitest';
import { runCli } from '../../server/src/cli/program';
import { cli as builtCli, type Place } from './cli';

// The folder, the environment and the output streams belong to the whole process.
const oneAtATime = pLimit(1);

/** As `cli`, from the source and at a fraction of the cost. For tests that run it hundreds of times. */
export const cli: typeof builtCli = (place, args, options = {}) =>
  options.input === undefined
    ? oneAtATime(() => run({ dir: place.dir, env: { ...place.env, ...options.env } }, args))
    : builtCli(place, args, options);

async function run({ dir, env }: Place, args: string[]) {
  const output = { stdout: '', stderr: '' };
  const spies = ['stdout', 'stderr'].map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((output[name] += text))),
  );
  const [ownDir, ownEnv] = [process.cwd(), process.env];
  process.chdir(dir);
  process.env = env;
  try {
    const status = await runCli(args);
    return { status, ...output, json: () => JSON.parse(output.stdout) };
  } finally {
    process.exitCode = undefined;
    process.env = ownEnv;
    process.chdir(ownDir);
    for (const spy of spies) spy.mockRestore();
  }
}
