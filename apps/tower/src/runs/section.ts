/** One part of a payload. The title is the Tower's own; the text may be anybody's. */
export interface Section {
  title: string;
  text: string;
}
