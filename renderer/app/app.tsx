import type { FunctionComponent, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Destination, Screen } from '../../common/ipc.ts';
import { languageOf } from '../../common/language.ts';
import { Activity } from './activity/activity.tsx';
import { Alerts } from './alerts/alerts.tsx';
import { AppContext } from './context.ts';
import { Doctor } from './doctor/doctor.tsx';
import { useQuery } from './engine.ts';
import { Overview } from './overview/overview.tsx';
import { Settings } from './settings/settings.tsx';
import { Sidebar } from './sidebar.tsx';
import { Tools } from './tools/tools.tsx';

const SCREENS: Record<Screen, FunctionComponent> = {
  overview: Overview,
  tools: Tools,
  activity: Activity,
  alerts: Alerts,
  settings: Settings,
  doctor: Doctor,
};

export function App(): VNode | null {
  const { value: state, problem } = useQuery('state', {}, ['state']);
  const [destination, go] = useState<Destination>({ screen: 'overview' });
  const language = state?.language ?? languageOf(navigator.languages);

  useEffect(() => window.bridge.onNavigate(go), []);
  useEffect(() => {
    document.documentElement.lang = language;
  }, [language]);

  if (!state) return problem ? <main>{problem.text[language]}</main> : null;
  const Current = SCREENS[destination.screen];
  return (
    <AppContext.Provider value={{ state, destination, go }}>
      <Sidebar />
      <Current />
    </AppContext.Provider>
  );
}
