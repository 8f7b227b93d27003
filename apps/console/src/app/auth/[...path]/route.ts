export { forward as GET } from '@/server/forward.ts';
