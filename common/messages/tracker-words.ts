/** English to French, for the words that trackers name their tools and fields with. */
function glossary(entries: string): Map<string, string> {
  return new Map(entries.split(/[;\n]/).map((entry) => entry.trim().split(' = ') as [string, string]));
}

export const FRENCH_VERBS = glossary(`add = Ajouter; archive = Archiver; block = Bloquer; cancel = Annuler
  clear = Vider; clone = Dupliquer; create = Créer; delete = Supprimer; disable = Désactiver; duplicate = Dupliquer
  enable = Activer; export = Exporter; import = Importer; launch = Lancer; pause = Mettre en pause; purge = Purger
  remove = Retirer; rename = Renommer; replace = Remplacer; reset = Remettre à zéro; restore = Restaurer
  resume = Relancer; revoke = Révoquer; scale = Scaler; set = Définir; update = Modifier`);

/** With their articles, which also say how "of the" is written. */
export const FRENCH_THINGS = glossary(`alert = l’alerte; audience = l’audience; bid = l’enchère
  blacklist = la liste noire; budget = le budget; campaign = la campagne; campaigns = les campagnes; cap = le plafond
  clicks = les clics; conversion = la conversion; conversions = les conversions; domain = le domaine; flow = le flux
  landing = la landing; network = le réseau; offer = l’offre; offers = les offres; payout = le payout
  pixel = le pixel; postback = le postback; report = le rapport; rule = la règle; saved report = le rapport enregistré
  settings = les réglages; stats = les statistiques; tag = l’étiquette; token = le jeton
  traffic source = la source de trafic; url = l’URL; webhook = le webhook; weights = les poids; id = l’ID`);

export const FRENCH_LABELS =
  glossary(`amount = Montant; bid = Enchère; campaigns = Campagnes; changes = Modifications
  clicks = Clics; cost = Coût; count = Nombre; country = Pays; currency = Devise; daily budget = Budget quotidien
  enabled = Activé; is active = Actif; limit = Limite; name = Nom; offers = Offres; reason = Motif; revenue = Revenu
  spend = Dépense; status = Statut; summary = Résumé; url = URL; warning = Avertissement; weight = Poids`);
