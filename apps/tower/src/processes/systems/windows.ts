import { hostname } from 'node:os';
import { win32 } from 'node:path';
import { ask } from './ask.ts';
import { sendSignal } from './signal.ts';
import { type ProcessRow, type ProcessSystem, RUN_MARK } from './system.ts';

// No Windows API returns another process's environment. It is read from that process's memory, by the
// 64-bit offsets of PEB.ProcessParameters (0x20) and its Environment (0x80) and EnvironmentSize (0x3F0).
const MARK_READER = String.raw`
using System;
using System.Runtime.InteropServices;
public static class RunMark {
  [DllImport("kernel32")] static extern IntPtr OpenProcess(int access, bool inherit, int pid);
  [DllImport("kernel32")] static extern bool CloseHandle(IntPtr process);
  [DllImport("kernel32")] static extern bool ReadProcessMemory(IntPtr process, long at, byte[] into, long size, IntPtr read);
  [DllImport("ntdll")] static extern int NtQueryInformationProcess(IntPtr process, int kind, long[] into, int size, IntPtr read);
  static byte[] Bytes(IntPtr process, long at, long size) {
    var bytes = new byte[size];
    ReadProcessMemory(process, at, bytes, size, IntPtr.Zero);
    return bytes;
  }
  static long Word(IntPtr process, long at) { return BitConverter.ToInt64(Bytes(process, at, 8), 0); }
  public static string Of(int pid) {
    if (IntPtr.Size != 8) return "";
    var process = OpenProcess(0x410, false, pid);
    if (process == IntPtr.Zero) return "";
    try {
      var basics = new long[6];
      if (NtQueryInformationProcess(process, 0, basics, 48, IntPtr.Zero) != 0) return "";
      long parameters = Word(process, basics[1] + 0x20), size = Word(process, parameters + 0x3F0);
      if (size <= 0 || size > 1 << 22) return "";
      var block = System.Text.Encoding.Unicode.GetString(Bytes(process, Word(process, parameters + 0x80), size));
      foreach (var entry in block.Split('\0')) {
        if (entry.StartsWith("${RUN_MARK}=", StringComparison.Ordinal)) return entry.Substring(${RUN_MARK.length + 1});
      }
      return "";
    } finally { CloseHandle(process); }
  }
}`;

/** Where policy forbids compiling the reader, processes are still found by their parents. */
const LIST_SCRIPT = `
$ErrorActionPreference = 'Stop'
$readsMarks = $true
try { Add-Type -TypeDefinition '${MARK_READER.replaceAll("'", "''")}' } catch { $readsMarks = $false }
Get-CimInstance Win32_Process -Property ProcessId,ParentProcessId,CreationDate | Where-Object CreationDate | ForEach-Object {
  $mark = ''
  if ($readsMarks) { try { $mark = [RunMark]::Of($_.ProcessId) } catch {} }
  '{0} {1} {2} {3}' -f $_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToUniversalTime().Ticks, $mark
}`;

const BOOT_SCRIPT = String.raw`
$ErrorActionPreference = 'Stop'
(Get-ItemProperty HKLM:\SOFTWARE\Microsoft\Cryptography).MachineGuid
(Get-CimInstance Win32_Process -Filter 'ProcessId = 4').CreationDate.ToUniversalTime().Ticks`;

function powershell(script: string): Promise<string> {
  const root = process.env.SYSTEMROOT ?? 'C:\\Windows';
  const program = win32.join(root, 'System32/WindowsPowerShell/v1.0/powershell.exe');
  const encoded = Buffer.from(script, 'utf16le').toString('base64');
  return ask(program, ['-NoProfile', '-NonInteractive', '-EncodedCommand', encoded]);
}

export function parseProcessList(text: string): ProcessRow[] {
  const lines = [...text.matchAll(/^(\d+) (\d+) (\d+) ?(\S*)/gm)];
  const starts = new Map(lines.map(([, pid, , start = '']) => [pid, BigInt(start)]));
  return lines.map(([, pid, parent, startedAt = '', runId]) => {
    // Windows keeps a dead parent's pid on the child. A younger holder of that pid is a stranger.
    const parentStart = starts.get(parent);
    const hasParent = parentStart !== undefined && parentStart <= BigInt(startedAt);
    return {
      pid: Number(pid),
      startedAt,
      parent: hasParent ? Number(parent) : undefined,
      runId: runId || undefined,
    };
  });
}

export const windows: ProcessSystem = {
  hasSignals: false,
  machineId: async () => [hostname(), ...(await powershell(BOOT_SCRIPT)).split(/\s+/)].join('/'),
  list: async () => parseProcessList(await powershell(LIST_SCRIPT)),
  signal: ({ pid }) => sendSignal(pid, 'SIGKILL'),
};
