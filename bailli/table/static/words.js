// The page's own words. Those of a game come from its labels.

const FRENCH = {
  "New game": "Nouvelle partie",
  "Game": "Jeu",
  "Players": "Joueurs",
  "Seat {}": "Place {}",
  "Who plays seat {}": "Qui joue la place {}",
  "Person": "Personne",
  "Bot: {}": "Robot : {}",
  "People play": "Les personnes jouent",
  "on this screen": "sur cet écran",
  "each by their own link": "chacune par son lien",
  "Bots play": "Les robots jouent",
  "slowly enough to follow": "assez lentement pour suivre",
  "at once": "sans attendre",
  "Start": "Commencer",
  "Open a .play file": "Ouvrir un fichier .play",
  "Step through a playthrough, or go on with a saved game.": "Parcourez une partie, ou reprenez une sauvegarde.",
  "Which scenario?": "Quel scénario ?",
  "Your tables": "Vos tables",
  "Undo": "Annuler",
  "Save": "Enregistrer",
  "Keep as a test": "Garder comme test",
  "Links": "Liens",
  "Whoever has a link has its seat.": "Qui a un lien a sa place.",
  "Spectators": "Spectateurs",
  "Written to {}": "Écrit dans {}",
  "Timeline": "Chronologie",
  "Earlier": "Avant",
  "Later": "Après",
  "Now": "Maintenant",
  "Move {} of {}": "Coup {} sur {}",
  "Log": "Journal",
  "Your move, {}": "À vous, {}",
  "Waiting for {}": "Au tour de {}",
  "{} wins": "{} l'emporte",
  "{} share first place": "{} se partagent la première place",
  "Pass the screen to {}": "Passez l'écran à {}",
  "I am {}": "Je suis {}",
  "Choose something that is lit.": "Choisissez un élément éclairé.",
  "Back": "Retour",
  "All {} moves": "Les {} coups",
  "Point at anything to read it. Arrows go between the choices, and Enter takes one.":
    "Pointez un élément pour le lire. Les flèches parcourent les choix, Entrée en prend un.",
  "The rule files have faults. This is the last good game.":
    "Les règles ont des erreurs. Voici la dernière partie valable.",
  "The new rules cannot replay every move, so this game keeps its old rules.":
    "Les nouvelles règles ne rejouent pas tous les coups : cette partie garde les anciennes.",
  "Go on under the new rules": "Continuer avec les nouvelles règles",
  "The game stopped here.": "La partie s'est arrêtée ici.",
  "The server does not answer. Trying again…": "Le serveur ne répond pas. Nouvel essai…",
  "This link opens no table.": "Ce lien n'ouvre aucune table.",
  "The game has moved on.": "La partie a avancé.",
  "It is not your turn.": "Ce n'est pas votre tour.",
  "No move is taken back in a game with secrets.": "On ne reprend pas un coup dans un jeu à secrets.",
  "You can take back only your own move, before chance or another person has moved.":
    "Vous ne pouvez reprendre que votre coup, avant que le hasard ou une autre personne ait joué.",
  "A save holds every secret: wait for the end of the game.":
    "Une sauvegarde contient tous les secrets : attendez la fin de la partie.",
  "{} unseen": "{} face cachée",
};

export const language = localStorage.getItem("language") ?? (navigator.language.startsWith("fr") ? "fr" : "en");

export function t(english, ...values) {
  const text = language === "fr" && Object.hasOwn(FRENCH, english) ? FRENCH[english] : english;
  return text.replace(/\{\}/g, (blank) => values.shift() ?? blank);
}

export const otherLanguage = language === "fr" ? "English" : "Français";

export function switchLanguage() {
  localStorage.setItem("language", language === "fr" ? "en" : "fr");
  location.reload();
}
