import { userInfo } from 'node:os';
import { join } from 'node:path';
import { LayoverError } from '../errors.ts';
import { type Entry, type Service, xmlText } from './entry.ts';

/** As a program's start-up code splits a command line: backslashes count double only before a quote. */
const word = (text: string): string =>
  `"${text.replace(/(\\*)("|$)/g, (_, slashes, quote) => slashes + slashes + (quote && '\\"'))}"`;

/** Task Scheduler expands %NAME% where such a variable exists, and has no way to escape that. */
function literal(text: string): string {
  const name = text
    .split('%')
    .slice(1, -1)
    .find((each) => process.env[each] !== undefined);
  if (name === undefined) return xmlText(text);
  throw new LayoverError('invalid', `Task Scheduler would expand %${name}% in ${text}. Rename that folder.`);
}

export function taskSchedulerEntry({ name, program, args, folder, dataDir }: Service): Entry {
  const user = xmlText([process.env.USERDOMAIN ?? [], userInfo().username].flat().join('\\'));
  const text = `\ufeff<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers><LogonTrigger><UserId>${user}</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal id="Author"><UserId>${user}</UserId><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
    <RestartOnFailure><Interval>PT1M</Interval><Count>255</Count></RestartOnFailure>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>${literal(word(program))}</Command>
      <Arguments>${literal(args.map(word).join(' '))}</Arguments>
      <WorkingDirectory>${literal(folder)}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
`;
  const file = join(dataDir, `${name}.xml`);
  return {
    file,
    text,
    encoding: 'utf16le',
    enable: [`schtasks /Create /F /TN ${name} /XML "${file}"`, `schtasks /Run /TN ${name}`],
    disable: ['layover stop', `schtasks /Delete /F /TN ${name}`],
  };
}
