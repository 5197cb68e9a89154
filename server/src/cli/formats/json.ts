import { formatPath } from '../../core/fields/path';
import type { Entry, Report } from '../report';

export function jsonReport({ entries, objects, newObjects, passedOver, silenced, notes }: Report): object {
  return { findings: entries.map(jsonFinding), summary: { objects, passedOver, silenced }, newObjects, notes };
}

export function jsonFinding(entry: Entry): object {
  const { code, severity, message, file, line, column, object, overlay, managers, live, after, basis } = entry;
  const path = entry.path && formatPath(entry.path);
  return { code, severity, message, file, line, column, object, overlay, path, managers, live, after, basis };
}
