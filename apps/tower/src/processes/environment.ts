const EVERYWHERE = 'PATH HOME LANG LC_ALL LC_CTYPE TZ';
const POSIX = `USER LOGNAME SHELL TMPDIR
  XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME`;
const WINDOWS = `PATHEXT COMSPEC SYSTEMROOT SYSTEMDRIVE WINDIR OS TEMP TMP
  USERNAME USERDOMAIN USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA
  PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS`;

/** What a program needs to find its tools, its home and its locale. None of it is a credential. */
export function minimalEnvironment(): Record<string, string> {
  const environment: Record<string, string> = {};
  for (const name of `${EVERYWHERE} ${process.platform === 'win32' ? WINDOWS : POSIX}`.split(/\s+/)) {
    const value = process.env[name];
    if (value !== undefined) environment[name] = value;
  }
  return environment;
}
