// Prints one trigger for each open pull request: node list-pulls.mjs OWNER/REPOSITORY
// It remembers nothing. The Tower has seen the keys of the commits that were reviewed before.
const { GITHUB_API_URL = 'https://api.github.com', GH_TOKEN } = process.env;
const repository = process.argv[2];
const pageSize = 100;
// An agent CLI may obey settings in the folder it starts in, so a stranger's commit is never checked out.
const trusted = ['OWNER', 'MEMBER', 'COLLABORATOR'];

/**
 * @typedef {{ number: number, title: string, draft: boolean, author_association: string,
 *   head: { sha: string }, base: { ref: string } }} Pull
 * @param {number} page
 */
async function openPulls(page) {
  // Oldest first, so that a new pull request does not shift the pages.
  const query = `state=open&direction=asc&per_page=${pageSize}&page=${page}`;
  const response = await fetch(`${GITHUB_API_URL}/repos/${repository}/pulls?${query}`, {
    headers: {
      accept: 'application/vnd.github+json',
      ...(GH_TOKEN && { authorization: `Bearer ${GH_TOKEN}` }),
    },
  });
  if (response.ok) return /** @type {Pull[]} */ (await response.json());
  console.error(`GitHub answered ${response.status} for ${repository}. Check that name, and GH_TOKEN.`);
  return process.exit(1);
}

for (let page = 1, more = true; more; page++) {
  const pulls = await openPulls(page);
  for (const { number, title, draft, author_association, head, base } of pulls) {
    if (draft || !trusted.includes(author_association)) continue;
    const body = `Review #${number}: ${title}\n\nCommit: ${head.sha}\nBase branch: ${base.ref}`;
    console.log(JSON.stringify({ body, key: `${number}@${head.sha}`, ref: head.sha }));
  }
  more = pulls.length === pageSize;
}
