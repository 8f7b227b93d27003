export { LinkPage as default } from '@/accounts/link-page.tsx';
