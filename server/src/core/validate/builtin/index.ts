import { hasKnownDefaults } from '../../apply/defaults';
import { withoutShadowedVolumes } from '../../apply/shadowed-volumes';
import { builtinDefinitions } from '../../fields/builtin';
import { counterpart } from '../../fields/navigate';
import { childShape, type Shape, traitsOf } from '../../fields/shape';
import { child, equal, isMap, type Json, type JsonObject, mapAt } from '../../json';
import { groupBy } from '../../maps';
import type { Validator, Write } from '../validator';
import { accessRules } from './access';
import { containerRules } from './containers';
import { among } from './formats';
import { keptSince } from './gated';
import { objectMetadata } from './metadata';
import { networkingRules } from './networking';
import { oneOfGroups } from './one-of';
import { podRules } from './pods';
import { beneath, type Breach, type Rule, type Versions } from './rule';
import { storedDataRules } from './stored-data';
import { unvalidated } from './unvalidated';
import { forbiddenChanges } from './updates';
import { workloadRules } from './workloads';

const tables = [oneOfGroups, containerRules, podRules, workloadRules, networkingRules, storedDataRules, accessRules];
const rulesByType = new Map(
  [
    ...groupBy(
      tables.flatMap((table) => Object.entries(table)),
      ([type]) => type,
    ),
  ].map(([type, entries]): [string, Rule<JsonObject>[]] => [type, entries.flatMap(([, rules]) => rules)]),
);

/**
 * The rules that are compiled into the API server: those of built-in kinds, and those of every object's metadata.
 * @param minor The server's minor version, where it is known.
 */
export function builtinValidator(minor: number | undefined): Validator {
  return (write) => {
    const { object, shape } = write;
    const breaches = builtinViolations(write);
    const ofVersion = breaches.filter(({ versions }) => isEnforced(versions, minor));
    const isUnknown = !traitsOf(shape).custom && !hasKnownDefaults(object);
    return {
      violations: ofVersion.filter(({ isUpToWebhook }) => !isUpToWebhook),
      skipped: [
        ...(isUnknown ? [`the built-in rules of ${object.kind}`] : []),
        ...(ofVersion.length < breaches.length
          ? [`a rule of ${object.kind} that depends on the server's version`]
          : []),
      ],
    };
  };
}

/** With those that not every server would refuse. */
export function builtinViolations(write: Write): Breach[] {
  const { object, live, shape } = write;
  const isBuiltin = !traitsOf(shape).custom;
  const changes = isBuiltin ? forbiddenChanges(write) : [];
  const others = [
    ...beneath(['metadata'], objectMetadata(object.metadata, write)),
    ...(isBuiltin && hasKnownDefaults(object) ? breachesIn(withoutShadowedVolumes(object), live, shape, write) : []),
  ];
  return [...changes, ...others].map((each) => whereKept(each, shape));
}

/** A server that drops a gated field finds no fault in it. One forbidden change is enough, while a clash takes all its places. */
function whereKept(breach: Breach, shape: Shape): Breach {
  const { at, places = [at], versions, cause } = breach;
  const firsts = new Set(places.map((place) => keptSince(place, shape)));
  const since = cause?.type === 'immutable' ? Math.min(...firsts) : Math.max(...firsts);
  return since > (versions?.since ?? 0) ? { ...breach, versions: { ...versions, since } } : breach;
}

function isEnforced(versions: Versions | undefined, minor: number | undefined): boolean {
  if (!versions) return true;
  const { since = 0, until = Infinity } = versions;
  return minor !== undefined && minor >= since && minor <= until;
}

/** What the server has stored is taken to be valid, whatever our tables say. */
function breachesIn(value: Json, before: Json | undefined, shape: Shape, write: Write): Breach[] {
  if (value === before) return [];
  if (shape.kind === 'scalar') return shape.enum ? among(...shape.enum)(value, write) : [];
  if (Array.isArray(value))
    return value.flatMap((item, index) =>
      beneath([index], breachesIn(item, counterpart(before, shape, index, item), childShape(shape, index), write)),
    );
  if (!isMap(value) || shape.kind !== 'map' || equal(value, before)) return [];

  const type = shape.name?.split('.').slice(-3).join('.') ?? '';
  const inner = Object.entries(value).flatMap(([key, part]) => {
    const versions = unvalidated.get(`${type}.${key}`);
    if (key === 'status' || versions === 'always') return [];
    const found = beneath([key], breachesIn(part, child(before, key), childShape(shape, key), write));
    return versions ? found.map((each) => ({ ...each, versions: { ...each.versions, ...versions } })) : found;
  });
  return [...ownBreaches(value, before, type, shape, write), ...inner];
}

function ownBreaches(struct: JsonObject, before: Json | undefined, type: string, shape: Shape, write: Write): Breach[] {
  const breachesOf = (value: JsonObject): Breach[] =>
    rulesByType.get(type)?.flatMap((rule) => rule(value, write)) ?? [];
  const found = breachesOf(struct);
  if (found.length === 0) return [];
  // A field that is newer than the tables may be what satisfies a rule.
  const known = mapAt(builtinDefinitions(), shape.name ?? '', 'properties');
  if (Object.keys(struct).some((key) => !Object.hasOwn(known, key))) return [];
  const tolerated = isMap(before) ? breachesOf(before) : [];
  return found.filter(
    ({ at, message }) => !tolerated.some((old) => old.message === message && equal([...old.at], [...at])),
  );
}
