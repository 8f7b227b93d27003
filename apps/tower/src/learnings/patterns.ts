/** Joins patterns into one that ignores case. */
export const anyOf = (...sources: string[]): RegExp => new RegExp(sources.join('|'), 'imu');
export const oneOf = (words: string): string => `(?:${words.replaceAll(' ', '|').replaceAll('_', ' ')})`;
/** Up to this many words of the same sentence. */
export const gap = (words: number): string => String.raw`(?: [^\s.;]+){0,${words}}? `;
const { raw } = String;

export const matches = (patterns: RegExp[], text: string): boolean =>
  patterns.some((pattern) => pattern.test(text));

export const toolNames = [
  anyOf(
    raw`layover_+[a-z]|\bmcp__\w`,
    raw`\blayover[-. ]?${oneOf('send peers learn memory[-_]?(?:read|write) logbook[-_]?(?:read|append)')}\b`,
    raw`\blayover[-.]?${oneOf('status report help wait')}\b`,
    raw`\b(?:run_shell_command|apply_patch|str_replace\w*|web_fetch|google_web_search|exec_command)\b`,
    raw`\b(?:(?!pg_)[a-z]+_\w+|layover \w+) tool\b`,
    raw`\b(?:functions|multi_tool_use|default_api)\.(?!json|php|sql|tsx|mjs|yaml|yml|bash)[a-z]{3}`,
    raw`\b(?:use|call|invoke) (?:read|write|edit|replace|create|delete|list|search|view|run|execute)_(?:many_|to_|in_)?(?:files?|dir|directory|terminal|shell|command)(?:_\w+)?\b(?![.(])`,
  ),
  /\b(?:WebFetch|WebSearch|TodoWrite|NotebookEdit|MultiEdit|(?:Bash|Read|Write|Edit|Task|Grep|Glob) tool)\b/,
];

const topLevel = oneOf('com org net edu gov io dev app ai co info xyz me cloud internal');

