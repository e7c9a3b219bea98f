import { startScriptedServer, textResult } from '../support/scripted-server.ts';

const tool = (name, properties, required = []) => ({
  name,
  inputSchema: { type: 'object', properties, required },
});
const [number, string] = [{ type: 'number' }, { type: 'string' }];

async function serve(name, uriTemplates, tools, rows, view, act) {
  const server = await startScriptedServer({
    name,
    tools,
    capabilities: { tools: {}, resources: {} },
    on: {
      'resources/list': () => ({ resources: [] }),
      'resources/templates/list': () => ({
        resourceTemplates: uriTemplates.map((uriTemplate) => ({ uriTemplate, name: uriTemplate })),
      }),
      'resources/read'(received) {
        const row = rows[received.params.uri.split('/').at(-1)];
        if (!row) return received.fail(-32602, 'Resource not found');
        return { contents: [{ uri: received.params.uri, text: JSON.stringify(view(row)) }] };
      },
      'tools/call'({ params }) {
        const failure = act(params.name, params.arguments);
        return textResult(JSON.stringify(failure ? { ok: false, error: failure } : { ok: true }));
      },
    },
  });
  return Object.assign(server, { rows });
}

/** camelCase with the verb last, a patch object, text ids, two wrappers, and dollars as text. */
export function startAmericanTracker() {
  const dollars = (amount) => amount.toLocaleString('en', { style: 'currency', currency: 'USD' });
  const rows = {
    'c-1': { id: 'c-1', title: 'US Sweeps', status: 'active', dailyBudget: 1400, spend: 1212, roi: 34 },
    'c-2': { id: 'c-2', title: 'US Loans', status: 'active', dailyBudget: 200, spend: 593, roi: -42 },
    'o-1': { id: 'o-1', title: 'Keto', payout: 38, trackingUrl: 'https://net.example/o?s={subid}' },
    'f-1': {
      id: 'f-1',
      title: 'Split',
      routes: [
        { offerId: 'o-1', share: 70 },
        { offerId: 'o-2', share: 30 },
      ],
    },
    'o-2': { id: 'o-2', title: 'VPN', payout: 12 },
  };
  const tools = [
    tool('campaignUpdate', { campaignId: string, changes: { type: 'object' } }, ['campaignId', 'changes']),
    tool('campaignScale', { campaignId: string, pct: number }),
    ...['campaignDisable', 'campaignEnable', 'campaignDelete'].map((name) =>
      tool(name, { campaignId: string }),
    ),
    tool('offerUpdate', { id: string, payout: number, trackingUrl: string }),
    tool('offerEdit', { id: string, title: string, html: string }, ['id', 'html']),
    tool('flowUpdate', { flowId: string, routes: { type: 'array' } }),
  ];
  const view = ({ spend, roi, dailyBudget, ...row }) => ({
    data: {
      item: {
        ...row,
        ...(dailyBudget !== undefined && {
          dailyBudget: dollars(dailyBudget),
          stats: { spend: dollars(spend), roi: `${roi}%` },
        }),
      },
    },
  });
  const templates = ['volt://campaigns/{campaignId}', 'volt://offers/{id}', 'volt://flows/{id}'];
  return serve(
    'Voltrack',
    templates,
    tools,
    rows,
    view,
    (name, { campaignId, flowId, id, changes, pct, html: _neverListed, ...fields }) => {
      const row = rows[campaignId ?? flowId ?? id];
      if (!row) return 'No such record';
      if (name === 'campaignDelete') delete rows[campaignId];
      else if (name === 'campaignScale') row.dailyBudget *= 1 + pct / 100;
      else if (name.endsWith('able')) row.status = name === 'campaignEnable' ? 'active' : 'paused';
      else Object.assign(row, changes, fields);
    },
  );
}

/** French names, a list of one, euros with a decimal comma, and an update that requires the name. */
export function startFrenchTracker() {
  const euros = (amount) => `${amount.toLocaleString('fr', { minimumFractionDigits: 2 })} €`;
  const rows = {
    1: { id: 1, nom: 'Été senior', statut: 'actif', budget: 1400, depense: 1212, roi: 34 },
    2: { id: 2, nom: 'Hiver', statut: 'en pause', budget: 200, depense: 593, roi: -12.5 },
  };
  const tools = [
    tool('modifier_campagne', { id_campagne: number, nom: string, budget: number }, ['id_campagne', 'nom']),
    ...['suspendre_campagne', 'reprendre_campagne', 'supprimer_campagne'].map((name) =>
      tool(name, { id_campagne: number }),
    ),
  ];
  const view = (row) => [
    {
      ...row,
      budget: euros(row.budget),
      depense: euros(row.depense),
      roi: `${row.roi.toLocaleString('fr')} %`,
    },
  ];
  return serve(
    'Suivi',
    ['suivi://campagne/{id}'],
    tools,
    rows,
    view,
    (name, { id_campagne: id, ...fields }) => {
      if (!rows[id]) return 'Introuvable';
      if (name === 'supprimer_campagne') delete rows[id];
      else if (name === 'modifier_campagne') Object.assign(rows[id], fields);
      else rows[id].statut = name === 'reprendre_campagne' ? 'actif' : 'en pause';
    },
  );
}

/** An ad network, whose campaigns have zones and ad sets. It takes any tool, and changes nothing. */
export function startAdNetwork(toolNames: string[]) {
  const figures = { clicks: 12_000, revenue: 9000, spend: 1212 };
  const rows = {
    1: {
      id: 1,
      name: 'Keto',
      payout: 38,
      url: 'https://net.example/o',
      max_leads_per_day: 100,
      max_daily: '100 USD',
    },
    2: { id: 2, name: 'FR Nutra', status: 'active', country: 'FR', bid: 0.5, daily_budget: 100, ...figures },
    3: {
      id: 3,
      name: 'Split',
      paths: [
        { offer: 'keto', weight: 90 },
        { offer: 'vpn', weight: 10 },
      ],
    },
    4: {
      id: 4,
      name: 'Test',
      paths: [
        { id: 11, offer_id: 1, weight: 70 },
        { id: 12, offer_id: 5, weight: 30 },
      ],
    },
    6: { id: 6, name: 'Direct', paths: [{ offer_id: 1, landing_id: 7, weight: 100 }] },
  };
  const templates = ['campaigns', 'offers', 'flows', 'ad_sets'].map((kind) => `net://${kind}/{id}`);
  return serve(
    'Network',
    templates,
    toolNames.map((name) => tool(name, {})),
    rows,
    (row) => row,
    () => undefined,
  );
}
