import type { Json } from '../../json';
import { truncate } from '../../text/phrases';
import type { Budget } from '../budget';
import type { Libraries } from '../libraries';

export interface Circumstances extends Libraries {
  /** The server's minor version. A snapshot has none. */
  minor?: number;
  /** No message may show a value. */
  hidesValues?: boolean;
}

/** What the checks of one write share. */
export interface Context extends Circumstances {
  budget: Budget;
}

/** A value as the subject of a message. */
export function shown(value: Json, { hidesValues }: Context): string {
  return hidesValues || (typeof value === 'object' && value !== null)
    ? 'the value'
    : truncate(JSON.stringify(value), 60);
}
