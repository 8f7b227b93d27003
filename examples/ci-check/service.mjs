// What check.sh does, through the typed client: node service.mjs COMMIT BASE [SECONDS]
import { createClient } from 'layover/client';

const { LAYOVER_URL = 'http://127.0.0.1:7878', LAYOVER_API_TOKEN } = process.env;
const layover = createClient({ url: LAYOVER_URL, token: LAYOVER_API_TOKEN });

/**
 * The itinerary once it is no longer working. The subscription outlasts a restart of the Tower.
 * @param {string} id
 * @param {AbortSignal} deadline
 * @returns {Promise<import('layover/client').ItineraryView>}
 */
function whenQuiet(id, deadline) {
  return new Promise((resolve, reject) => {
    deadline.addEventListener('abort', () =>
      reject(new Error(`${id} gave no verdict in time, and goes on.`)),
    );
    layover.itineraries.watch.subscribe(
      { id },
      {
        signal: deadline,
        onError: reject,
        onData: (itinerary) => itinerary.state !== 'working' && resolve(itinerary),
      },
    );
  });
}

/**
 * @param {string} commit
 * @param {string} base
 * @param {number} seconds
 */
async function check(commit, base, seconds) {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), seconds * 1000);
  try {
    const { itineraryId } = await layover.itineraries.trigger.mutate(
      {
        name: 'check',
        body: `Check ${commit} against the base ${base}.`,
        ref: commit,
        key: `${base}..${commit}`,
      },
      { signal: deadline.signal },
    );
    const { state, detail, result, cost } = await whenQuiet(itineraryId, deadline.signal);
    return {
      passed: state === 'finished' && result?.outcome === 'success',
      itineraryId,
      detail,
      result,
      cost,
    };
  } finally {
    clearTimeout(timer);
    deadline.abort();
  }
}

const [commit, base, seconds = '900'] = process.argv.slice(2);
if (!commit || !base) {
  console.error('Give the commit to check, and the commit to compare it with.');
  process.exit(2);
}
const verdict = await check(commit, base, Number(seconds)).catch((error) => ({
  passed: false,
  error: error.message,
}));
console.log(JSON.stringify(verdict));
process.exitCode = verdict.passed ? 0 : 1;
