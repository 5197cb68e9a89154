import { dig, equal, isEmpty, type Pointer } from '../../core/json';
import type { ObjectId } from '../../core/object';
import type { Location } from '../../core/sets/rendered';
import { memberKey } from '../../core/tools/helm/release';
import { type Effect, fieldKey, type MemberField } from '../../core/values/effects';
import { isWithin, pointerKey } from '../../core/values/leaves';
import type { Changes } from './baseline';
import type { Job } from './job';
import { isPublic } from './secret-values';
import type { Tracer } from './tracer';

/** The way between fields and the lines of the values files, as far as a tracer has found it. */
export class ValueMap {
  constructor(
    private readonly job: Job,
    private readonly tracer: Tracer,
    private readonly changes: Changes | undefined,
  ) {}

  /** The values that a field shows. Those that have changed come first, then those further right, as a tag in an image. */
  feeding({ member, pointer }: MemberField): Location[] {
    const field = dig(this.tracer.members.get(member)?.object, ...pointer);
    const feeds = pointer.length > 0 ? this.tracer.feeds.filter((feed) => feed.field.member === member) : [];
    const values = feeds.flatMap(({ value, field: fed }): Pointer[] => {
      if (isWithin(pointer, fed.pointer)) return [value];
      const whole = value.slice(0, pointer.length - fed.pointer.length);
      return isWithin(fed.pointer, pointer) && equal(dig(this.job.values.all, ...whole), field) ? [whole] : [];
    });
    const rankOf = (value: Pointer): number =>
      this.hasChanged(value) ? Infinity : JSON.stringify(field ?? null).lastIndexOf(this.textOf(value));
    return [...new Map(values.map((value) => [pointerKey(value), value])).values()]
      .sort((a, b) => rankOf(b) - rankOf(a))
      .flatMap((value) => this.locate(value, true));
  }

  /** The value that a field is computed from. Or the changed ones that have brought it or its object about, or taken a part out. */
  causing({ member, pointer }: MemberField): Location[] {
    const touches = (field: MemberField): boolean =>
      field.member === member && (isWithin(pointer, field.pointer) || isWithin(field.pointer, pointer));
    const { causes, inputs } = this.tracer;
    const changed = causes.filter(({ fields, keepsIn }) => fields.some(touches) || this.isAmong(member, keepsIn));
    const computed = inputs.filter(({ field }) => fieldKey(field) === fieldKey({ member, pointer }));
    return (computed.length > 0 ? computed : changed).flatMap(({ value }) => this.locate(value, false));
  }

  /** The changed value that has taken an object out. */
  omitting(id: ObjectId): Location | undefined {
    const member = memberKey(id, this.namespace);
    const causes = this.tracer.causes.filter(({ keepsOut }) => this.isAmong(member, keepsOut));
    return causes.flatMap(({ value }) => this.locate(value, false))[0];
  }

  /** What depends on a value, or on those below a key. None where that cannot be found out. */
  async effectOf(pointer: Pointer): Promise<Effect | undefined> {
    const { tracer } = this;
    const isParent = this.isParent(pointer);
    const probed = isParent ? undefined : await tracer.effectOf(pointer);
    // An object that another value renames leaves the comparison, and its fields with it. Marks follow it.
    if (probed && (probed.keepsIn.length === 0 || probed.keepsOut.length === 0)) return probed;
    await tracer.trace({ fields: 'all', wantsCauses: false }, 'now');
    const fields = tracer.feeds.filter(({ value }) => isWithin(value, pointer)).map(({ field }) => field);
    if (probed) return { ...probed, fields: [...fields, ...probed.fields] };
    return isParent || fields.length > 0 ? { fields, keepsIn: [], keepsOut: [] } : undefined;
  }

  isParent(pointer: Pointer): boolean {
    const value = dig(this.job.values.all, ...pointer);
    return typeof value === 'object' && !isEmpty(value);
  }

  private locate(pointer: Pointer, isShown: boolean): Location[] {
    const { values, upgrade } = this.job;
    const location = values.locate(pointer);
    if (!location) return [];
    const former = { pointer, value: dig(this.changes?.baseline.values, ...pointer) ?? null };
    const hasFormer =
      this.hasChanged(pointer) && former.value !== null && isPublic(former, values.all, upgrade.release);
    const value = {
      pointer,
      inField: isShown ? dig(values.all, ...pointer) : undefined,
      former: hasFormer ? former.value : undefined,
    };
    return [{ ...location, value }];
  }

  private hasChanged(pointer: Pointer): boolean {
    return this.changes?.values.some((changed) => isWithin(pointer, changed) || isWithin(changed, pointer)) ?? false;
  }

  private textOf(pointer: Pointer): string {
    return JSON.stringify(dig(this.job.values.all, ...pointer) ?? null).replaceAll('"', '');
  }

  private isAmong(member: string, ids: readonly ObjectId[]): boolean {
    return ids.some((id) => memberKey(id, this.namespace) === member);
  }

  private get namespace(): string {
    return this.job.step.namespace ?? '';
  }
}