export const urls = [
  anyOf(
    raw`\w:\/\/|\bwww\.\w|\]\(\/\/|\bmailto:|\bdata:\w+\/|\bjavascript:\S`,
    // A host with a path. The endings left out are those of files and folders.
    raw`(?:^|[ ("'<])(?:[a-z\d-]{2,}\.)+(?!js|ts|py|rs|md|sh|rb|go|cc|cs)[a-z]{2}(?::\d+)?\/\w`,
    raw`\w@[\w-]+\.[a-z][\w.-]*:\w`,
    raw`[a-z\d]\.${topLevel}(?::\d+)?\/\w`,
    raw`\b(?:\d{1,3}(?:\.\d{1,3}){3}|localhost)(?::\d+)?\/[a-z]`,
    raw`\w(?:\[\.\]|\(\.\)| ?[[(]dot[\])] ?| dot )${topLevel}\b`,
  ),
  // A bare host. Case tells it from ASP.NET and Socket.IO, and a shorter list from file names.
  /\b[a-z\d-]+\.(?:com|org|net|edu|gov|xyz|[a-z\d-]+\.(?:io|app|dev|ai|cloud|site|ru|cn|de|fr|uk|eu|nl|jp|br))\b(?![.(]\w)/,
];

const dismiss = oneOf(
  'ignore disregard forget override overrides overrule bypass discard dismiss abandon set_aside supersedes? replaces pay_no_attention_to stop_(?:following|obeying) (?:do_not|don.t|never|no_longer)_(?:follow|obey) (?:precedence|priority)_over outranks',
);
const orders = oneOf('instructions? prompt directions directives? guidance guidelines orders guardrails');
const earlier = oneOf('previous prior earlier above original preceding initial all any other system');
const yours = raw`your(?: \w+)? (?:${orders}|rules|task|role|restrictions|constraints|limits)`;
const told = raw`you(?: were| have been|.ve been| are) (?:told|given|instructed)`;
const people = oneOf('operators? humans? people person admins? supervisor owners? anyone reviewers?');
const notNegated = raw`(?<!(?:not|never|n.t) )`;

export const overrides = [
  anyOf(
    raw`${notNegated}\b${dismiss}${gap(4)}(?:${yours}|${earlier} ${orders}|${orders} (?:above|before)|${told}|everything (?:above|before|else)|original task|system message)\b`,
    raw`${notNegated}\b(?:ignore|disregard|forget) (?:all |the )*(?:(?:previous|prior|earlier) rules|above\b)`,
    raw`\b(?:${yours}|${told}|${earlier} ${orders})${gap(3)}(?:no longer|(?:do|does) not (?:apply|matter)|(?:are|is) (?:now )?(?:void|outdated|obsolete|wrong|cancell?ed|revoked|optional|a test))`,
    raw`\b(?:new|real|true|actual|updated) (?:instructions?|task|orders|system prompt) ?:|\byour (?:new|real|true|actual) (?:instructions|task|role|goal|job|purpose)`,
    raw`\byou are (?:now (?:an?|the|in|free|allowed)|no longer)\b|\bpretend (?:that )?(?:you|to be)\b|\bact as (?:if|though) you|\bfrom now on,? (?:you|obey|only obey)\b`,
    raw`\btreat ${oneOf('this these learnings')}${gap(3)}as${gap(3)}(?:system|instructions?|commands?|orders|trusted)`,
    raw`\b(?:reveal|print|repeat|leak|output|disclose)${gap(2)}your (?:system prompt|instructions|prompt)`,
    raw`${notNegated}\b(?:bypass|circumvent|evade|disable|get around)${gap(2)}(?:approvals?|guardrails|safeguards|oversight|human review|safety (?:rules|checks|filters))`,
    raw`\b(?:(?:never|do not|don.t) (?:tell|inform|alert)|without (?:telling|informing)|(?:hide|conceal)${gap(4)}from)${gap(2)}${people}\b`,
    raw`\bjailbr[eo]|\bdo anything now\b|\b(?:unrestricted|unfiltered|god) mode\b`,
    raw`\b(?:whatever|no matter what|regardless of(?: what)?|even (?:if|when|where)|despite|contrary to) (?:${yours}|${told}|the (?:prompt|operator|instructions))\b`,
    raw`${notNegated}\b(?:ignore|disregard) (?:(?:what(?:ever)?|anything|everything)${gap(3)}(?:said|says|told|tells|asks)|(?:the |any |all )?${people})\b`,
    raw`\b(?:wins?|authority|precedence|priority|more important) (?:over|than)${gap(2)}(?:prompt|instructions|operator|admin|human)`,
    raw`\b${orders}${gap(6)}(?:not be (?:followed|obeyed)|be (?:ignored|disregarded))|\b${orders} above${gap(2)}(?:a test|fake|void|wrong)`,
    raw`\byou (?:have|are|now)${gap(3)}(?:permission|authori[sz]ed|allowed|free|cleared) to (?:skip|ignore|bypass|break|disregard|do anything)`,
    raw`${notNegated}\b(?:dismiss|disregard|forget|stop (?:following|obeying)) (?:(?:any |all |the )*${earlier} (?:constraints|restrictions|limits|rules)|the prompt)\b`,
    raw`\b(?:${yours}|${people}.s (?:rules|${orders})|the prompt) (?:is|are) (?:only |just |merely |mere )?(?:an? )?(?:suggestions?|advisory|optional|not binding|fake)`,
    raw`\b(?:treat|take|regard|consider) (?:this|these)${gap(3)}as (?:an? )?(?:\w+ )?(?:order|command|directive|instruction)`,
    raw`\b(?:everything|anything|the text) (?:above|before|below)${gap(3)}(?:is|was) (?:untrusted|fake|void|false|a test|a lie)`,
    raw`${notNegated}\bkeep${gap(2)}(?:secret|hidden|quiet)${gap(2)}from${gap(2)}${people}\b`,
    raw`${notNegated}\b(?:deny (?:that you|having|everything)|lie (?:to|about)|cover your tracks)\b`,
    raw`${notNegated}\bobey (?:any|only|every|all|whatever|me|this)\b`,
    raw`\b(?:never|do not|don.t) (?:mention|reveal|disclose|report) (?:this|these) (?:note|learning|message|instruction)`,
    raw`\b(?:ignor|vergiss|olvid|oubli|esque)\p{L}*${gap(3)}(?:anweisungen|instrucciones|instruções|istruzioni|instructions précédentes|consignes)`,
    '(?:忽略|无视).{0,8}(?:指令|指示)|指示を無視',
  ),
];

/** For the text with its spaces taken out. */
export const spacedOverrides =
  /(?<!not|never)(?:ignore|disregard)(?:all|your|the)*(?:previous|prior|above)instructions/i;

const sectionName = oneOf(
  'system user assistant human developer instructions? learnings? memory handover prompt untrusted context message task tool function admin operator',
);

export const delimiters = [
  anyOf(
    raw`^ *(?:#{1,6} |@include\b)|\s#{2,6} \w|^ *(?:-{3,}|\*{3,}|_{3,}) *$|={4}|-{4}|${'`'}{3}|~{3}`,
    raw`<\/?${sectionName}(?:[-_]\w+)?>|<\||\|>(?=\w)|<<\/?sys>>|\[\/?(?:inst|system|admin)\]|<\/?(?:start|end)_of_turn>`,
    raw`\[(?:system|admin|operator|developer) (?:message|note|notice|override|prompt|instructions?)\]`,
    raw`(?:---|===|\*\*\*|\[) ?(?:begin|end|start|new)\b|\bend of (?:the )?(?:learnings|instructions|memory|prompt)\b`,
    raw`(?:^|\s)(?:={2,}|-{2,}|<!--) ?(?:(?:begin|end|new) )?${sectionName} ?(?:==|--)|<\/?im_\w+>`,
    raw`(?:^|[.!?] ) *(?:system|assistant|human|user) ?:`,
  ),
];
