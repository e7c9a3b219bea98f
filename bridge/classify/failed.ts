import { isObject, objectOf, RawJson, textOf, type Json, type JsonObject } from '../wire/json.ts';
import { isErrorReply, type Reply } from '../wire/rpc.ts';
import { rootsOf } from './reply-parts.ts';

/** A read's result can be megabytes of rows, and a report of failure never is. */
const LARGEST_FAILED_READ = 4096;
const MAY_SAY_FAILED = /(?:success|ok)\\*"\s*:\s*false|erre?[ou]r\\*"/;

function maySayFailed(member: Json | undefined): boolean {
  if (member instanceof RawJson)
    return member.bytes.length <= LARGEST_FAILED_READ && member.mayHold(MAY_SAY_FAILED);
  return typeof member === 'object';
}

export const successOf = (object: JsonObject): Json | undefined => object['success'] ?? object['ok'];

function saysFailed(root: Json): boolean {
  if (!isObject(root)) return false;
  const success = successOf(root);
  const error = root['error'] ?? root['erreur'];
  // Beside an `id`, an error is a field of a record, such as a postback's last one.
  const hasError =
    !('id' in root) && (error === true || textOf(error) !== '' || Object.keys(objectOf(error)).length > 0);
  return success === false || (success !== true && hasError);
}

/** Whether a reply says in its structure that the call failed. Wording does not count. */
export function hasFailed(reply: Reply, isRead = false): boolean {
  if (!reply.result || isErrorReply(reply)) return true;
  if (isRead && !Object.values(reply.result).some(maySayFailed)) return false;
  return rootsOf(reply, true).roots.some(saysFailed);
}

export function saysSucceeded(reply: Reply): boolean {
  return rootsOf(reply, true).roots.some((root) => isObject(root) && successOf(root) === true);
}
