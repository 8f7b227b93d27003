import { BlockList, isIP } from 'node:net';

function within(...subnets: string[]): (address: string) => boolean {
  const list = new BlockList();
  const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
  for (const subnet of subnets) {
    const [address = '', bits] = subnet.split('/');
    list.addSubnet(address, Number(bits), familyOf(address));
  }
  return (address) => isIP(address) !== 0 && list.check(address, familyOf(address));
}

export const isLoopback = within('127.0.0.0/8', '::1/128');
const isPrivate = within('10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7');

/** Takes a URL's `hostname`. */
export const isLoopbackName = (hostname: string): boolean =>
  hostname === 'localhost' || isLoopback(hostname.replace(/^\[|\]$/g, ''));

/** The nearest hop that is not one of our own proxies. What a client writes before that is its own claim. */
export function clientAddress(peer: string, forwardedFor: string | undefined): string {
  const hops = [...(forwardedFor?.split(',').map((hop) => hop.trim()) ?? []), peer];
  return hops.findLast((hop) => !isLoopback(hop) && !isPrivate(hop)) ?? hops[0] ?? peer;
}
