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
  overlay,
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
    overlay,
    path: path && formatPath(path),
    managers,
    live,
    after,
    basis,
  };
}
