import { parseDuration } from '@layover/config/units';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { lazy } from '../action.ts';
import { paged } from './values.ts';

const roles = ['viewer', 'operator', 'admin'];
const roleOption = (help: string) => new Option('--role <role>', help).choices(roles);

function lifetime(text: string): number {
  const ms = parseDuration(text);
  if (!ms) throw new InvalidArgumentError('Write a duration such as 12h or 90d.');
  return ms;
}

type Users = typeof import('../commands/users.ts');
type Tokens = typeof import('../commands/tokens.ts');
const onUsers = (name: keyof Users) =>
  lazy(async () => ({ run: (await import('../commands/users.ts'))[name] }));
const onTokens = (name: keyof Tokens) =>
  lazy(async () => ({ run: (await import('../commands/tokens.ts'))[name] }));

function declareUsers(users: Command): void {
  users
    .command('list', { isDefault: true })
    .description('list users and invitations')
    .action(onUsers('list'));
  users
    .command('invite')
    .description('print a link with which someone joins')
    .argument('<email>')
    .addOption(roleOption('their role (default: viewer)'))
    .action(onUsers('invite'));
  users
    .command('allow')
    .description('let someone sign in through the OIDC provider')
    .argument('<email>')
    .addOption(roleOption('their role (default: viewer)'))
    .action(onUsers('allow'));
  users
    .command('accept')
    .description('use a first-admin, invitation or reset link, and log in')
    .argument('<link>')
    .option('--email <email>', "the first admin's address")
    .action(lazy(() => import('../commands/accept.ts')));
  users
    .command('role')
    .description("change someone's role")
    .argument('<email>')
    .addArgument(new Argument('<role>').choices(roles))
    .action(onUsers('setRole'));
  users
    .command('reset')
    .description("end someone's password, and print a link that sets a new one")
    .argument('<email>')
    .action(onUsers('reset'));
  users.command('password').description('change your own password').action(onUsers('changePassword'));
  users
    .command('remove')
    .description('remove someone, with their logins and tokens')
    .argument('<email>')
    .action(onUsers('remove'));
}

function declareTokens(tokens: Command): void {
  tokens.command('list', { isDefault: true }).description('list API tokens').action(onTokens('list'));
  tokens
    .command('create')
    .description('print a new API token')
    .argument('<name>', 'what it is for')
    .addOption(roleOption('its role (default: operator)'))
    .option('--pipeline <name>', 'limit it to triggering and reading this pipeline')
    .option('--expires <duration>', 'such as 90d (default: never)', lifetime)
    .action(onTokens('create'));
  tokens.command('revoke').description('end a token at once').argument('<id>').action(onTokens('revoke'));
}

export function declareAccountCommands(program: Command): void {
  program.commandsGroup('Accounts:');
  program
    .command('login')
    .description('store an API token for the Tower at --url')
    .option('--email <email>', 'your address; the password is asked for')
    .addOption(new Option('--token', 'paste an API token instead').conflicts(['email', 'print']))
    .option('--print', 'print the token instead of storing it')
    .action(lazy(() => import('../commands/login.ts')));
  program
    .command('logout')
    .description('remove the stored token, and revoke it if a password gave it')
    .action(lazy(() => import('../commands/logout.ts')));
  declareUsers(program.command('users').description('list, invite and manage people'));
  declareTokens(program.command('tokens').description('list, create and revoke API tokens'));
  paged(program.command('audit'), 50)
    .description('show who changed what, newest first')
    .option('--actor <name>', 'only what they did')
    .option('--action <name>', 'only this kind of change, such as trigger')
    .option('--subject <id>', 'only changes to this')
    .action(lazy(() => import('../commands/audit.ts')));
}
