import { formatPath } from '../../core/fields/path';
import type { Entry, Report } from '../report';

export function jsonReport({ entries, objects, passedOver, silenced, notes }: Report): object {
  return { findings: entries.map(jsonFinding), summary: { objects, passedOver, silenced }, notes };
}

export function jsonFinding({
  code,
  severity,
  message,
  file,
  line,
  column,
  object,
  path,
  managers,
  live,
  after,
  basis,
}: Entry): object {
  return {
    code,
    severity,
    message,
    file,
    line,
    column,
    object,
    path: path && formatPath(path),
    managers,
    live,
    after,
    basis,
  };
}
