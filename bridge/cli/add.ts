import { toolCountMessages } from '../../common/messages/tool-counts.ts';
import type { OperationInput } from '../../common/operations.ts';
import { attempt, type ErrorReport } from '../../common/user-error.ts';
import { readAddress, type Endpoint } from '../upstream/address.ts';
import { askApp } from './app-link.ts';
import { confirm, readToken } from './terminal.ts';
import { language, words } from './words.ts';

type Trust = Omit<Endpoint, 'url'>;

/** What the person could agree to, so that the same address is accepted. */
function wayPast({
  code,
  fingerprint,
}: ErrorReport): { question: string; option: string; trust: Trust } | undefined {
  if (code === 'http-needs-consent')
    return { question: words.askHttp, option: '--allow-http', trust: { allowHttp: true } };
  if (code === 'certificate-untrusted' && fingerprint)
    return {
      question: words.askPin(fingerprint),
      option: `--pin ${fingerprint}`,
      trust: { pin: fingerprint },
    };
  return undefined;
}

async function addAsking(profile: string, input: OperationInput<'instances.add'>): Promise<number> {
  const added = await attempt(() => askApp(profile, 'instances.add', input));
  if (added.ok) {
    const { name, url, treatments } = added.value;
    console.log(words.added(name, url, toolCountMessages[language](treatments)));
    return 0;
  }
  console.error(added.problem.text[language]);
  const way = wayPast(added.problem);
  if (!way) return 1;
  if (process.stdin.isTTY)
    return (await confirm(way.question)) ? addAsking(profile, { ...input, ...way.trust }) : 1;
  console.error(words.agreeWith(way.option));
  return 1;
}

export async function add(
  profile: string,
  address: string,
  options: Trust & { name: string },
): Promise<number> {
  const { token } = readAddress(address);
  if (token) console.error(words.tokenInHistory);
  // Nobody should go and fetch a token for an app that cannot start.
  await askApp(profile, 'state', {});
  return addAsking(profile, { address, token: token ?? (await readToken()), ...options });
}
