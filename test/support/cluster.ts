import { describe, inject } from 'vitest';
import { createSandbox } from './sandbox';

/** The control plane that this test run started, and the real programs that it found. */
export const plane = inject('plane');
export const programs = inject('programs');

/** `describe`, skipped unless the control plane and the named programs are there. */
export const describeWith = (...names: string[]) => describe.skipIf(!plane || names.some((name) => !programs[name]));

export const sandbox = (namespace?: string) => createSandbox(plane, programs, namespace);
