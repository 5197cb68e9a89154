import type { FieldSet } from '../fields/field-set';
import type { Manager } from '../fields/managers';
import type { Shape } from '../fields/shape';
import type { KubeObject } from '../object';
import type { ApplierChoice, ApplierName, Plan } from './plan';
import type { ToolRecords } from './records';

export interface Situation {
  /** With its namespace filled in. */
  manifest: KubeObject;
  live: KubeObject | undefined;
  shape: Shape;
  records: ToolRecords;
  /** Set where the manifest is rendered from a chart. */
  release?: ReleaseId;
}

export interface ReleaseId {
  name: string;
  namespace?: string;
}

export type NamedChoice = ApplierChoice & { applier: ApplierName };

/** A sign in an object's history that a tool applies it. */
export interface Trace {
  choice: NamedChoice;
  /** The entry that the tool left. */
  entry: Manager;
  /** What the tool last sent, as far as that can be told. */
  fields: FieldSet;
  /** The tool's own labels and annotations on the object, where it has put any. */
  marks?: FieldSet;
  /** As a clause: "helm wrote it for the release shop". */
  reason: string;
}

/** A plan, less what `auto` adds. */
export type ToolPlan = Omit<Plan, 'reason' | 'alternatives'>;

/** The part of a plan that follows from the mechanism alone. */
export type Mechanics = Pick<Plan, 'manager' | 'mechanism' | 'force' | 'sent' | 'previous' | 'adopted' | 'procedure'>;
