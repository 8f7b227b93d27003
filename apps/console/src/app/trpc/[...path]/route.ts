export { forward as GET, forward as POST } from '@/server/forward.ts';
