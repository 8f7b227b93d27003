import type { Puppet } from '../../../tower/test/support/puppets.ts';
import { type FactorySketch, routes } from '../../../tower/test/support/tower.ts';
import { says, uses } from './claude-lines.ts';
import { type Site, startSite } from './site.ts';

const layover = 'name = "storefront"';
const jobs = {
  analyst: 'Turns an issue into a plan',
  developer: 'Writes the change',
  tester: 'Runs the tests',
  reviewer: 'Reads the diff',
  publisher: 'Opens the pull request',
  sweeper: 'Looks for flaky tests',
};

function storefront(site: Site): FactorySketch {
  const lines = (name: string, job: string) =>
    `runner = "claude"\nmodel = "${name === 'developer' ? 'opus' : 'sonnet'}"\nprompt = "${job}. Report what you did."`;
  return {
    layover,
    defaults: 'fuel_usd = 12\nmax_hops = 12\nmax_concurrent_runs = 6\nmax_recovery_attempts = 0',
    agents: Object.fromEntries(Object.entries(jobs).map(([name, job]) => [name, lines(name, job)])),
    rest: [
      site.runnerLike('claude').replace('"{name}"', '"{name}","{model}"'),
      '[reserve]\nfuel_usd = 80',
      '[pipelines.build]\nentry = "analyst"\ndescription = "From an issue to a pull request"',
      '[pipelines.sweep]\nentry = "sweeper"\ndescription = "Nightly look for flaky tests"\ntrigger = { every = "30d" }',
      routes(
        'analyst -> developer',
        'developer -> tester,reviewer',
        'tester,reviewer -> developer; join = "all"',
        'developer -> publisher; approval = true',
        'sweeper -> developer; mode = "spawn"',
      ),
    ].join('\n'),
  };
}

/** Twenty agents, some with long names, in chains, fans, joins and loops. */
export function sprawling(): FactorySketch {
  const names = Array.from({ length: 20 }, (_, index) =>
    index % 6 === 5 ? `compatibility-and-migration-checker-for-part-${index}` : `agent-${index}`,
  );
  const edges = [
    '0 > 1,2,3',
    '1,2,3 > 4; join = "all"',
    '4 > 5,6,7,8',
    '5,6 > 9; join = "any"',
    '7 > 10',
    '8 > 11',
    '9,10,11 > 12; join = "all"',
    '12 > 4',
    '12 > 13; approval = true',
    '14 > 15,16',
    '15 > 17; mode = "spawn"',
    '16 > 18',
    '18 > 19,16',
  ];
  const specs = edges.map((edge) =>
    edge.replace(/\d+/g, (index) => names[Number(index)]!).replace('>', '->'),
  );
  return {
    layover: 'name = "a-very-long-name-for-the-payments-platform-factory"',
    defaults: 'max_hops = 30',
    agents: Object.fromEntries(names.map((name) => [name, ''])),
    rest: `[pipelines.release-candidate-with-a-long-name]\nentry = "agent-0"\n[pipelines.triage]\nentry = "agent-14"\n${routes(...specs)}`,
  };
}

