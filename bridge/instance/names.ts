import { instanceError } from '../store/instance-error.ts';
import { isSameName, type InstanceRecord } from '../store/instance-list.ts';
import { DEFAULT_INSTANCE_NAME } from '../store/profile.ts';

const MAX_NAME_LENGTH = 80;
/** Hosts put it in tool names. */
const ENTRY_NAME = /^[a-z\d][\w-]{0,39}$/i;
/** These would break or reorder the sentence that holds the name. */
const CONTROL = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/u;

type Names = Pick<InstanceRecord, 'name' | 'entryName'>;

export function answersTo({ name, entryName }: Names, wanted: string): boolean {
  return isSameName(name, wanted.normalize()) || isSameName(entryName, wanted);
}

/** `wanted`, or the first of `wanted-2`, `wanted-3`… that none of `others` has. */
export function freeName(others: readonly Names[], wanted: string = DEFAULT_INSTANCE_NAME): string {
  let name = wanted;
  for (let count = 2; others.some((other) => answersTo(other, name)); count++)
    name = `${wanted.slice(0, 36)}-${count}`;
  return name;
}

export function isEntryName(name: string): boolean {
  return ENTRY_NAME.test(name);
}

/** "Client Dupont & Fils" gives `client-dupont-fils`. */
function entryNameOf(name: string): string | undefined {
  if (isEntryName(name)) return name;
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return words?.join('-').slice(0, 36).replace(/-$/, '');
}

/** The name that the person typed, and the one for hosts' configs. Throws if it cannot be had. */
export function namesFor(typed: string, others: readonly Names[]): Names {
  const name = typed.trim().normalize();
  if (name === '' || name.length > MAX_NAME_LENGTH || CONTROL.test(name))
    throw instanceError('name-invalid', (say) => say.nameInvalid(MAX_NAME_LENGTH));
  if (others.some((other) => answersTo(other, name)))
    throw instanceError('name-taken', (say) => say.nameTaken(name));
  return { name, entryName: freeName(others, entryNameOf(name)) };
}
