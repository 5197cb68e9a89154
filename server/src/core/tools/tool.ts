import type { Destination } from '../destination';
import type { FieldSet } from '../fields/field-set';
import type { Manager } from '../fields/managers';
import type { Shape } from '../fields/shape';
import type { KubeObject, ObjectId } from '../object';
import type { HeadKind } from './heads';
import type { MarkNames } from './marks';
import type { ApplierChoice, ApplierName, Plan, SetId, ToolName } from './plan';
import type { ToolRecords } from './records';

/** All that generic code knows of a program that applies manifests. */
export interface Tool {
  name: ToolName;
  /** As a sentence names it: "Argo CD". */
  title: string;
  /** Its word for a set: "release". */
  setNoun: string;
  /** The labels and annotations by which it names an object's set. */
  setMarks: MarkNames;
  /** How its sets show in the owner graph. */
  heads: readonly HeadKind[];
  appliers: readonly ApplierName[];
  /** For a set that is declared for this tool and has no history. */
  defaultApplier: ApplierName;
  /** Its well-known field managers, and the applier that each stands for. */
  managers: ReadonlyMap<string, ApplierName>;
  /** The appliers that cannot force conflicts, and the one that stands in for each. */
  whenForced?: Partial<Record<ApplierName, ApplierName>>;
  /** Whether it runs in the cluster, rather than when somebody calls it. */
  isController: boolean;
  /** What makes it create a missing namespace, as a clause. */
  namespaceOption?: string;

  plan(input: PlanInput, choice: NamedChoice): ToolPlan;
  /** The set that a live object's marks name. */
  setOf(live: KubeObject): SetId | undefined;
  traces(input: PlanInput): Trace[];
  /** For a member of a set that is declared for it: the applier that the set's record names. */
  recordedApplier?(records: ToolRecords): ApplierName | undefined;
  /** For an object without traces: what its labels and annotations give away. */
  clueInLive(live: KubeObject): Clue | undefined;
  /** Failing that, what the manifest's do. */
  clueInManifest?(input: PlanInput): Clue | undefined;
  /** For a finalizer that it clears by itself: what that waits for, as in "Flux to clean up after it". */
  awaitedBy?(finalizer: string, object: ObjectId): string | undefined;
  /** For a tool that kubectl cannot stand in for: its own command that forces conflicts, and what to fill in. */
  forceCommand?(live: KubeObject | undefined, destination: Destination): { command: string; note: string } | undefined;
}

/** What planning needs to know about one object. */
export interface PlanInput {
  /** With its namespace filled in. */
  manifest: KubeObject;
  live: KubeObject | undefined;
  shape: Shape;
  records: ToolRecords;
  choice: ApplierChoice;
  /** Set where the files say which set, and so which tool, they are rendered for. */
  declaredSet?: SetId;
  /** How the other members of the object's set are applied. */
  usual?: NamedChoice;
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

/** A weaker sign than a trace: a label or an annotation. */
export interface Clue {
  applier: ApplierName;
  /** As a clause: "it has Flux's labels". */
  reason: string;
}

/** The applier that is picked for an object. */
export interface Detection {
  choice: NamedChoice;
  /** Why, as a clause. None where the user has named the applier. */
  reason?: string;
  /** The other choices that the object's history allows. */
  alternatives: ApplierChoice[];
}

/** A plan, less what `auto` adds. */
export type ToolPlan = Omit<Plan, 'reason' | 'alternatives'>;

/** The part of a plan that follows from the mechanism alone. */
export type Mechanics = Pick<Plan, 'manager' | 'mechanism' | 'force' | 'sent' | 'previous' | 'adopted' | 'procedure'>;
