import { formatPath } from '../../engine';
import type { Entry, Report } from '../report';

export function jsonReport({ entries, objects, newObjects, passedOver, silenced, notDeployed, notes }: Report): object {
  return {
    findings: entries.map(jsonFinding),
    summary: { objects, passedOver, silenced },
    newObjects,
    notDeployed,
    notes,
  };
}

export function jsonFinding(entry: Entry): object {
  const { code, severity, message, file, line, column, object, set, overlay, managers, live, after, basis } = entry;
  const path = entry.path && formatPath(entry.path);
  const related = entry.related.length > 0 ? entry.related : undefined;
  return {
    code,
    severity,
    message,
    file,
    line,
    column,
    related,
    object,
    set,
    overlay,
    path,
    managers,
    live,
    after,
    basis,
  };
}
