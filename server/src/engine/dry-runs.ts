import { LRUCache } from 'lru-cache';
import { addressKey } from '../cluster/batch-reader';
import type { Address, Cluster } from '../cluster/cluster';
import type { Outcome, Rejection } from '../core/apply/outcome';
import { asFailure, Failure } from '../core/failure';
import type { Shape } from '../core/fields/shape';
import { equal, type JsonObject, omit } from '../core/json';
import type { KubeObject } from '../core/object';
import { Inputs, type Revision } from '../core/revisions';
import type { Plan } from '../core/tools/plan';
import type { Validator } from '../core/validate/validator';
import { dryRunPlan, type Unconfirmed } from './dry-run';

/**
 * How eager we are for the server's dry run: `ask` unless it has answered this very question; `renew` an answer
 * that the cluster has outdated; `recall` one without sending anything; or `never` use one.
 */
export type Eagerness = 'ask' | 'renew' | 'recall' | 'never';

export type Verdict = Outcome | Unconfirmed | Failure;

export interface Question {
  /** Tells apart two files that hold the same object. */
  source: string;
  address: Address;
  plan: Plan;
  live: KubeObject | undefined;
  shape: Shape;
  /** Only to word and place what the server refuses. */
  validators?: Promise<readonly Validator[]>;
}

interface Entry {
  question: Question;
  answer: Promise<Verdict>;
  verdict?: Verdict;
  /** What else the answer rests on. */
  inputs: Inputs;
  /** The last that the server refused of this request, whatever the live object was. */
  rejections?: Rejection[];
  /** When this request was sent lately. */
  sentAt: number[];
}

/** An object that changes all the time must not keep the audit log and the webhooks busy. */
const mostRepeats = { count: 4, milliseconds: 30_000 };

/** The dry runs so far. An answer stands while the manifest and the live object are unchanged. */
export class DryRuns {
  private readonly entries = new LRUCache<string, Entry>({ max: 4000 });

  constructor(
    private readonly cluster: Cluster,
    private readonly revisions: { schemas: Revision; routine: Revision },
  ) {}

  async verdictOn(question: Question, eagerness: Eagerness): Promise<Verdict | undefined> {
    if (eagerness === 'never' || this.cluster.kind === 'snapshot') return undefined;
    const key = keyOf(question);
    const entry = this.entries.get(key);
    const wasAsked = entry !== undefined && isSameRequest(entry.question.plan, question.plan);
    const stands = wasAsked && isSameApartFromStatus(entry.question.live, question.live);

    // A lack of rights does not depend on what is typed.
    const standing = stands || lacksRights(entry?.verdict) ? entry?.verdict : undefined;
    if (eagerness === 'recall') return standing;
    if (stands && !entry.inputs.haveChanged) return entry.answer;
    if (eagerness === 'renew' && !wasAsked) return standing;

    const sentAt = wasAsked ? entry.sentAt.filter((time) => Date.now() - time < mostRepeats.milliseconds) : [];
    if (sentAt.length >= mostRepeats.count) return standing;

    const { address, plan, live, shape, validators } = question;
    const answer = dryRunPlan(this.cluster, address, plan, live, shape, validators).catch(asFailure);
    const next: Entry = {
      question,
      answer,
      verdict: standing,
      inputs: new Inputs(),
      rejections: wasAsked ? entry.rejections : undefined,
      sentAt: [...sentAt, Date.now()],
    };
    next.inputs.add(this.revisions.schemas);
    this.entries.set(key, next);
    const verdict = (next.verdict = await answer);
    next.rejections = 'rejections' in verdict ? verdict.rejections : undefined;
    if (mayPass(verdict)) next.inputs.add(this.revisions.routine);
    return verdict;
  }

  earlierRejections(question: Question): Rejection[] | undefined {
    const entry = this.entries.get(keyOf(question));
    return entry && isSameRequest(entry.question.plan, question.plan) ? entry.rejections : undefined;
  }
}

/** Whether an answer can change while neither the file nor the object does: a webhook that was down, a quota. */
function mayPass(verdict: Verdict): boolean {
  if (verdict instanceof Failure || 'unconfirmed' in verdict) return true;
  return verdict.rejections.some(({ path, pointer, cause }) => cause?.type === 'policy' || (!path && !pointer));
}

function keyOf({ source, address }: Question): string {
  return source + addressKey(address);
}

export function lacksRights(verdict: Verdict | undefined): boolean {
  return verdict !== undefined && 'unconfirmed' in verdict && verdict.unconfirmed === 'no-rights';
}

function isSameRequest(a: Plan, b: Plan): boolean {
  return (
    a === b || (a.applier === b.applier && a.manager === b.manager && a.force === b.force && equal(a.sent, b.sent))
  );
}

/** A controller's status updates move the resourceVersion without bearing on any apply. */
export function isSameApartFromStatus(a: KubeObject | undefined, b: KubeObject | undefined): boolean {
  return a === b || (a !== undefined && b !== undefined && equal(withoutStatus(a), withoutStatus(b)));
}

function withoutStatus(object: KubeObject): JsonObject {
  const managedFields = object.metadata.managedFields?.filter(({ subresource }) => subresource !== 'status') ?? [];
  return { ...omit(object, 'status'), metadata: { ...omit(object.metadata, 'resourceVersion'), managedFields } };
}
