import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { AppState } from '../../common/app-state.ts';
import type { Destination } from '../../common/ipc.ts';
import type { Language } from '../../common/language.ts';

interface AppContextValue {
  state: AppState;
  destination: Destination;
  go(destination: Destination): void;
}

export const AppContext = createContext<AppContextValue | undefined>(undefined);

export function useApp(): AppContextValue {
  const value = useContext(AppContext);
  if (!value) throw new Error('A screen was drawn outside the app.');
  return value;
}

export function useLanguage(): Language {
  return useApp().state.language;
}

export function useMessages<Messages>(table: Record<Language, Messages>): Messages {
  return table[useLanguage()];
}
