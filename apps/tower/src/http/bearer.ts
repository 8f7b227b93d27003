export const bearerOf = (request: Request): string | undefined =>
  /^Bearer +(\S+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];

export const tokenRefused = (error: string): Response =>
  Response.json({ error }, { status: 401, headers: { 'www-authenticate': 'Bearer' } });
