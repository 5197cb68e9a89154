import { setTimeout as sleep } from 'node:timers/promises';
import type { Address, Cluster } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import { isNamespace } from '../../core/owners/namespaces';
import { titleOf } from '../../core/owners/node';
import { Outline, type ViewSubject } from '../../core/owners/outline';
import { LiveSurvey } from './live-survey';
import { Lookups } from './lookups';
import { placeOf } from './places';
import { familyIn, familyOf } from './readings';
import { type Scope, scopeOf } from './scope';
import type { Work } from './survey';

const shortestPause = 200;

/** An owner tree that stays current until it is closed. */
export class OwnerView {
  outline?: Outline;
  private subject: ViewSubject = { objects: [] };
  private addresses: (Address | Failure)[] = [];
  private session?: Session;
  private shown = '';
  private showings = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly onChange: () => void,
    /** Aborts when the cluster's connection is closed. */
    private readonly closing?: AbortSignal,
  ) {}

  get outage(): Failure | undefined {
    return this.session?.survey.outage;
  }

  /** Keeps the watches that it has, if the new subject is in the same place. Aborting closes the view. */
  async show(subject: ViewSubject, { signal, onProgress }: Work = {}): Promise<void> {
    const showing = ++this.showings;
    const cancel = () => showing === this.showings && this.close();
    signal?.addEventListener('abort', cancel);
    try {
      const addresses = await this.addressesOf(subject);
      if (showing !== this.showings) return;
      const scope = scopeFor(subject, addresses);
      if (JSON.stringify(scope) !== JSON.stringify(this.session?.survey.scope)) this.open(scope, onProgress);
      this.subject = subject;
      this.addresses = addresses;
      await this.session?.searched;
      if (this.session && showing === this.showings) await this.draw(this.session);
    } catch (error) {
      if (showing !== this.showings) return;
      this.close();
      throw error;
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  close(): void {
    this.showings++;
    this.session?.stop.abort();
    this.session = this.outline = undefined;
  }

  private open(scope: Scope, onProgress: Work['onProgress']): void {
    this.session?.stop.abort();
    this.outline = undefined;
    const stop = new AbortController();
    const survey = new LiveSurvey(this.cluster, scope, stop.signal, () => void this.redrawSoon(session));
    const session: Session = {
      stop,
      survey,
      searched: survey.search(onProgress),
      drawn: Promise.resolve(),
      changes: 0,
    };
    this.session = session;
    survey.followKinds(() => void this.takeInKinds(session));
    const onClosing = () => {
      this.close();
      this.onChange();
    };
    this.closing?.addEventListener('abort', onClosing, { signal: stop.signal });
  }

  private addressesOf(subject: ViewSubject): Promise<(Address | Failure)[]> {
    const lookups = new Lookups(this.cluster);
    const ids = 'objects' in subject ? subject.objects : [];
    return Promise.all(ids.map((id) => lookups.addressOf(id).catch(asFailure)));
  }

  /** An object of the subject can be of a kind that has only now been installed. */
  private async takeInKinds(session: Session): Promise<void> {
    const { subject } = this;
    const addresses = this.addresses.some((each) => each instanceof Failure) && (await this.addressesOf(subject));
    if (addresses && subject === this.subject) {
      this.addresses = addresses;
      const { survey, stop } = session;
      await survey
        .widen(scopeFor(subject, addresses))
        .catch((error: unknown) => stop.signal.aborted || asFailure(error));
    }
    await this.redrawSoon(session);
  }

  /** However busy the cluster, most of the time is left for other work. */
  private async redrawSoon(session: Session): Promise<void> {
    if (session.changes++ > 0) return;
    try {
      await session.searched;
      for (let pause = shortestPause; session.changes > 0;) {
        await sleep(pause, undefined, { signal: session.stop.signal });
        const [started, before, seen] = [performance.now(), this.shown, session.changes];
        await this.draw(session);
        if (this.shown !== before) this.onChange();
        session.changes -= seen;
        pause = Math.max(shortestPause, 4 * (performance.now() - started));
      }
    } catch (error) {
      session.changes = 0;
      if (!session.stop.signal.aborted) asFailure(error);
    }
  }

  /** One at a time, since a draw takes for read whatever an earlier one has begun to read. */
  private draw(session: Session): Promise<void> {
    const drawing = session.drawn.then(() => this.redo(session));
    session.drawn = drawing.catch(() => undefined);
    return drawing;
  }

  private async redo({ survey }: Session): Promise<void> {
    const { subject, addresses } = this;
    const placed = addresses.filter((address): address is Address => !(address instanceof Failure));
    const answers = await survey.find(placed);
    const found = new Map(placed.map((address, index) => [address, answers[index]]));
    const focus = answers.flatMap((answer) => (answer && !(answer instanceof Failure) ? answer : []));
    const absent = ('objects' in subject ? subject.objects : []).flatMap((id, index) => {
      const address = addresses[index];
      const answer = address instanceof Failure ? address : address && found.get(address);
      if (answer && !(answer instanceof Failure)) return [];
      return {
        title: titleOf(id),
        why: answer?.message ?? `not in the ${this.cluster.kind === 'live' ? 'cluster' : 'snapshot'}`,
      };
    });

    const namespace = 'namespace' in subject ? subject.namespace : undefined;
    const family = await ('objects' in subject ? familyOf(survey, focus) : familyIn(survey, namespace));
    const places = await Promise.all(survey.scope.namespaces.map((name) => placeOf(this.cluster, survey, name)));
    // In the cluster scope, one that a set holds would be folded away under that.
    const namespaces = 'clusterScope' in subject ? [...family.members].filter(isNamespace) : [];
    const terminating = [...namespaces, ...places.flatMap((place) => place.terminating ?? [])].filter(
      (node) => node.terminatingSince && !family.roots.includes(node),
    );
    const why = places[0]?.emptiness;
    if (namespace && why) absent.push({ title: `Namespace/${namespace}`, why });
    if (survey !== this.session?.survey || subject !== this.subject) return;
    this.outline = new Outline({ family, focus, absent, unsearched: survey.unsearched, namespace, terminating });
    this.shown = this.outline.appearance() + (this.outage?.message ?? '');
  }
}

interface Session {
  stop: AbortController;
  survey: LiveSurvey;
  searched: Promise<void>;
  drawn: Promise<void>;
  /** Watch events that the outline does not show yet. */
  changes: number;
}

function scopeFor(subject: ViewSubject, addresses: (Address | Failure)[]): Scope {
  if ('objects' in subject) return scopeOf(addresses.flatMap((address) => (address instanceof Failure ? [] : address)));
  return scopeOf(['namespace' in subject ? subject : {}]);
}
