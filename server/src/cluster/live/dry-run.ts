import { asFailure, Failure } from '../../core/failure';
import { type JsonObject, listAt, stringAt } from '../../core/json';
import { isKubeObject } from '../../core/object';
import type { Address, DryRunAnswer, DryRunRequest, Refusal } from '../cluster';
import { failureOf, statusOf } from './answer';
import { describe } from './reader';
import { isPathSegment } from './requests';
import type { Transport } from './transport';

/** A 403 about who is asking, as against one about the object, from a quota or a policy. */
const lacksRights = /\bUser ".*" cannot \w+ resource|attempting to grant RBAC permissions|is forbidden: ?$/s;

export async function dryRun(
  transport: Transport,
  address: Address,
  change: DryRunRequest,
  signal?: AbortSignal,
): Promise<DryRunAnswer> {
  const badName =
    refuseName('namespace', address.namespace) ??
    refuseName('name', change.type === 'create' ? undefined : address.name);
  if (badName) return { warnings: [], refusal: badName };

  const action = `dry-run a change to ${describe(address)}`;
  const answer = await transport.send({ type: 'dry-run', address, change }, action, signal).catch(asFailure);
  if (answer instanceof Failure) return refusalBehind(answer);
  const { code, body, warnings } = answer;
  if (code < 300 && isKubeObject(body)) return { warnings, object: body };
  const status = statusOf(answer);
  if (code === 404 && !status) {
    const message = `the server does not serve ${address.resource.kind} in ${address.resource.apiVersion}`;
    return { warnings, refusal: { code, reason: 'NotFound', message, causes: [] } };
  }
  if (!status || (code === 403 && lacksRights.test(stringAt(status, 'message') ?? '')))
    throw failureOf(answer, transport.context, action);
  return { warnings, refusal: refusalOf(code, status) };
}

/** To the transport a dead webhook is a fault of the server, but the real apply would be refused just the same. */
function refusalBehind(failure: Failure): DryRunAnswer {
  const [webhook] = /failed calling webhook "[^"]*"/.exec(failure.message) ?? [];
  if (!webhook) throw failure;
  return { warnings: [], refusal: { code: 500, message: `the API server ${webhook}`, causes: [] } };
}

function refusalOf(code: number, status: JsonObject): Refusal {
  const message = stringAt(status, 'message') ?? '';
  return {
    code,
    reason: stringAt(status, 'reason'),
    message,
    kind: stringAt(status, 'details', 'kind'),
    isUnsupported: code === 405 || code === 415 || message.includes('does not support dry run'),
    causes: listAt(status, 'details', 'causes').map((cause) => ({
      reason: stringAt(cause, 'reason'),
      field: stringAt(cause, 'field'),
      message: stringAt(cause, 'message') ?? '',
    })),
  };
}

/** kubectl, too, refuses such a name without sending it. */
function refuseName(field: string, name: string | undefined): Refusal | undefined {
  if (name === undefined || isPathSegment(name)) return undefined;
  const message = `Invalid value: ${JSON.stringify(name)}: may not be empty, "." or "..", or contain "/" or "%"`;
  const cause = { reason: 'FieldValueInvalid', field: `metadata.${field}`, message };
  return { code: 422, reason: 'Invalid', message: `${cause.field}: ${message}`, causes: [cause] };
}
