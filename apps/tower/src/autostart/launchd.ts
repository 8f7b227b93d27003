import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Entry, type Service, xmlText } from './entry.ts';

const string = (text: string): string => `<string>${xmlText(text)}</string>`;

export function launchdEntry({
  name,
  program,
  args,
  folder,
  dataDir,
  searchPath,
  stopSeconds,
}: Service): Entry {
  const log = string(join(dataDir, 'tower.log'));
  const text = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(name)}
  <key>ProgramArguments</key>
  <array>
    ${[program, ...args].map(string).join('\n    ')}
  </array>
  <key>WorkingDirectory</key>${string(folder)}
  <key>EnvironmentVariables</key><dict><key>PATH</key>${string(searchPath)}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ExitTimeOut</key><integer>${stopSeconds}</integer>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardOutPath</key>${log}
  <key>StandardErrorPath</key>${log}
</dict>
</plist>
`;
  return {
    file: join(homedir(), 'Library', 'LaunchAgents', `${name}.plist`),
    text,
    encoding: 'utf8',
    enable: [`launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/${name}.plist`],
    disable: [`launchctl bootout gui/$(id -u)/${name}`],
  };
}
