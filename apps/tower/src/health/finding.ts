export type Area = 'definition' | 'runners' | 'storage' | 'tower' | 'state' | 'history';

/** An `error` would spoil an unattended night. A `warning` might. */
export interface Finding {
  area: Area;
  severity: 'ok' | 'warning' | 'error';
  message: string;
  /** Null only where all is well. */
  fix: string | null;
  factory?: string;
}

export const findingsAbout = (area: Area) => ({
  ok: (message: string): Finding => ({ area, severity: 'ok', message, fix: null }),
  warning: (message: string, fix: string): Finding => ({ area, severity: 'warning', message, fix }),
  error: (message: string, fix: string): Finding => ({ area, severity: 'error', message, fix }),
});
