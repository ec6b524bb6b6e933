// Some patterns also match words in another sense: `going 2 bed`, `iPhone 6`, `one day`, a video's `5:05`. Their
// neighbours tell.
import type { Part } from "./value-parts.ts";

/** A match: its parts, and those around it, the nearest first. */
interface Match {
  own: Part[];
  before: Part[];
  after: Part[];
}

const spelling = (part?: Part): string => part?.names[0] ?? "";
const is = (part: Part | undefined, ...names: string[]): boolean => names.some((name) => part?.names.includes(name));

const isContentWord = (part?: Part): boolean =>
  is(part, "<word>") && !is(part, "<functionWord>") && spelling(part).length > 1;
const isPlural = (part?: Part): boolean =>
  is(part, "<counted>") ||
  (isContentWord(part) && !is(part, "<singular>") && /^\p{L}{2,}(?:[^su'’i]s|ों|ें)$/u.test(spelling(part)));

/** A capital that does not just open a sentence. */
const isName = (part: Part | undefined, previous?: Part): boolean =>
  !!part?.capitalised && is(previous, "<word>") && !is(part, "<functionWord>");

/** Whether a plural comes next, after at most two adjectives: `3 big black cats`, `dos millones de casos`. */
function countsSomething({ own, after }: Match): boolean {
  const words = is(own.at(-1), "<scale>") && is(after[0], "de") ? after.slice(1) : after;
  const at = words.findIndex(isPlural);
  return at >= 0 && at < 3 && words.slice(0, at).every(isContentWord);
}

/** `21 Pilots` and `115 Ryans Road` are names, but `two Milan clubs` and `8 Other Stars` are counted. */
function opensName({ after }: Match): boolean {
  if (!after[0]?.capitalised || is(after[0], "<counted>", "<functionWord>")) return false;
  return !after.slice(1, 3).some((part) => isPlural(part) && !part.capitalised);
}

function isRank({ own, before, after }: Match): boolean {
  if (!isContentWord(after[0]) || is(after[0], "<afterIdiom>", "<street>") || isName(own[0], before[0])) return false;
  if (!is(own[0], "first", "second", "primero", "segundo")) return true;
  // These are also an adverb and a unit of time.
  return !is(before[0], "<word>")
    ? !after[0].capitalised
    : is(before[0], "<determiner>") && !(is(before[0], "a", "un") && is(after[0], "<afterLength>"));
}

function isCount(match: Match): boolean {
  const { own, before, after } = match;
  const [first, last] = [own[0], own[own.length - 1]];
  if (is(last, "<ordinal>", "<ordinalEnding>")) return isRank(match);
  const isFragment = is(after[0], "<scale>") || /^0/.test(spelling(first));
  const isResult = /^\d+-\d+$/.test(spelling(first)) && !isPlural(after[0]);
  const isLarge = is(last, "<scale>", "<shortScale>");
  const isTitle = (first.capitalised && after[0]?.capitalised) || (!isLarge && opensName(match));
  if (isFragment || isResult || isTitle || is(before[0], "<numbered>") || is(after[0], "<singular>")) return false;
  // Bengali counts with a classifier.
  if (is(last, "ta", "ti", "jon") || (!isLarge && is(after[0], "ta", "ti"))) return true;
  const isQuantified =
    is(before[0], "<quantifier>") || (is(before[0], "than", "de") && is(before[1], "more", "más", "mas"));
  if (isQuantified && isContentWord(after[0])) return true;
  if (is(first, "<numberWord>"))
    return !isName(first, before[0]) && (isContentWord(after[0]) || is(after[0], "of", "de"));
  // After a name, a number is its model or sequel, and the next word may be a verb.
  const followsName = isName(before[0], before[1]) || (is(before[0], "<number>") && own.length === 1);
  // `2` and `4` also stand for `to` and `for`, before a verb or an adjective.
  return !followsName && (is(first, "2", "4") && own.length === 1 ? isPlural(after[0]) : countsSomething(match));
}

/** A bare `4:20` may be a place in a video, a verse or a result. */
function isTime({ own, before, after }: Match): boolean {
  if (is(own[0], "<timeWord>")) return is(before[0], "<beforeClock>", "la", "el");
  if (own.length > 1 || !is(own[0], "<clock>")) return true;
  if (is(before[0], "las", "la", "son")) return true;
  // People meet at round times, and point to any second of a video.
  const isRound = /^(?!0:)\d+:\d[05]$/.test(spelling(own[0]));
  return isRound && (is(before[0], "<beforeClock>", "<weekday>") || is(after[0], "ko", "pe"));
}

function isPeriod({ own, before, after }: Match): boolean {
  if (is(own[0], "<year>") && is(own[1], "saal", "sal", "साल") && !spelling(own[0]).endsWith("00")) return false;
  // `Twice a week` is a rate.
  if (is(own[0], "a", "an") && is(before[0], "<period>", "times", "once", "twice")) return false;
  const isOne =
    is(own[0], "a", "one", "un", "una", "ek", "एक") && is(own[1], "day", "night", "día", "dia", "din", "दिन");
  return !isOne || is(before[0], "<beforeLength>") || is(after[0], "<afterLength>");
}

function isMonth({ own, before, after }: Match): boolean {
  return (
    !is(own[0], "<namelikeMonth>") ||
    is(before[0], "<beforeTime>", "<yearWord>", "/", "-") ||
    is(after[0], "<afterTime>", "/")
  );
}

/** A round number is more often a price. */
function isYear({ own, before, after }: Match): boolean {
  if (is(before[0], "_", "@")) return false;
  // `1590 cases` are counted, though `2016 elections` are not.
  if (/^1[5-8]\d\d$/.test(spelling(own[0])) && isPlural(after[0]) && !is(before[0], "<beforeTime>")) return false;
  return (
    !spelling(own[0]).endsWith("00") ||
    own.length > 1 ||
    is(before[0], "in", "since", "en", "<yearWord>") ||
    is(after[0], "<yearWord>")
  );
}

/** `on the 4th floor` is no date. */
function isDate({ own, after }: Match): boolean {
  return own.length > 2 || !is(own[1], "st", "nd", "rd", "th") || !isContentWord(after[0]);
}

/** In `ek ₹200`, the first word is an article. */
function isMoney({ own, after }: Match): boolean {
  return !(is(own.at(-1), "<currencySign>") && is(after[0], "<number>") && after[0].start === own.at(-1)?.end);
}

function isDistance({ own, after }: Match): boolean {
  const unit = own[own.length - 1];
  const isPlace = unit.capitalised && after[0]?.capitalised && is(after[0], "<street>");
  // In an address, the kilometre's number follows the word.
  const isMarker = is(unit, "km") && is(after[0], "<number>") && unit.start > own[0].end && after[0].closesToken;
  return !isPlace && !isMarker && !(is(own[0], "one") && is(own[1], "foot"));
}

const SENSES: Record<string, ((match: Match) => boolean) | undefined> = {
  COUNT: isCount,
  DATE: isDate,
  DISTANCE: isDistance,
  MONEY: isMoney,
  MONTH: isMonth,
  PERIOD: isPeriod,
  TIME: isTime,
  YEAR: isYear,
};

/** Whether the parts from `start` to `end`, which match a pattern of this label, mean such a value. */
export function isMeant(label: string, parts: readonly Part[], start: number, end: number): boolean {
  const before = parts.slice(Math.max(start - 2, 0), start).reverse();
  // In `1 . 5km`, the 5 is the end of a number.
  const isTail = is(before[0], ".", "،") && is(before[1], "<dayNumber>") && /^\d/.test(spelling(parts[start]));
  if (isTail && ["DISTANCE", "MONEY", "PERIOD", "QUANTITY"].includes(label)) return false;
  return SENSES[label]?.({ own: parts.slice(start, end), before, after: parts.slice(end, end + 4) }) ?? true;
}