/** A factory with a history, live work and a full inbox. `whileEmpty` is called before any of that. */
export async function startBusySite(whileEmpty?: (site: Site) => Promise<void>) {
  let behindMs = 13 * 86_400_000;
  const site = await startSite(
    { layover, agents: { analyst: 'entry = true' } },
    { now: () => Date.now() - behindMs },
  );
  const { factory } = site;
  const { id: version } = await factory.push(storefront(site));
  await factory.api.versions.review.mutate({ version });
  await whileEmpty?.(site);

  async function work(agent: string, usd: number, then?: (run: Puppet) => Promise<unknown>, code = 0) {
    const run = await factory.next(agent);
    if (usd > 0)
      await run.print({ type: 'usage', usd, in: Math.round(usd * 90_000), out: Math.round(usd * 11_000) });
    behindMs = Math.max(0, behindMs - usd * 90_000);
    await then?.(run);
    await run.exit(code);
    await factory.settled(run);
    return run;
  }
  const report = (headline: string) => (run: Puppet) =>
    run.call('layover_report', { headline, outcome: 'success' });

  for (const usd of [3.1, 7.4, 5.2, 0, 9.3, 4.4]) {
    await factory.trigger('sweep', 'Look for flaky tests');
    await work('sweeper', usd, report('No flaky tests'));
    behindMs -= 2 * 86_400_000;
  }
  behindMs = 50 * 60_000;
  await factory.trigger(
    'build',
    `Upgrade the image pipeline so that ${'thumbnails_of_very_large_uploads_'.repeat(4)} are made in the background`,
  );
  await work('analyst', 0.62, undefined, 1);
  await factory.trigger('build', 'Let customers download their invoices as PDF');
  await work('analyst', 0.94, (run) =>
    run.call('layover_help', {
      summary: 'Should invoices from before 2024 use the old VAT number?',
      detail: 'The company record holds only the current one, and the issue does not say.',
      fatal: true,
    }),
  );

  const itinerary = await factory.trigger('build', 'Fix rounding of tax on split shipments');
  await work('analyst', 0.71, (run) => run.send('developer', 'Round once per order, not once per shipment.'));
  await work('developer', 2.84, async (run) => {
    await run.send('tester', 'Test the new allocation.');
    await run.send('reviewer', 'Review src/tax/allocate.ts.');
  });
  await work('tester', 0.48, (run) => run.send('developer', 'All 212 tests pass.'));
  await work('reviewer', 0.9, (run) => run.send('developer', 'Approved.'));
  await work('developer', 1.12, async (run) => {
    await report('Tax is now rounded once per order')(run);
    await run.call('layover_memory_write', {
      text: 'Amounts are integer cents everywhere but in the CSV export.',
    });
    await run.call('layover_logbook_append', { text: 'The tax tests need the fixtures built first.' });
    await run.call('layover_learn', {
      text: 'Build the fixtures before running the tax tests',
      impact: 'high',
    });
    await run.send(
      'publisher',
      'Open a pull request: "Round tax once per order".\n\n212 tests pass, and the review has no remarks.',
    );
  });

  const family = await factory.trigger('sweep', 'Look for flaky tests');
  await work('sweeper', 0.55, (run) => run.send('developer', 'The checkout test fails one time in ten'));
  behindMs = 0;
  const live = await factory.next('developer');
  await live.spend(1.37);
  await live.print(
    [
      says('I will first make the failure repeatable, then look for what differs between runs.'),
      uses(
        'Bash',
        { command: 'npm test -- checkout --repeat 20' },
        'FAIL checkout > reserves stock before charging\n  expected "reserved", got "pending"\n18 passed, 2 failed',
        true,
      ),
      uses(
        'Grep',
        { pattern: 'reserveStock', path: 'src' },
        'src/checkout/submit.ts:41:  reserveStock(order);\nsrc/stock/reserve.ts:12:export async function reserveStock(order) {',
      ),
      says(
        'The call on line 41 is not awaited, so the charge can overtake it. That is a fault in the product, not in the test.',
      ),
      uses(
        'Edit',
        {
          file_path: 'src/checkout/submit.ts',
          old_string: '  reserveStock(order);',
          new_string: '  await reserveStock(order);',
        },
        'The file has been updated.',
      ),
      uses('Bash', { command: 'npm test -- checkout --repeat 200' }, '200 passed'),
    ].join('\n'),
  );
  await factory.trigger('build', 'Add Apple Pay to the checkout');
  await (await factory.next('analyst')).spend(0.21);
  await factory.api.tokens.create.mutate({ name: 'Nightly CI', pipeline: 'build' });

  const pages = {
    overview: '/',
    inbox: `/inbox?item=${(await factory.inbox()).find(({ kind }) => kind === 'help')!.id}`,
    approval: `/inbox?item=${(await factory.inbox()).find(({ kind }) => kind === 'approval')!.id}`,
    itineraries: '/itineraries',
    itinerary: `/itineraries/${itinerary}`,
    family: `/itineraries/${family}`,
    run: `/runs/${live.id}`,
    payload: `/runs/${live.id}?tab=payload`,
    diff: `/runs/${live.id}?tab=diff`,
    agents: '/agents',
    agent: '/agents/developer',
    learnings: '/agents/developer?tab=learnings',
    'agent-runs': '/agents/developer?tab=runs',
    logbook: '/logbook',
    costs: '/costs',
    factory: '/factory',
    'worst-case': '/factory?tab=worst-case',
    edit: '/factory/edit',
    users: '/settings',
    tokens: '/settings?tab=tokens',
    towers: '/settings?tab=towers',
    audit: '/settings?tab=audit',
    trigger: '/costs?trigger=build',
  };
  return Object.assign(site, { pages });
}
