import { setTimeout as sleep } from 'node:timers/promises';
import { asFailure, Failure } from '../../core/failure';
import { dig, type Json, type Pointer } from '../../core/json';
import { entryOf } from '../../core/maps';
import { Revision } from '../../core/revisions';
import { byMemberKey, type ChartObject } from '../../core/tools/helm/release';
import {
  type Effect,
  effectBetween,
  type Feed,
  feedsOf,
  fieldKey,
  type MemberField,
  readable,
  shows,
  siblingFeeds,
  textOf,
} from '../../core/values/effects';
import { isWithin, type Leaf, leavesOf, overriding, pointerKey } from '../../core/values/leaves';
import { canBeMarked, marked, otherThan } from '../../core/values/markers';
import type { Changes } from './baseline';
import type { Instability } from './instability';
import { type Job, type Output, renderJob } from './job';

/** For one state of the files. A hover adds one render for the value under it. */
const mostRenders = { marked: 8, changed: 8, suspected: 4 };
/** How long the user must have stopped typing. */
const quietMilliseconds = 400;

/** A value that has changed since the baseline, and what that change does. */
export interface Cause extends Effect {
  value: Pointer;
}

export interface WantedField extends MemberField {
  /** The values that its line of the template names. */
  named: readonly Pointer[];
}

export interface Question {
  /** The fields whose values are wanted, or `all`. */
  fields: readonly WantedField[] | 'all';
  wantsCauses: boolean;
}

/** Finds out which values feed which fields, by rendering with other values. What it knows only grows. */
export class Tracer {
  /** Advances when it has learnt something. */
  readonly revision = new Revision();
  readonly members: ReadonlyMap<string, ChartObject>;
  private readonly namespace: string;
  private readonly shape: string;
  private readonly leaves: readonly Leaf[];
  private readonly probes = new Map<string, Promise<Effect | undefined>>();
  private readonly suspected = new Set<string>();
  private knownFeeds: readonly Feed[];
  private knownInputs: readonly Feed[];
  private knownCauses: readonly Cause[];
  private isMarkingDone: boolean;
  private areCausesDone: boolean;
  private working: Promise<unknown> = Promise.resolve();

  /** Until its own renders are in, what an `earlier` tracer knew stands, as far as it still fits. */
  constructor(
    private readonly job: Job,
    private readonly output: Output,
    private readonly instability: Instability,
    private readonly changes: Changes | undefined,
    earlier: Tracer | undefined,
    private readonly onChange: () => void,
  ) {
    this.namespace = job.step.namespace ?? '';
    this.members = byMemberKey(output.objects, this.namespace);
    this.leaves = leavesOf(job.values.all, 'by-item');
    const fields = output.objects.map(({ object }) => leavesOf(object, 'by-item').map(({ pointer }) => pointer));
    const markable = this.leaves.filter(({ value }) => canBeMarked(value)).map(({ pointer }) => pointer);
    this.shape = JSON.stringify([[...this.members.keys()], fields, markable, job.code.actions]);
    this.isMarkingDone = earlier?.isMarkingDone === true && earlier.shape === this.shape;
    this.areCausesDone = !changes?.values.length;
    this.knownFeeds = earlier?.feeds.filter((feed) => this.holds(feed)) ?? [];
    this.knownInputs = earlier?.shape === this.shape ? earlier.inputs : [];
    this.knownCauses = this.presumedCauses(earlier);
    this.learn(this.knownCauses.flatMap((cause) => this.feedsAmong(cause.value, cause)));
  }

  get feeds(): readonly Feed[] {
    return this.knownFeeds;
  }

  /** The values that a field is computed from, although it does not show them. */
  get inputs(): readonly Feed[] {
    return this.knownInputs;
  }

  get causes(): readonly Cause[] {
    return this.knownCauses;
  }

