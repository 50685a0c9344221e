// The page's language, and the translation of its phrases.

/** @import { Language } from "./payloads.js" */
import { FRENCH } from "./words.js";

const preferred = localStorage.getItem("language") ?? navigator.language;
/** @type {Language} */
export const language = preferred.startsWith("fr") ? "fr" : "en";
export const otherLanguage = language === "fr" ? "English" : "Français";

export function switchLanguage() {
  localStorage.setItem("language", language === "fr" ? "en" : "fr");
  location.reload();
}

/** For a sentence that the server sent in English. @param {string} english */
export const translate = (english) => (language === "fr" && Object.hasOwn(FRENCH, english) ? FRENCH[english] : english);

/**
 * Translate one of the page's phrases, and put a value in place of each `{}`.
 * Give the phrase as a plain string, outside any template string, so that Babel can extract it.
 * @type {(english: string, ...values: (string | number)[]) => string}
 */
export const _ = (english, ...values) => translate(english).replace(/\{\}/g, (blank) => `${values.shift() ?? blank}`);
