export { LogbookPage as default } from '@/agents/logbook-page.tsx';
