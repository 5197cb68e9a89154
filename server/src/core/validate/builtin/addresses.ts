import { stringAt } from '../../json';
import { parseAddress, parseNetwork } from '../notations/addresses';
import { must, type Rule } from './rule';

// Older servers take leading zeros.

export const address: Rule = must(
  (value) => parseAddress(stringAt(value) ?? '', 'lenient') !== undefined,
  'must be an IP address',
);

export const notAnAddress: Rule = must(
  (value) => parseAddress(stringAt(value) ?? '', 'lenient') === undefined,
  'must be a DNS name, not an address',
);

export const addressRange: Rule = must(
  (value) => parseNetwork(stringAt(value)?.trim() ?? '', 'lenient') !== undefined,
  'must be a range of addresses, such as 10.0.0.0/8',
);
