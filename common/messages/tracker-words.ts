/** English to French, for the words that trackers name their tools and fields with. */
function glossary(entries: string): Map<string, string> {
  return new Map(entries.split(/[;\n]/).map((entry) => entry.trim().split(' = ') as [string, string]));
}

export const FRENCH_VERBS =
  glossary(`activate = Activer; add = Ajouter; adjust = Ajuster; archive = Archiver; block = Bloquer
  cancel = Annuler; change = Modifier; clear = Vider; clone = Dupliquer; connect = Connecter; copy = Copier; count = Compter
  create = Créer; deactivate = Désactiver; decrease = Réduire; delete = Supprimer; disable = Désactiver; duplicate = Dupliquer
  edit = Modifier; enable = Activer; export = Exporter; get = Consulter; import = Importer; increase = Augmenter
  launch = Lancer; list = Lister; lower = Baisser; merge = Fusionner; modify = Modifier; move = Déplacer; patch = Modifier
  pause = Mettre en pause; publish = Publier; purge = Purger; raise = Augmenter; record = Enregistrer; refund = Rembourser
  remove = Retirer; rename = Renommer; replace = Remplacer; reset = Remettre à zéro; restore = Restaurer; resume = Relancer
  revoke = Révoquer; run = Exécuter; scale = Ajuster le budget de; search = Rechercher; send = Envoyer; set = Définir
  start = Démarrer; stop = Arrêter; sync = Synchroniser; unarchive = Désarchiver; unblock = Débloquer; unpause = Relancer
  update = Modifier`);

/** With their articles, which give their gender. A plural that is not here adds an s to the first word. */
export const FRENCH_THINGS =
  glossary(`account = le compte; action = l’action; ad = l’annonce; ad set = l’ensemble de publicités
  address = l’adresse; alert = l’alerte; amount = le montant; attribution days = les jours d’attribution
  audience = l’audience; bid = l’enchère; blacklist = la liste noire; blacklists = les listes noires; budget = le budget
  campaign = la campagne; cap = le plafond; change = la modification; click = le clic; color = la couleur
  connection = la connexion; conversion = la conversion; conversion rate = le taux de conversion
  cooldown minutes = les minutes entre deux alertes; cost = le coût; cost model = le modèle de coût; count = le nombre
  country = le pays; countries = les pays; creative = le visuel; currency = la devise; daily budget = le budget quotidien
  daily budgets = les budgets quotidiens; daily caps = les plafonds quotidiens
  daily cap = le plafond quotidien; dashboard = le tableau de bord; date = la date; description = la description
  destination = la destination; device = l’appareil; domain = le domaine; dry run = la simulation; email = l’e-mail
  end date = la date de fin; entry = l’entrée; event = l’événement; external id = l’ID externe; field = le champ
  flow = le flux; flows = les flux; group by = le regroupement; hostname = le nom d’hôte; id = l’ID
  impression = l’impression; kind = le type; landing = la landing; landing page = la landing; language = la langue
  lead = le lead; limit = la limite; link = le lien; max bid = l’enchère maximale; message = le message
  metric = l’indicateur; name = le nom; network = le réseau; networks = les réseaux; note = la note; offer = l’offre
  max bids = les enchères maximales; older than days = l’ancienneté en jours; operator = la condition
  order = la commande; path = le chemin; payout = le payout; percent = le pourcentage
  percentage = le pourcentage; pixel = le pixel; postback = le postback; price = le prix; profit = le bénéfice
  query = la requête; reason = le motif; report = le rapport; revenue = le revenu; rule = la règle
  saved report = le rapport enregistré; saved reports = les rapports enregistrés; setting = le réglage; source = la source
  spend = la dépense; spend limit = le plafond de dépense; start date = la date de début; state = l’état
  stats = les statistiques; status = le statut; summary = le résumé; tag = l’étiquette; threshold = le seuil
  timezone = le fuseau horaire; title = le titre; token = le jeton; total budget = le budget total
  traffic source = la source de trafic; type = le type; url = l’URL; user = l’utilisateur; value = la valeur
  visit = la visite; warning = l’avertissement; webhook = le webhook; weight = le poids; weights = les poids
  total budgets = les budgets totaux; window days = les jours pris en compte; statuses = les statuts
  dashboards = les tableaux de bord; timezones = les fuseaux horaires; externals id = les ID externes`);

/** Fields that are not things. */
export const FRENCH_STATES =
  glossary(`active = actif; archived = archivé; enabled = activé; exported to = exporté vers
  force https = HTTPS obligatoire; paused = en pause`);
