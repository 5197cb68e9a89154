import { counterpart, followPointer, repeatedItems } from '../fields/navigate';
import { fieldStep, formatStep } from '../fields/path';
import { objectMetaName } from '../fields/schema';
import { childShape, freeShape, type MapShape, type Shape, traitsOf } from '../fields/shape';
import { child, equal, isMap, type Json, type JsonObject, type Pointer } from '../json';
import type { KubeObject } from '../object';
import { hasKnownDefaults } from './defaults';
import type { Rejection } from './outcome';
import { withoutShadowedVolumes } from './shadowed-volumes';
import { type FieldTable, isListed, typeName } from './zero-values';

/** Fields that OpenAPI calls required, but whose zero value the server accepts. */
const mayBeZero: FieldTable = {
  CustomResourceDefinitionVersion: ['served', 'storage'],
  EndpointSlice: ['endpoints'],
  ForZone: ['name'],
  HTTPHeader: ['value'],
  ISCSIPersistentVolumeSource: ['lun'],
  ISCSIVolumeSource: ['lun'],
  LimitRangeSpec: ['limits'],
  PodFailurePolicy: ['rules'],
  PriorityClass: ['value'],
  ScaleIOPersistentVolumeSource: ['secretRef'],
  ScaleIOVolumeSource: ['secretRef'],
  SleepAction: ['seconds'],
  StatefulSetSpec: ['serviceName'],
  Sysctl: ['value'],
  TokenRequest: ['audience'],
};

/** Fields that the server requires although OpenAPI does not. */
const alsoRequired: FieldTable = { Container: ['image'] };

/**
 * The required fields that a resulting object lacks, and in a custom resource the nulls that its schema forbids.
 * What is unchanged from the live object passes, as it does on the server.
 */
export function findMissing(object: KubeObject, shape: Shape, live: KubeObject | undefined): Rejection[] {
  const { custom, separateStatus } = traitsOf(shape);
  if (!custom && !hasKnownDefaults(object)) return [];
  const rejections: Rejection[] = [];

  function visit(value: Json, here: Shape, before: Json | undefined, pointer: Pointer): void {
    if (value === before || here === freeShape || (custom && here.name === objectMetaName)) return;
    if (value === null && custom && !here.nullable && here.kind !== 'free') {
      const message = 'would be left null or empty, which the schema does not allow';
      rejections.push({ message, path: followPointer(object, shape, pointer).path });
    } else if (Array.isArray(value)) {
      // Items that were sent with different keys can end up with the same one, once defaults are in.
      for (const step of custom ? repeatedItems(value, here).keys() : [])
        rejections.push({
          message: `duplicate list item ${formatStep(step)}`,
          path: followPointer(object, shape, pointer).path,
        });
      value.forEach((item, i) => visit(item, childShape(here, i), counterpart(before, here, i, item), [...pointer, i]));
    } else if (isMap(value) && here.kind === 'map') {
      const missing = missingFrom(value, here, custom);
      if (missing.length > 0 && !equal(value, before)) rejections.push(...missing.map((key) => lacks(pointer, key)));
      for (const [key, field] of Object.entries(value)) {
        const isIgnored = key === 'status' && (custom ? separateStatus && pointer.length === 0 : true);
        if (!isIgnored) visit(field, childShape(here, key), child(before, key), [...pointer, key]);
      }
    }
  }

  function lacks(parent: Pointer, key: string): Rejection {
    const { path, complete, shape: owner } = followPointer(object, shape, parent);
    const isNameable = complete && owner.kind === 'map' && !owner.atomic;
    return {
      message: `the required field "${key}" would be missing`,
      path: isNameable ? [...path, fieldStep(key)] : path,
    };
  }

  visit(withoutShadowedVolumes(object), shape, live, []);
  return rejections;
}

function missingFrom(map: JsonObject, shape: MapShape, custom: boolean): string[] {
  if (custom) {
    const isEmbedded = shape.fields.get('metadata')?.name === objectMetaName;
    const isBlankType = (key: string): boolean => isEmbedded && ['apiVersion', 'kind'].includes(key) && map[key] === '';
    return shape.required.filter((key) => child(map, key) === undefined || isBlankType(key));
  }
  const required = [...shape.required, ...(alsoRequired[typeName(shape)] ?? [])];
  return required.filter((key) => !child(map, key) && !isListed(mayBeZero, shape, key));
}