  /** Ends early, and without an error, once the files have changed again. */
  async trace(question: Question, when: 'now' | 'later'): Promise<void> {
    if (this.stepsFor(question).length === 0) return;
    const { signal } = this.job.runner;
    const work = async (): Promise<void> => {
      const steps = this.stepsFor(question);
      for (const step of steps) await step();
      if (steps.length === 0) return;
      this.revision.advance();
      this.onChange();
    };
    try {
      if (when === 'later') await sleep(quietMilliseconds, undefined, { signal });
      await (this.working = this.working.then(work, work));
    } catch (error) {
      if (!signal?.aborted) throw error;
    }
  }

  /** What depends on one value. None where the chart does not render with another. */
  async effectOf(pointer: Pointer): Promise<Effect | undefined> {
    const value = otherThan(dig(this.job.values.all, ...pointer));
    return this.probe({ pointer, value }).catch((error: unknown) => {
      if (!this.job.runner.signal?.aborted) throw error;
      return undefined;
    });
  }

  private stepsFor({ fields, wantsCauses }: Question): (() => Promise<void>)[] {
    const isTraced = (field: MemberField): boolean =>
      [...this.feeds, ...this.inputs].some((feed) => fieldKey(feed.field) === fieldKey(field));
    const untraced = (): WantedField[] => (fields === 'all' ? [] : fields.filter((field) => !isTraced(field)));
    const hasSuspects = untraced().some((field) => this.suspectsFor(field).length > 0);
    return [
      wantsCauses && !this.areCausesDone && (() => this.findCauses()),
      (fields === 'all' || fields.length > 0) && !this.isMarkingDone && (() => this.mark()),
      hasSuspects && (() => this.trySuspects(untraced())),
    ].filter((step) => step !== false);
  }

  /** Where one value is all that has changed, it is the cause of every difference. */
  private presumedCauses(earlier: Tracer | undefined): Cause[] {
    const { changes, job, output } = this;
    const [only, ...more] = changes?.values ?? [];
    if (!changes || !only) return [];
    if (more.length === 0 && changes.hasSameTemplates && !job.step.assignments?.length)
      return [{ value: only, ...this.steady(effectBetween(output.objects, changes.baseline.objects, this.namespace)) }];
    const changed = new Set(changes.values.map(pointerKey));
    return earlier?.causes.filter(({ value }) => changed.has(pointerKey(value))) ?? [];
  }

  /** Puts each changed value back in turn. Switches come first, since they are what takes objects away. */
  private async findCauses(): Promise<void> {
    const formerOf = (pointer: Pointer): Json => dig(this.changes?.baseline.values, ...pointer) ?? null;
    const isSwitch = (pointer: Pointer): number => Number(typeof formerOf(pointer) === 'boolean');
    const changed = this.changes?.values.toSorted((a, b) => isSwitch(b) - isSwitch(a)) ?? [];
    const causes: Cause[] = [];
    for (const pointer of changed.slice(0, mostRenders.changed)) {
      const effect = await this.probe({ pointer, value: formerOf(pointer) });
      if (effect) causes.push({ value: pointer, ...effect });
    }
    [this.knownCauses, this.areCausesDone] = [causes, true];
    this.learn(causes.flatMap((cause) => this.feedsAmong(cause.value, cause)));
  }

