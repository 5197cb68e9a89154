import { formatPath } from '../../engine';
import type { Entry, Report } from '../report';

export function jsonReport(report: Report): object {
  const { entries, objects, newObjects, passedOver, silenced, notDeployed, notes, since } = report;
  const summary = { objects, passedOver, silenced };
  return { findings: entries.map(jsonFinding), summary, newObjects, notDeployed: ifAny(notDeployed), notes, since };
}

export function jsonFinding(entry: Entry): object {
  const { code, severity, message, file, line, column, object, set, overlay, managers, live, after, basis } = entry;
  const [path, related] = [entry.path && formatPath(entry.path), ifAny(entry.related)];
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
    drift: entry.isDrift,
  };
}

export function ifAny<T>(items: readonly T[]): readonly T[] | undefined {
  return items.length > 0 ? items : undefined;
}
