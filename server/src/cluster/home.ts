import { existsSync, statSync } from 'node:fs';
import path from 'node:path';

/** The folder in which kubectl looks for `.kube`. On Windows, Git Bash or a network drive can each name another. */
export function homeFolder(env: NodeJS.ProcessEnv): string | undefined {
  const { HOME, HOMEDRIVE, HOMEPATH, USERPROFILE } = env;
  if (process.platform !== 'win32') return HOME || undefined;

  const onHomeDrive = HOMEDRIVE && HOMEPATH && HOMEDRIVE + HOMEPATH;
  const inUse = thoseSet(HOME, onHomeDrive, USERPROFILE).find((home) => existsSync(path.join(home, '.kube', 'config')));
  // The order differs here, as it does in client-go.
  const homes = thoseSet(HOME, USERPROFILE, onHomeDrive);
  return inUse ?? homes.find(isWritableFolder) ?? homes.find((home) => existsSync(home)) ?? homes[0];
}

function thoseSet(...variables: (string | undefined)[]): string[] {
  return variables.filter((value): value is string => Boolean(value));
}

function isWritableFolder(folder: string): boolean {
  const ownerMayWrite = 0o200;
  const stats = existsSync(folder) && statSync(folder);
  return stats && stats.isDirectory() && (stats.mode & ownerMayWrite) !== 0;
}
