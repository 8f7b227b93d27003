const refusals = new Map([
  ['not_allowed', 'No admin has allowed your e-mail address. Ask one to.'],
  ['unverified', 'Verify your e-mail address at the provider, then try again.'],
  [
    'other_identity',
    'Your address is tied to another account at the provider. An admin can remove and allow it again.',
  ],
  ['expired', 'That sign-in took too long, or began in another browser. Start again.'],
]);

/** Only a code is taken from the address, so that a link cannot put its own words on the login page. */
export const explainRefusal = (code: string) =>
  refusals.get(code) ?? 'The provider refused, or did not answer. The Tower’s log has the cause.';
