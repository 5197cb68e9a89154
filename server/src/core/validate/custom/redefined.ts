import { withSchemaDefaults } from '../../apply/decode-custom';
import type { Shape } from '../../fields/shape';
import type { KubeObject } from '../../object';
import type { Validation, Validator, Violation } from '../validator';

export const droppedRules = 'the rules that the CRD in the files drops';
const addedRules = 'the rules that the CRD in the files adds';

/** Either CRD may be in force when the object arrives, so only what both refuse is sure to be refused. */
export function underBothDefinitions(validate: Validator, published: Shape, coming: Shape): Validator {
  return ({ object, live }) => {
    const under = (shape: Shape): Validation => {
      const defaulted = (each: KubeObject): KubeObject => withSchemaDefaults(each, shape) as KubeObject;
      return validate({ object: defaulted(object), live: live && defaulted(live), shape });
    };
    const [now, then] = [under(published), under(coming)];
    const places = new Set(now.violations.map(placeOf));
    const violations = then.violations.filter((violation) => places.has(placeOf(violation)));
    const skipped = new Set([...(now.skipped ?? []), ...(then.skipped ?? [])]);
    if (violations.length === 0 && now.violations.length > 0) skipped.add(droppedRules);
    if (violations.length === 0 && then.violations.length > 0) skipped.add(addedRules);
    return { violations, skipped: [...skipped], warnings: then.warnings };
  };
}

function placeOf({ at }: Violation): string {
  return JSON.stringify(at);
}
