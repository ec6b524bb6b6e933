// The grammar of kernels/tokenize.ts, as regular expressions.
import emojiRegex from "emoji-regex";

const WORD = String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*`;
const WORD_END = String.raw`(?![\p{L}\p{N}\p{M}])`;
const APOSTROPHE = "['’]";
const URL_TAIL = String.raw`[^\s<>"“”…\p{Extended_Pictographic}]*[\p{L}\p{N}/=_#%~+-]`;
const DOMAIN = String.raw`(?:[A-Za-z0-9-]{1,63}\.){1,4}`;

/** Tokens that start with a letter or digit, most specific first. */
const ALPHANUMERIC = new RegExp(
  [
    String.raw`(?:[Hh][Tt][Tt][Pp][Ss]?://|[Ww]{3}\.)${URL_TAIL}`,
    String.raw`[\w.+-]{1,64}@${DOMAIN}[A-Za-z]{2,12}${WORD_END}`,
    String.raw`${DOMAIN}(?:[a-z]{2,4}/${URL_TAIL}|(?:com|org|net|edu|gov)${WORD_END})`,
    String.raw`\d\ufe0f?\u20e3`,
    String.raw`\p{Nd}{1,20}(?:[.,:/]\p{Nd}{1,20}){1,8}(?:${WORD})?`,
    String.raw`(?:[A-Za-z]\.){2,8}(?![A-Za-z]{2})(?:[A-Za-z]${WORD_END})?|[A-Za-z]\.[A-Za-z]${WORD_END}`,
    String.raw`(?:Mrs?|Ms|Dr|Prof|St|Mt|Ft|Jr|Sra?|Gov|Sen|Rep|Gen|Lt|Sgt|Rev|Inc|Corp|Ltd|vs|Rs|mrs?|dr|MRS?|DR)\.(?!\.)`,
    String.raw`(?:[oO0T^][_.][oO0T^]|D:)${WORD_END}`,
    // A capitalised word is cut from a contracted verb, as in `Shakira'll`.
    String.raw`\p{Lu}\p{L}{4,40}(?=${APOSTROPHE}(?:ll|d|ve)${WORD_END})`,
    // A possessive or contracted "is" stays outside the word; other clitics (don't, I'll) and O'Neil stay whole.
    String.raw`${WORD}(?:(?:${APOSTROPHE}(?![sS]${WORD_END})|[_-]|(?<=[A-Z])&(?=[A-Z]))${WORD})*`,
  ].join("|"),
  "uy",
);

/** Tokens that start with anything else. */
const SYMBOLIC = new RegExp(
  [
    String.raw`(?<![A-Za-z0-9])[@＠][\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*(?:(?:\.[\w-]{1,63}){1,3}\.social${WORD_END})?`,
    String.raw`[#＃][\p{L}\p{N}_][\p{L}\p{N}\p{M}_\u200c\u200d]*`,
    String.raw`\$[A-Za-z]{1,6}${WORD_END}`,
    String.raw`&lt;/?3+|&(?:[A-Za-z]{2,8}|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});`,
    String.raw`${APOSTROPHE}(?:[sSdm]|ll|re|ve)${WORD_END}`,
    String.raw`</?3+(?!\d)|>?[:;=]['’]?[-^]?(?:[)(\][|*]+|(?:[DPp]+|[OoSs3/\\])${WORD_END})|[(][-']?[:;]|[-^>*]_{1,8}[-^<*]|\^\^`,
    String.raw`[.…]+|[!?¡¿]+|[|।॥]+|([-,*~_=+$<>])\1*`,
  ].join("|"),
  "uy",
);

const EMOJI = new RegExp(emojiRegex().source, "y");
const CHARACTER = /.\p{M}*/suy;
const SPACE = /[\s\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\u0085]+/y;

function endOfMatch(pattern, text, start) {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

export function naiveTokens(text) {
  const tokens = [];
  for (let start = 0; start < text.length; ) {
    let end = text.charCodeAt(start) <= 32 ? start + 1 : endOfMatch(SPACE, text, start);
    if (!end) {
      for (const pattern of [ALPHANUMERIC, EMOJI, SYMBOLIC, CHARACTER]) end ||= endOfMatch(pattern, text, start);
      tokens.push({ start, end });
    }
    start = end;
  }
  return tokens;
}
