import type { Fix } from '../fix';

/** What a refusal's finding says after the reason. */
export interface WayOut {
  sentences: string[];
  fixes: Fix[];
  managers?: string[];
}
