// The page's language, and the translation of its phrases. Both come from the server's catalogues.

import { request } from "./api.js";

const preferred = localStorage.getItem("language") ?? navigator.language;
/** @type {import("./payloads.js").Phrases} */
const english = { language: "en", languages: ["en"], phrases: {} };
const answer = await request("GET phrases", { query: { preferred } }).catch(() => english);
const phrases = new Map(Object.entries(answer.phrases));

export const { language, languages } = answer;

/** As browsers write a language's code: pt-BR for pt_BR. @param {string} code */
export const languageTag = (code) => code.replaceAll("_", "-");

/** In that language itself. @param {string} code */
export function languageName(code) {
  const name = new Intl.DisplayNames(languageTag(code), { type: "language" }).of(languageTag(code)) ?? code;
  return name[0].toUpperCase() + name.slice(1);
}

/** @param {string} code */
export function switchLanguage(code) {
  localStorage.setItem("language", code);
  location.reload();
}

/**
 * Translate one of the page's phrases, and put a value in place of each `{}` or `{0}`.
 * Give the phrase as a plain string, outside any template string, so that Babel can extract it.
 * @param {string} phrase
 * @param {(string | number)[]} values
 */
export function _(phrase, ...values) {
  let next = 0;
  return (phrases.get(phrase) ?? phrase).replace(/\{(\d*)\}/g, (blank, at) => `${values[at || next++] ?? blank}`);
}

/** For a sentence that the server sent in English. Its numbers are blanks in the catalogue. @param {string} sentence */
export function translate(sentence) {
  const phrase = sentence.replace(/\d+/g, "{}");
  return phrases.has(phrase) ? _(phrase, ...(sentence.match(/\d+/g) ?? [])) : sentence;
}
