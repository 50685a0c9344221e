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
  "Choose": "Choisir",
  "Close": "Fermer",
  "Seats": "Places",
  "Apply": "Appliquer",
  "Stop asking": "Ne plus demander",
  "yes": "oui",
  "no": "non",
  "That did not get through.": "La demande n'est pas passée.",
  "The rule files have faults. This is the last good game.":
    "Les règles ont des erreurs. Voici la dernière partie valable.",
  "The new rules cannot replay every move, so this game keeps its old rules.":
    "Les nouvelles règles ne rejouent pas tous les coups : cette partie garde les anciennes.",
  "The rules were reloaded, and your moves replayed with these changes:":
    "Les règles ont été rechargées, et vos coups rejoués avec ces changements :",
  "The rules were reloaded. Only their words or looks have changed.":
    "Les règles ont été rechargées. Seuls leurs textes ou leur apparence ont changé.",
  "This game was saved under other rules, and is replayed under the present ones.":
    "Cette partie a été enregistrée avec d’autres règles ; elle est rejouée avec les règles actuelles.",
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
  "That is not one of the legal moves.": "Ce coup n'est pas permis.",
  "That seat is not yours.": "Cette place n'est pas la vôtre.",
  "Seats change hands only at a shared screen.": "Les places ne changent de mains que sur un écran partagé.",
  "Taking a bot's seat would show its secrets.": "Prendre la place d'un robot montrerait ses secrets.",
  "Only the host can keep a scenario.": "Seul l'hôte peut garder un scénario.",
  "There is no such bot.": "Ce robot n'existe pas.",
  "This request is malformed.": "Cette demande est mal formée.",
  "This request is too large.": "Cette demande est trop grande.",
  "This server does not offer that game.": "Ce serveur ne propose pas ce jeu.",
  "This file names a game that is not served here: run `bailli serve FILE.play`.":
    "Ce fichier nomme un jeu qui n'est pas servi ici : lancez `bailli serve FICHIER.play`.",
  "This table's file is damaged: see the server's terminal.":
    "Le fichier de cette table est abîmé : voyez le terminal du serveur.",
  "The server cannot write to its disk, so nothing has changed.":
    "Le serveur ne peut pas écrire sur son disque : rien n'a changé.",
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
