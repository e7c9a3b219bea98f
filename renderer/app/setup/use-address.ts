import { useState } from 'preact/hooks';
import type { Trust } from '../parts/notice.tsx';
import type { Check } from './use-check.ts';

interface TypedAddress {
  address: string;
  changeAddress(text: string): void;
  trust: Trust;
  setTrust(agreed: Trust): void;
}

/** Consent, given or asked for, is about one address only. */
export function useAddress(check: Check, initial = ''): TypedAddress {
  const [address, setAddress] = useState(initial);
  const [trust, setTrust] = useState<Trust>({});
  function changeAddress(text: string): void {
    setAddress(text);
    setTrust({});
    check.dismiss();
  }
  return { address, changeAddress, trust, setTrust };
}
