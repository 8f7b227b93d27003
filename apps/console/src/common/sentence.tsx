/** Leaves out a last sentence that names a command, for a page that has a button for it. */
export const withoutCommand = (text: string) =>
  text.replace(/ (Find it|Let it go on|Release it) with `layover [^`]*`[^.]*\.$/, '');

/** The Tower's sentences put commands in backticks. All of it stays text. */
export function Sentence({ children }: { children: string }) {
  return children.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded-sm bg-ink/6 px-1 font-mono text-[0.9em]">
        {part}
      </code>
    ),
  );
}
