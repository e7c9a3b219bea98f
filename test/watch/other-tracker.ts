import { startScriptedServer, textResult } from '../support/scripted-server.ts';

export const STOP_LOSS = [
  { field: 'roi', side: 'below', limit: 0 },
  { field: 'spend', side: 'above', limit: 100 },
];

const french = (amount: number, unit: string) =>
  `${amount.toLocaleString('fr', { minimumFractionDigits: 2, maximumFractionDigits: 2 })} ${unit}`.replace(
    /\s/g,
    ' ',
  );

export const campagne = (number: number, libelle: string, roi: number, cost: number, etat = 'active') => ({
  id_campagne: `cmp_${number}`,
  libelle,
  etat,
  offre: { id: 7, nom: 'Offre' },
  mesures: { rentabilite: french(roi, '%'), cout_total: french(cost, '€'), cout_par_clic: '0,120 €' },
});

/** Nothing like the simulator: French names, nested figures, amounts as text, and pages of two behind a cursor. */
export async function startOtherTracker(campagnes: ReturnType<typeof campagne>[]) {
  const tracker = Object.assign(
    await startScriptedServer({
      tools: [
        {
          name: 'lister_campagnes',
          inputSchema: { type: 'object', properties: { curseur: { type: 'string' } } },
        },
        { name: 'supprimer_campagnes', inputSchema: { type: 'object' } },
      ],
    }),
    { campagnes, failsFrom: Infinity },
  );
  tracker.on['tools/call'] = ({ params }) => {
    const from = Number(params.arguments.curseur?.slice(1) ?? 0);
    if (from >= tracker.failsFrom) return { ...textResult('Base de données occupée'), isError: true };
    const suivant = from + 2 < tracker.campagnes.length ? `p${from + 2}` : null;
    return textResult(
      JSON.stringify({
        resultat: { lignes: tracker.campagnes.slice(from, from + 2), pagination: { suivant } },
      }),
    );
  };
  return tracker;
}
