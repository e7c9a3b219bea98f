import { toolCountMessages } from '../../common/messages/tool-counts.ts';
import type { OperationInput } from '../../common/operations.ts';
import { attempt, type ErrorReport } from '../../common/user-error.ts';
import { readAddress, type Endpoint } from '../upstream/address.ts';
import { DEFAULT_INSTANCE_NAME } from '../store/profile.ts';
import { cleanHeaderNames } from '../upstream/extra-headers.ts';
import { askApp } from './app-link.ts';
import { confirm, readSecrets } from './terminal.ts';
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
  if (added.problem.code === 'instance-exists') {
    // With a name of its own it is meant, as for a second set of rules.
    const isMeant = input.name !== DEFAULT_INSTANCE_NAME;
    console.error(isMeant ? words.addingTwin : words.nameTwin);
    return isMeant ? addAsking(profile, { ...input, allowTwin: true }) : 1;
  }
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
  { headerNames, ...options }: Trust & { name: string; headerNames: string[] },
): Promise<number> {
  const { token: inAddress } = readAddress(address);
  if (inAddress) console.error(words.tokenInHistory);
  const names = cleanHeaderNames(headerNames);
  // Nobody should go and fetch a token for an app that cannot start.
  await askApp(profile, 'state', {});
  const prompts = [...(inAddress ? [] : [words.tokenPrompt]), ...names.map(words.headerPrompt)];
  const secrets = prompts.length > 0 ? await readSecrets(prompts) : [];
  const token = inAddress ?? secrets.shift() ?? '';
  const headers = names.map((name, position) => ({ name, value: secrets[position] ?? '' }));
  return addAsking(profile, { address, token, headers, ...options });
}
