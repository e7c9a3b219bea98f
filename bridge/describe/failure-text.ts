import { shorten, shortenBetweenWords } from '../../common/plain-text.ts';
import { hasFailed } from '../classify/failed.ts';
import { maskSecrets } from '../classify/secrets.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { isObject, listOf, objectOf, textOf } from '../wire/json.ts';
import { parseRaw, tryParseJson } from '../wire/parse-json.ts';
import type { Redactor } from '../wire/redactor.ts';
import type { Reply } from '../wire/rpc.ts';

const REASON_LENGTH = 300;

function said(reply: Reply | BridgeError): string {
  if (reply instanceof BridgeError) return reply.message.replace(/: [[{][^]*/, '.');
  if (reply.error) return textOf(reply.error['message']);
  if (!hasFailed(reply)) return '';
  const { content, structuredContent } = parseRaw(reply.result);
  const text = textOf(objectOf(listOf(content)[0])['text']);
  const inText = tryParseJson(text);
  const body = objectOf(structuredContent ?? inText);
  const error = body['error'] ?? body['erreur'];
  const message = textOf(error) || textOf(objectOf(error)['message'] ?? body['message'] ?? body['reason']);
  return message || (isObject(inText) ? '' : text);
}

/** Why a call failed: the message alone, never the rest of a result. */
export function failureText(reply: Reply | BridgeError, redactor: Redactor): string | undefined {
  const start = shortenBetweenWords(redactor.redactFailure(said(reply)), REASON_LENGTH);
  return shorten(textOf(maskSecrets(start)), REASON_LENGTH) || undefined;
}
