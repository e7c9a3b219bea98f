import type { DoctorCheck } from '../../../common/app-state.ts';
import type { ErrorCode } from '../../../common/error-codes.ts';
import { localize } from '../../../common/language.ts';
import { doctorMessages } from '../../../common/messages/doctor.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { attempt, type ErrorReport } from '../../../common/user-error.ts';
import { checkTarget, type Checked } from '../../instance/check.ts';
import type { Instance } from '../../instance/instance.ts';
import { serverNameOf } from '../../instance/views.ts';
import type { Endpoint } from '../../upstream/address.ts';
import type { Network } from '../../upstream/network.ts';
import { checkOf, fault, faultOf, passed, skipped, type Finding } from './findings.ts';

const CHAIN = ['keychain', 'address', 'tls', 'token', 'protocol'] as const;
type Findings = Partial<Record<(typeof CHAIN)[number], Finding>>;

/** Where the chain broke, by the code of the failure. Any other came from a server that was reached. */
const BROKEN_LINK: Partial<Record<ErrorCode, keyof Findings>> = {
  'address-not-found': 'address',
  'connection-failed': 'address',
  'proxy-failed': 'address',
  'not-trackily': 'address',
  redirected: 'address',
  'sign-in-required': 'address',
  'password-required': 'address',
  'client-certificate-required': 'tls',
  'http-public': 'address',
  'http-needs-consent': 'address',
  'not-https': 'tls',
  'certificate-untrusted': 'tls',
  'token-rejected': 'token',
  forbidden: 'token',
  'protocol-refused': 'protocol',
};

function reached({ url, pin }: Endpoint): Findings {
  const { host, protocol } = new URL(url);
  const trusted = passed((say) => (pin ? say.certificatePinned : say.certificateTrusted));
  return {
    address: passed((say) => say.answers(host)),
    tls: protocol === 'https:' ? trusted : skipped((say) => say.plainHttp),
  };
}

function working({ server, list }: Checked): Findings {
  return {
    token: passed((say) => say.tokenAccepted(list.tools.size)),
    protocol: passed((say) =>
      say.speaks(visibleText(serverNameOf(server)), visibleText(server.protocolVersion)),
    ),
  };
}

function broken({ code, text }: ErrorReport): Findings {
  const link = BROKEN_LINK[code];
  if (link) return { [link]: fault(code, text) };
  const withAdvice = localize(doctorMessages, (say, language) => `${text[language]} ${say.seeServer}`);
  return { protocol: fault(code, withAdvice) };
}

async function examine(instance: Instance, network: Network): Promise<Findings> {
  const target = await attempt(() => instance.target());
  if (!target.ok) return { keychain: faultOf(target.problem) };
  const keychain = instance.record.demo
    ? skipped((say) => say.demoNeedsNone)
    : passed((say) => say.keychainHolds);
  // On a connection of its own: the one in use may date from before the fault.
  const checked = await attempt(() => checkTarget(target.value, network));
  const found = checked.ok ? working(checked.value) : broken(checked.problem);
  return { keychain, ...(!found.address && reached(target.value)), ...found };
}

/** From the keychain to a list of tools. */
export async function instanceChecks(instance: Instance, network: Network): Promise<DoctorCheck[]> {
  const findings = await examine(instance, network);
  return CHAIN.map((link) =>
    checkOf(link, [instance.name], findings[link] ?? skipped((say) => say.notReached)),
  );
}
