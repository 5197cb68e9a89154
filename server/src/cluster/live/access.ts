import { dig } from '../../core/json';
import { entryOf } from '../../core/maps';
import { groupKindOf } from '../../core/object';
import type { Address, Collection } from '../cluster';
import { bodyOf } from './answer';
import { Shared } from './shared';
import type { Timing } from './timing';
import type { Transport } from './transport';

/** Rights on single names are rare, and a read-only user must not pay a review for each object to rule them out. */
const namesToTry = 5;

interface Verdict {
  everyName: boolean;
  byName: Map<string, Shared<boolean>>;
}

/** What the user may do, asked once for a kind and namespace. */
export class AccessReviews {
  private readonly verdicts = new Map<string, Shared<Verdict>>();

  constructor(
    private readonly transport: Transport,
    private readonly timing: Timing,
  ) {}

  async allows(verb: string, address: Address): Promise<boolean> {
    const { resource, namespace, name } = address;
    const key = JSON.stringify([verb, groupKindOf(resource), namespace]);
    const ask = async () => ({ everyName: await this.review(verb, { resource, namespace }), byName: new Map() });
    const verdict = entryOf(this.verdicts, key, () => new Shared<Verdict>(ask));
    const { everyName, byName } = await verdict.get(this.timing.accessReview);
    if (everyName || !name) return everyName;

    if (!byName.has(name) && byName.size >= namesToTry) {
      const tried = await Promise.all([...byName.values()].slice(0, namesToTry).map((review) => review.get()));
      if (!tried.includes(true)) return false;
    }
    return entryOf(byName, name, () => new Shared(() => this.review(verb, address))).get();
  }

  forget(): void {
    this.verdicts.clear();
  }

  private async review(verb: string, subject: Collection | Address): Promise<boolean> {
    const action = 'review your rights';
    const answer = await this.transport.send({ type: 'access-review', verb, subject }, action);
    if (answer.code === 403) return false;
    return dig(bodyOf(answer, this.transport.context, action), 'status', 'allowed') === true;
  }
}