  /** Marks all the values at once. Where that breaks the render, it tries each half. */
  private async mark(): Promise<void> {
    const { output, job } = this;
    const text = JSON.stringify(output.objects.map(({ object }) => readable(object)));
    const isInOutput = (value: string): boolean =>
      value.includes('{{') || text.includes(JSON.stringify(value.trim().split('\n')[0]).slice(1, -1));
    const candidates = this.leaves.filter(({ value }) => canBeMarked(value) && isInOutput(String(value)));
    // A value that the templates spell out may be one that they compare with, so that a mark would send them another way.
    const mayBeCompared = ({ value }: Leaf): boolean => job.code.actions.includes(JSON.stringify(textOf(value)));
    const groups = [candidates.filter((leaf) => !mayBeCompared(leaf)), candidates.filter(mayBeCompared)];

    const found: Feed[] = [];
    for (let renders = 0, group = groups.shift(); group && renders < mostRenders.marked; group = groups.shift()) {
      if (group.length === 0) continue;
      renders++;
      const marks = marked(group, text);
      const objects = await this.renderWith(marks);
      const { feeds, isIntact } = feedsOf(marks, output.objects, objects ?? [], this.namespace);
      found.push(...feeds);
      const traced = new Set(feeds.map(({ value }) => pointerKey(value)));
      const missed = isIntact ? [] : group.filter(({ pointer }) => !traced.has(pointerKey(pointer)));
      const half = Math.ceil(missed.length / 2);
      if (group.length > 1) groups.push(missed.slice(0, half), missed.slice(half));
    }
    this.isMarkingDone = true;
    this.learn([...found, ...siblingFeeds(found, job.values.all, this.members)]);
  }

  /** The values that a field's line names or that equal it, and that have not been tried. Namesakes come first. */
  private suspectsFor({ member, pointer, named }: WantedField): Leaf[] {
    const text = textOf(dig(this.members.get(member)?.object, ...pointer));
    if (!text || this.suspected.size >= mostRenders.suspected) return [];
    const isNamed = (leaf: Leaf): boolean => named.some((each) => pointerKey(each) === pointerKey(leaf.pointer));
    const rankOf = (leaf: Leaf): number => 2 * Number(isNamed(leaf)) + Number(leaf.pointer.at(-1) === pointer.at(-1));
    return this.leaves
      .filter((leaf) => (isNamed(leaf) || textOf(leaf.value) === text) && !this.suspected.has(pointerKey(leaf.pointer)))
      .sort((a, b) => rankOf(b) - rankOf(a));
  }

  private async trySuspects(fields: readonly WantedField[]): Promise<void> {
    for (const field of fields) {
      for (const { pointer, value } of this.suspectsFor(field).slice(0, mostRenders.suspected - this.suspected.size)) {
        const effect = await this.probe({ pointer, value: otherThan(value) });
        this.suspected.add(pointerKey(pointer));
        if (!effect?.fields.some((each) => fieldKey(each) === fieldKey(field))) continue;
        this.learn(this.feedsAmong(pointer, effect));
        this.knownInputs = [...this.knownInputs, { value: pointer, field }];
        break;
      }
    }
  }

  private probe(change: Leaf): Promise<Effect | undefined> {
    return entryOf(this.probes, JSON.stringify(change), async () => {
      const objects = await this.renderWith([change]);
      return objects && this.steady(effectBetween(this.output.objects, objects, this.namespace));
    });
  }

  private async renderWith(changes: readonly Leaf[]): Promise<readonly ChartObject[] | undefined> {
    const { job, output } = this;
    const variation = { overrides: overriding(job.values.all, changes), asInstall: output.asInstall, earlier: output };
    const other = await renderJob(job, variation).catch(asFailure);
    return other instanceof Failure ? undefined : other.objects;
  }

  /** Leaves out what differs between any two renders. */
  private steady(effect: Effect): Effect {
    const isUnsteady = ({ member, pointer }: MemberField): boolean =>
      this.instability.fields.get(member)?.some((each) => isWithin(pointer, each)) ?? false;
    return { ...effect, fields: effect.fields.filter((field) => !isUnsteady(field)) };
  }

  private feedsAmong(value: Pointer, { fields }: Effect): Feed[] {
    return fields.map((field) => ({ value, field })).filter((feed) => this.holds(feed));
  }

  private holds({ value, field }: Feed): boolean {
    return shows(this.members.get(field.member)?.object, field.pointer, dig(this.job.values.all, ...value));
  }

  private learn(feeds: readonly Feed[]): void {
    const all = [...this.knownFeeds, ...feeds].map(
      (feed) => [pointerKey(feed.value) + fieldKey(feed.field), feed] as const,
    );
    this.knownFeeds = [...new Map(all).values()];
  }
}
