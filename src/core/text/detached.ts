/** A copy to keep. A long slice would keep alive the whole post, or chunk of a file, that it was cut from. */
export const detached = (text: string): string => (text.length < 13 ? text : ` ${text}`.slice(1));
