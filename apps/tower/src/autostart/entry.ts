/** What a service manager is to keep running. None of it is a secret. */
export interface Service {
  /** Letters, digits, `_` and `-` alone. */
  name: string;
  program: string;
  args: string[];
  folder: string;
  dataDir: string;
  searchPath: string;
  /** How long a drain may take. */
  stopSeconds: number;
}

export interface Entry {
  file: string;
  text: string;
  encoding: 'utf8' | 'utf16le';
  /** Commands for a person. Layover runs none of them. */
  enable: string[];
  disable: string[];
}

export const xmlText = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
